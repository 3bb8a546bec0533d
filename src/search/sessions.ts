// Groups rows by session, and finds the session that a `session` filter means.

import { addToGroup } from '../contract/groups.ts';
import { DAY_MS } from '../contract/limits.ts';
import { quote } from '../contract/validation.ts';
import { type Corpus, HIDDEN } from '../index/corpus.ts';
import { currentBranch } from '../project/repository.ts';
import { createFilter } from './filter.ts';
import { checkListing, type Filters, type Search } from './request.ts';
import type { Searcher } from './searcher.ts';
import type { RowTest } from './types.ts';

const LATEST = 'latest';
const MOST_IDS_IN_HINT = 5;
/** A recall is over well within this time. */
const RECALL_MS = 15 * 60_000;

/** Some of a session's turns and digests. */
export interface SessionRows {
  id: string;
  /** In the order in which they were written. */
  rows: number[];
  /** When the last of the turns was written, or 0 if none has a date. */
  time: number;
}

/** The turns and digests that pass a test, by session, newest session first. */
export function groupBySession(corpus: Corpus, passes: RowTest): SessionRows[] {
  const groups = new Map<string, number[]>();
  for (const row of corpus.sequence) {
    const { kind, session } = corpus.facet(row);
    if (session !== undefined && kind !== 'memory' && passes(row)) addToGroup(groups, session, row);
  }
  return [...groups]
    .map(([id, rows]) => ({ id, rows: orderUnits(corpus, rows), time: findEnd(corpus, rows) }))
    .sort((a, b) => b.time - a.time);
}

// A session can lie in several files, such as a log and a summary. The file that starts earlier comes first.
function orderUnits(corpus: Corpus, rows: number[]): number[] {
  const starts = new Map(rows.toReversed().map((row) => [corpus.unitNumber(row), corpus.time(row)]));
  const startOf = (row: number): number => starts.get(corpus.unitNumber(row)) || 0;
  return starts.size === 1 ? rows : rows.toSorted((a, b) => startOf(a) - startOf(b));
}

// Some agents write a summary days after the session, so a digest's date counts only where no turn has one.
function findEnd(corpus: Corpus, rows: number[]): number {
  const tomorrow = Date.now() + DAY_MS;
  const ends = { turn: 0, digest: 0 };
  for (const row of rows) {
    const kind = corpus.facet(row).kind === 'turn' ? 'turn' : 'digest';
    // A date that is yet to come is wrong, and would keep its session at the top for good.
    if (corpus.time(row) < tomorrow) ends[kind] = Math.max(ends[kind], corpus.time(row));
  }
  return ends.turn || ends.digest;
}

/** The sessions that pass the filters, newest first. The asking one is among them only if the filters name it. */
export function findSessions(
  searcher: Searcher,
  filters: Partial<Filters> = {},
  keeps: RowTest = () => true,
): SessionRows[] {
  const passes = createFilter(searcher, { ...checkListing({}).filters, ...filters });
  return groupBySession(searcher.corpus, (row) => passes(row) && keeps(row)).filter(
    ({ id }) => id === filters.session || !searcher.discovery.asking.has(id),
  );
}

/** Those of them whose prompts no program wrote, without what a stranger may have written. Only these can be the latest. */
function findAttendedSessions(searcher: Searcher, filters: Partial<Filters> = {}): SessionRows[] {
  const { corpus } = searcher;
  const isOwn: RowTest = (row) => !corpus.unit(row).unit.isFromRepository;
  return findSessions(searcher, filters, isOwn).filter((session) => !isAutomated(corpus, session));
}

export const isAutomated = (corpus: Corpus, { rows }: SessionRows): boolean =>
  rows.some((row) => corpus.unit(row).isAutomated);

/** The sessions from which work goes on, newest first. */
export interface LastWork {
  sessions: SessionRows[];
  isOnBranch: boolean;
}

/** The attended sessions on the checked-out branch or, if it has none, on any. */
export function findLastWork(searcher: Searcher, filters: Partial<Filters> = {}): LastWork {
  const branch = currentBranch(searcher.project.repository);
  const own = branch ? findAttendedSessions(searcher, { ...filters, branch: filters.branch ?? branch }) : [];
  return { sessions: own.length ? own : findAttendedSessions(searcher, filters), isOnBranch: own.length > 0 };
}

/** The search with a whole id as its `session`. If that names no session or several, `hint` says so. */
export function resolveSession(searcher: Searcher, search: Search): { search: Search; hint?: string } {
  const { filters } = search;
  if (filters.session === undefined) return { search };
  const ids = matchSessionIds(searcher, filters.session, filters);
  if (ids.length === 1) return { search: { ...search, filters: { ...filters, session: ids[0] } } };
  const unread = searcher.health.errors.length
    ? 'Some memory could not be read (see errors), so it may be there. '
    : '';
  return { search, hint: ids.length ? describeAmbiguity(filters.session, ids) : unread + describeAbsence(filters) };
}

/** Sessions that run side by side overtake each other. This gives a search for `latest` once for each that it just meant. */
export function spreadOverRunning(searcher: Searcher, search: Search): Search[] {
  const { filters } = search;
  if (filters.session?.toLowerCase() !== LATEST) return [search];
  const { source, branch, since, until } = filters;
  const sessions = findAttendedSessions(searcher, { source, branch, since, until });
  const running = sessions.filter(({ time }) => time > Date.now() - RECALL_MS).length;
  return sessions.slice(0, running + 1).map(({ id }) => ({ ...search, filters: { ...filters, session: id } }));
}

/** The ids that a whole id, the start of one, or `latest` can mean. */
export function matchSessionIds(
  searcher: Searcher,
  wanted: string,
  { source = [], branch, since, until }: Partial<Filters> = {},
): string[] {
  const { corpus } = searcher;
  const ids = new Set<string>();
  for (const row of corpus.rowsFrom(({ session }) => session?.startsWith(wanted) === true)) {
    const { session } = corpus.provenance(row);
    if (session !== undefined && corpus.visibility[row] !== HIDDEN) ids.add(session);
  }
  if (ids.has(wanted)) return [wanted];
  if (wanted.toLowerCase() !== LATEST) return [...ids].sort();
  return findAttendedSessions(searcher, { source, branch, since, until })
    .slice(0, 1)
    .map(({ id }) => id);
}

export function describeAmbiguity(wanted: string, ids: string[]): string {
  const named = ids.slice(0, MOST_IDS_IN_HINT).join(', ') + (ids.length > MOST_IDS_IN_HINT ? ' and more' : '');
  return `The ids of ${ids.length} sessions start with ${quote(wanted)}: ${named}. Give more of the id.`;
}

export function describeAbsence({ session = '', source = [], branch, since, until }: Partial<Filters>): string {
  if (session.toLowerCase() !== LATEST)
    return `No session of this project has an id that starts with ${quote(session)}. Take one from recall sessions.`;
  const isNarrowed = source.length > 0 || (branch ?? since ?? until) !== undefined;
  return `This project has no earlier session${isNarrowed ? ' of that source, branch and time' : ''}, so none is the latest.`;
}
