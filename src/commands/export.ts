import { basename } from 'node:path';
import * as z from 'zod/mini';
import { invalid, RecallError } from '../contract/errors.ts';
import type { Health } from '../contract/memory.ts';
import { mapping, parseShape, text } from '../contract/validation.ts';
import { type Corpus, HIDDEN, piecesFrom } from '../index/corpus.ts';
import type { RecallOptions } from '../project/environment.ts';
import { realPath } from '../project/paths.ts';
import { createFilter } from '../search/filter.ts';
import { linksOf } from '../search/links.ts';
import { checkListing, type Search, searchSchema } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { groupBySession, resolveSession, type SessionRows } from '../search/sessions.ts';
import type { RowTest, SearchInput } from '../search/types.ts';
import { type CarriedSession, EXPORT_OPENING, formatExport, type Turn } from '../sources/imported/format.ts';
import { hideInSession } from '../sources/imported/turns.ts';
import { oneLine, plural } from '../text/display.ts';
import { type Command, withHealth } from './command.ts';
import { FILTER_FLAGS, readSearch } from './filter-flags.ts';
import { paragraphs, problemLines } from './format.ts';
import { type OutKind, writeOutFile } from './out-file.ts';
import { findLeadingRow } from './sessions.ts';

export interface ExportInput extends Omit<SearchInput, 'query' | 'error' | 'literal' | 'per_session' | 'limit'> {
  /** The file to write. Without it, the export comes back as `text`. */
  out?: string;
}

export interface ExportData extends Health {
  sessions: number;
  turns: number;
  path?: string;
  text?: string;
}

const EXPORT_FILE: OutKind = { noun: 'export', name: 'sessions.jsonl', opening: EXPORT_OPENING };

const { query, error, literal, per_session, limit, ...filterKeys } = searchSchema.shape;
const exportSchema = mapping({ ...filterKeys, out: z.optional(text()) });

/** @internal */
export const exportCommand: Command<ExportInput, ExportData> = {
  name: 'export',
  summary: 'write sessions, masked, for remember --import on another machine',
  flags: [
    ['--out <file>', 'a .jsonl file to write (default: stdout)'],
    ...FILTER_FLAGS.filter(([usage]) => !/^--(?:literal|error)\b/.test(usage)),
  ],
  readInput: readSearch,
  // An export that stopped at what was indexed in time would lack sessions.
  readOptions: () => ({ maxIndexingMs: undefined }),
  run: exportSessions,
  document: (data) => data.text,
  text: (data, style) =>
    paragraphs(
      [
        `Exported ${plural(data.turns, 'turn')} of ${plural(data.sessions, 'session')} to ${oneLine(data.path ?? 'stdout')}.`,
      ],
      problemLines(data, style),
    ),
};

/** The turns of this project's sessions that pass the filters, in the format of docs/export.md. They are always masked. */
export async function exportSessions(input: ExportInput = {}, options: RecallOptions = {}): Promise<ExportData> {
  const { out, ...keys } = parseShape(exportSchema, input, 'request');
  const search = checkListing(keys);
  if (options.allProjects) throw invalid('An export holds one project. Leave out --all-projects.');
  return withHealth(options, (searcher) => {
    const sessions = gatherSessions(searcher, search);
    const project = basename(searcher.project.mainRoot) || 'project';
    const text = formatExport({ project, exported_at: new Date().toISOString(), sessions });
    const counts = { sessions: sessions.length, turns: sessions.reduce((sum, { turns }) => sum + turns.length, 0) };
    return { ...counts, ...(out === undefined ? { text } : { path: writeOutFile(searcher, EXPORT_FILE, out, text) }) };
  });
}

// Oldest first, because of a session and its fork the first one owns the turns that they share.
function gatherSessions(searcher: Searcher, asked: Search): CarriedSession[] {
  const { corpus, health } = searcher;
  const { search, hint } = resolveSession(searcher, asked);
  if (hint) throw new RecallError('MEMORY_NOT_FOUND', hint);
  // Unlike a search, an export takes in the asking session, and what a fork copied.
  const open = corpus.visibility.map((state) => Number(state !== HIDDEN));
  const passes = createFilter({ ...searcher, openRows: () => open }, search.filters);
  const created = ({ rows: [row = 0] }: SessionRows): number => corpus.unit(row).unit.created ?? 0;
  const rewrite = makePathHider(searcher);
  const sessions = groupBySession(corpus, (row) => open[row] === 1 && corpus.piece(row) <= 1)
    .filter(({ rows }) => rows.some(passes))
    .sort((a, b) => created(a) - created(b) || a.time - b.time)
    .map((session) => carrySession(searcher, session, passes, rewrite));
  if (sessions.length > 0) return sessions;
  const [failure] = health.errors;
  if (failure) throw new RecallError(failure.code, `No session could be exported. ${failure.message}`);
  throw new RecallError(
    'MEMORY_NOT_FOUND',
    'There is no such session to export. recall sessions lists those that exist.',
  );
}

