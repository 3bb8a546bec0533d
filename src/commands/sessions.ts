import type { Health, Memory, Page, SourceName } from '../contract/memory.ts';
import { mapping, parseShape, wholeNumber } from '../contract/validation.ts';
import type { RecallOptions } from '../project/environment.ts';
import { landedCommits, linksOf } from '../search/links.ts';
import { memoryOf } from '../search/memory-of.ts';
import { outlineSession } from '../search/outline.ts';
import { checkListing, type Search, searchSchema } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { findSessions, type SessionRows } from '../search/sessions.ts';
import type { SearchInput } from '../search/types.ts';
import { localDay, localMinute, oneLine, plural } from '../text/display.ts';
import { type Command, pageFlags, pageKeys, pageLine, takePage, withHealth } from './command.ts';
import { BRANCH_FLAG, SOURCE_FLAG, TIME_FLAGS } from './filter-flags.ts';
import { formatFirstFew, paragraphs, problemLines, type Style } from './format.ts';

const PAGE = 20;
const LISTED_COMMITS = 3;

export interface Session {
  id: string;
  source: SourceName;
  /** What it is about: its stored title, or else the start of its first prompt that says something. */
  title: string;
  started_at: string | null;
  updated_at: string | null;
  prompts: number;
  /** The git branch on which it last worked, where its log says. */
  branch?: string;
  /** A program wrote its prompts. */
  automated?: true;
  /** The files that it edited, from the top of the repository. */
  files: string[];
  /** The commits that it made and that are in this history. */
  commits: Pick<Memory, 'id' | 'title'>[];
  /** With `--all-projects`: the project's folder. */
  project?: string | null;
}

export interface SessionsInput extends Pick<SearchInput, 'since' | 'until' | 'source' | 'branch' | 'limit'> {
  offset?: number;
}

export interface SessionsData extends Health, Page {
  sessions: Session[];
}

const { since, until, source, branch } = searchSchema.shape;
const sessionsSchema = mapping({ since, until, source, branch, ...pageKeys });

/** @internal */
export const sessionsCommand: Command<SessionsInput, SessionsData> = {
  name: 'sessions',
  summary: 'list past sessions, newest first, with the files and commits of each',
  flags: [...TIME_FLAGS, SOURCE_FLAG, BRANCH_FLAG, ...pageFlags(PAGE)],
  tool: {
    description: "The project's past sessions, newest first: date, agent, subject, files and commits.",
    schema: sessionsSchema,
  },
  run: sessions,
  text: sessionsText,
};

/** One page of the project's past sessions, newest first. */
export async function sessions(input: SessionsInput = {}, options: RecallOptions = {}): Promise<SessionsData> {
  const { offset = 0, limit = PAGE, ...keys } = parseShape(sessionsSchema, input, 'request');
  const search = checkListing({ ...keys, limit });
  wholeNumber('offset', offset, 0);
  return withHealth(options, (index) => listSessions(index, search, offset));
}

/** One page of the sessions that were at work within a time, newest first. Each is described whole. */
function listSessions(
  searcher: Searcher,
  { filters, limit }: Search,
  offset: number,
): Omit<SessionsData, keyof Health> {
  const { source, branch, since, until } = filters;
  const wanted = new Set(findSessions(searcher, { source, branch, since, until }).map(({ id }) => id));
  const all = findSessions(searcher, { source }).filter(({ id }) => wanted.has(id));
  const [shown, page] = takePage(all, offset, limit);
  return { sessions: shown.map((session) => describeSession(searcher, session)), ...page };
}

/** The row that gives a session its agent and its subject: the first turn, or else the first digest. @internal */
export const findLeadingRow = ({ corpus }: Searcher, { rows }: SessionRows): number =>
  rows.find((row) => corpus.facet(row).kind === 'turn') ?? (rows[0] as number);

const toDate = (time: number): string | null => (time ? new Date(time).toISOString() : null);

/** @internal */
export function describeSession(searcher: Searcher, session: SessionRows): Session {
  const { corpus } = searcher;
  const { id, rows, time } = session;
  const leading = findLeadingRow(searcher, session);
  const { source, title, project } = memoryOf(searcher, leading);
  const exchanges = [...new Set(rows.map((row) => corpus.rowAt(corpus.exchangeStart(row))))];
  const commits = new Set(exchanges.flatMap((row) => landedCommits(corpus, row)));
  const branch = rows.map((row) => corpus.provenance(row).branch).findLast(Boolean);
  return {
    id,
    source,
    title,
    started_at: toDate(corpus.time(leading)),
    updated_at: toDate(time),
    prompts: outlineSession(corpus, rows).prompts.length,
    ...(branch ? { branch } : {}),
    ...(corpus.unit(leading).isAutomated ? { automated: true } : {}),
    files: [...new Set(exchanges.flatMap((row) => linksOf(corpus, row).files ?? []))],
    commits: [...commits].map((row) => ({ id: corpus.entryId(row), title: corpus.stored(row).title ?? '' })),
    ...(project === undefined ? {} : { project }),
  };
}

function sessionsText(data: SessionsData, style: Style): string {
  const { sessions, total } = data;
  const last = total
    ? `${pageLine(data, sessions.length, 'session')} To read one, use recall show ID.`
    : 'No session was found. recall stats counts what there is, and recall doctor says where it was looked for.';
  return paragraphs(
    ...sessions.map((each) => sessionLines(each, LISTED_COMMITS, style)),
    [last],
    problemLines(data, style),
  );
}

/** @internal */
export function sessionLines(session: Session, mostCommits: number, style: Style): string[] {
  const { id, source, title, started_at: start, updated_at: end, prompts, files, commits } = session;
  const { branch, automated, project } = session;
  const began = start && end && localDay(start) !== localDay(end) && `began ${localDay(start)}`;
  const facts = [
    id,
    prompts > 0 && plural(prompts, 'prompt'),
    began,
    branch && `branch: ${branch}`,
    automated && 'automated',
    project && `project: ${project}`,
  ];
  const details = [
    style.dim(oneLine(facts.filter(Boolean).join(' | '))),
    ...(files.length ? [`Changed: ${formatFirstFew(files)}`] : []),
    ...commits.slice(0, mostCommits).map((commit) => `Commit: ${oneLine(commit.title)} ${style.dim(`(${commit.id})`)}`),
    ...(commits.length > mostCommits ? [`and ${plural(commits.length - mostCommits, 'more commit')}`] : []),
  ];
  const heading = `${end ? localMinute(end) : 'undated'}  ${source}  ${oneLine(title)}`;
  return [style.bold(heading), ...details.map((line) => `  ${line}`)];
}
