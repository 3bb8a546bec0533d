// Gathers what the page shows, from the same rows that the other commands may see.
import { basename } from 'node:path';
import { findAgent } from '../agents/all.ts';
import { describeSession } from '../commands/sessions.ts';
import { describeResume } from '../commands/show.ts';
import type { Memory } from '../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import { findUnfinished } from '../memory/health.ts';
import { isInside, relativePath } from '../project/paths.ts';
import type { Rule } from '../rules/active.ts';
import { createFilter } from '../search/filter.ts';
import { landedCommits } from '../search/links.ts';
import { findRow, joinStored, memoryOf, noticesOf } from '../search/memory-of.ts';
import { newestFirst } from '../search/ranking/standing.ts';
import { checkListing } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { findSessions, type SessionRows } from '../search/sessions.ts';
import { withoutTwins } from '../search/twins.ts';
import { keyOfRule } from '../sessions/earlier-recalls.ts';
import { describeWhen } from '../sources/notes/when.ts';
import { inert, plural } from '../text/display.ts';
import { mask } from '../text/mask.ts';
import type { Item, Note, PageData, PageRecall, PageSession } from './types.ts';

/** The characters after which a page takes no older session or commit, and those that it keeps of one memory. */
const PAGE_CHARACTERS = 30_000_000;
const ITEM_CHARACTERS = 50_000;

const STORE_TITLES: Partial<Record<string, string>> = {
  notes: 'Notes and rules',
  adr: 'Decision records',
  docs: 'Documents',
  git: 'Git',
};

/** The page's data, masked whatever the settings say: a page is easily shown or passed on. */
export function gather(
  searcher: Searcher,
  rules: Rule[],
  habits: PageData['habits'],
  room = PAGE_CHARACTERS,
): PageData {
  const { corpus, health, project, allProjects } = searcher;
  const noteRows = listRows(searcher, 'memory');
  const notes = noteRows.map((row) => toNote(searcher, row, rules));
  const rulesByKey = new Map(
    noteRows
      .toReversed()
      .filter((row) => corpus.stored(row).when)
      .map((row) => [keyOfRule(corpus.stored(row).content), corpus.entryId(row)]),
  );
  const [allSessions, allCommits] = [findSessions(searcher), listRows(searcher, 'commit')];
  const history = [...allSessions, ...allCommits.map((row) => ({ row, time: corpus.time(row) || 0 }))];
  const sessions: PageSession[] = [];
  const commits: Item[] = [];
  let used = 0;
  for (const each of history.sort((a, b) => b.time - a.time)) {
    if (used >= room) break;
    if ('row' in each) commits.push(toItem(searcher, each.row));
    else sessions.push(toSession(searcher, each, rulesByKey));
    used += JSON.stringify('row' in each ? commits.at(-1) : sessions.at(-1)).length;
  }

  const older = `${plural(allSessions.length - sessions.length, 'older session')} and ${plural(allCommits.length - commits.length, 'older commit')}`;
  const isFull = sessions.length + commits.length < history.length;
  const problems = [
    ...(isFull ? [`This page is full, and leaves out ${older}. "recall search" still finds them.`] : []),
    ...[...health.errors, findUnfinished(health.warnings)].flatMap((problem) => problem?.message ?? []),
  ];
  return {
    project: allProjects ? 'All projects' : basename(project.mainRoot),
    writtenAt: Date.now(),
    sources: health.sources.map((each) => ({
      ...each,
      title: findAgent(each.source)?.title ?? STORE_TITLES[each.source] ?? each.source,
    })),
    problems: masked(problems),
    sessions,
    commits,
    notes,
    habits: masked(habits),
  };
}

function listRows(searcher: Searcher, kind: Memory['kind']): number[] {
  const { corpus } = searcher;
  const passes = createFilter(searcher, checkListing({ kind: [kind] }).filters);
  const rows = corpus.sequence.filter((row) => corpus.piece(row) <= 1 && passes(row));
  return withoutTwins(corpus, [...rows]).sort(newestFirst(corpus));
}

const PROSE_KEYS = ['text', 'title', 'quote', 'objective'];

/** A copy in which every string is masked. */
const masked = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value), (key, field) =>
    typeof field === 'string' ? mask(field, { isTyped: PROSE_KEYS.includes(key) }) : field,
  );

// A whole `Memory` for each turn would take as long again.
function toItem(searcher: Searcher, row: number): Item {
  const { corpus, settings } = searcher;
  const { kind, type } = corpus.traits(row);
  const stored = joinStored(corpus, row);
  const notices = noticesOf(searcher, row, stored).filter(({ code }) => code !== 'redacted');
  const commits = corpus.step(row) === 0 ? landedCommits(corpus, row).map((commit) => corpus.entryId(commit)) : [];
  const whole = { text: stored.content, title: kind === 'turn' ? undefined : stored.title };
  // The index has masked history, unless the settings say not to, and never masks what people saved.
  const { text, title } = settings.redact && kind !== 'memory' ? whole : masked(whole);
  return {
    id: corpus.entryId(row, stored),
    type: kind === 'digest' ? 'summary' : type,
    title,
    text: inert(text.slice(0, ITEM_CHARACTERS)),
    isCut: text.length > ITEM_CHARACTERS || undefined,
    time: corpus.time(row) || 0,
    notices: notices.length ? notices : undefined,
    exit_code: stored.exitCode || undefined,
    commits: commits.length ? commits : undefined,
  };
}

// Even the id of a forgotten note can tell what it said.
const withoutGone = (corpus: Corpus, ids: string[]): string[] => ids.map((id) => (findRow(corpus, id) ? id : ''));

function toNote(searcher: Searcher, row: number, rules: Rule[]): Note {
  const { root } = searcher.project;
  const memory = memoryOf(searcher, row);
  const { source, evidence, when, origin } = memory;
  const item = toItem(searcher, row);
  return {
    ...item,
    source,
    evidence: evidence && withoutGone(searcher.corpus, evidence),
    path: isInside(root, origin.path) ? relativePath(root, origin.path) : origin.path,
    shelf: chooseShelf(memory),
    when: when && mask(describeWhen(when)),
    whose: rules.find((rule) => rule.id === item.id)?.whose,
  };
}

function chooseShelf({ source, type, when }: Memory): Note['shelf'] {
  if (when) return 'rule';
  if (source === 'adr' || type === 'decision') return 'decision';
  if (source === 'docs') return 'document';
  return findAgent(source) ? 'agent' : 'note';
}

function toSession(searcher: Searcher, session: SessionRows, rulesByKey: Map<string, string>): PageSession {
  const { corpus } = searcher;
  const rows = session.rows.filter((row) => corpus.piece(row) <= 1);
  const recalls = rows
    .filter((row) => corpus.step(row) === 0)
    .flatMap((row) =>
      (corpus.stored(row).recalls ?? []).map((recall): PageRecall => {
        const place = { time: recall.time ?? (corpus.time(row) || 0), turn: corpus.entryId(row) };
        return 'ruleKey' in recall
          ? { ...place, rule: rulesByKey.get(recall.ruleKey) ?? null }
          : { ...recall, ...place, ids: withoutGone(corpus, recall.ids) };
      }),
    );
  const branches = [...new Set(rows.flatMap((row) => corpus.provenance(row).branch ?? []))];
  const described = describeSession(searcher, session);
  // A title of opening words can end within a credential, where masking would miss it.
  if (!searcher.settings.redact) described.title = described.title.replace(/\S{12,}$/, '…');
  return {
    ...masked({ ...described, resume: describeResume(searcher, session), branches, recalls }),
    turns: rows.map((row) => toItem(searcher, row)),
  };
}