function carrySession(
  searcher: Searcher,
  session: SessionRows,
  passes: RowTest,
  rewrite: (text: string) => string,
): CarriedSession {
  const { corpus } = searcher;
  const { id, rows } = session;
  const { source, unit, record } = corpus.unit(findLeadingRow(searcher, session));
  const whole: CarriedSession = {
    session: id,
    agent: unit.import?.agent ?? source,
    title: (!record.isTitlePrivate && unit.title) || record.title,
    headless: record.isHeadless,
    only_prompts: unit.hasOnlyPrompts,
    by_others: rows.some((row) => corpus.unit(row).unit.isFromRepository) || undefined,
    turns: rows.map((row, at) => toTurn(corpus, row, rows[at - 1])),
  };
  // It is masked before it is filtered, since one turn can give away that the next holds a secret.
  const hidden = hideInSession(whole, rewrite);
  let opening: Turn | undefined;
  const turns = hidden.turns.flatMap((turn, at) => {
    if (!turn.continues) opening = turn;
    if (!passes(rows[at] as number)) return [];
    // The first turn that stays of an exchange holds what the exchange changed.
    const kept = opening ? { ...turn, continues: undefined, files: opening.files, commits: opening.commits } : turn;
    opening = undefined;
    return kept;
  });
  return { ...hidden, turns };
}

function toTurn(corpus: Corpus, row: number, previous: number | undefined): Turn {
  const { kind, type, role, branch } = corpus.facet(row);
  const { title, exitCode, refusedPlan, approvedPlan } = corpus.stored(row);
  const pieces = piecesFrom(corpus, row).map((piece) => corpus.stored(piece));
  const continues = previous !== undefined && corpus.exchangeStart(previous) === corpus.exchangeStart(row);
  const { files, madeCommits } = continues ? {} : linksOf(corpus, row);
  return {
    id: corpus.entryId(row),
    type: kind === 'turn' ? (type as Turn['type']) : 'summary',
    role,
    time: Number.isNaN(corpus.time(row)) ? undefined : new Date(corpus.time(row)).toISOString(),
    branch: branch || undefined,
    title,
    content: pieces.map(({ before = '', content, after = '' }) => before + content + after).join(''),
    continues: continues || undefined,
    files,
    commits: madeCommits?.map(({ hash, subject, pullRequest }) => ({ hash, subject, pull_request: pullRequest })),
    exit_code: exitCode,
    refused_plan: refusedPlan,
    approved_plan: approvedPlan,
  };
}

/** Puts `.` for the project's folders and `~` for the home, also where an agent has made a folder's name of them. */
function makePathHider({ project, environment: { home } }: Searcher): (text: string) => string {
  const homes = [home, realPath(home)];
  const rules = [...new Set([...project.roots, ...homes])]
    .filter((folder) => /[/\\]./.test(folder))
    .sort((a, b) => b.length - a.length)
    .flatMap((folder): [RegExp, string][] => {
      const names = folder.split(/[/\\]/).map((name) => name.replace(/[$()*+.?[\]^{|}]/g, '\\$&'));
      const [first, ...rest] = names;
      const path = `${first}${first ? '[/\\\\]{1,2}' : '/'}${rest.join('[/\\\\]{1,2}')}`;
      const whole = new RegExp(`(?<![\\w.~])${path}(?![\\w-]|\\.\\w)`, first ? 'gi' : 'g');
      if (!homes.includes(folder)) return [[whole, '.']];
      const dashed = new RegExp(`(?<=[/\\\\]-?)${folder.replace(/[^a-z\d]/gi, '-')}(?=-)`, 'g');
      return [
        [whole, '~'],
        [dashed, '~'],
      ];
    });
  return (text) => rules.reduce((rest, [pattern, short]) => rest.replace(pattern, short), text);
}
