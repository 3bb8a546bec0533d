import type { Health } from '../contract/memory.ts';
import { landedCommits, linksOf } from '../search/links.ts';
import { memoryOf } from '../search/memory-of.ts';
import { outlineSession } from '../search/outline.ts';
import type { Search } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { findSessions, type SessionRows } from '../search/sessions.ts';
import type { Session, SessionsData } from './types.ts';

/** One page of the sessions that were at work within a time, newest first. Each is described whole. */
export function listSessions(
  searcher: Searcher,
  { filters, limit }: Search,
  offset: number,
): Omit<SessionsData, keyof Health> {
  const { source, since, until } = filters;
  const wanted = new Set(findSessions(searcher, { source, since, until }).map(({ id }) => id));
  const all = findSessions(searcher, { source }).filter(({ id }) => wanted.has(id));
  const end = offset + limit;
  return {
    sessions: all.slice(offset, end).map((session) => describeSession(searcher, session)),
    total: all.length,
    offset,
    next_offset: end < all.length ? end : null,
  };
}

/** The row that gives a session its agent and its subject: the first turn, or else the first digest. */
export const findLeadingRow = ({ corpus }: Searcher, { rows }: SessionRows): number =>
  rows.find((row) => corpus.facet(row).kind === 'turn') ?? (rows[0] as number);

const toDate = (time: number): string | null => (time ? new Date(time).toISOString() : null);

export function describeSession(searcher: Searcher, session: SessionRows): Session {
  const { corpus } = searcher;
  const { id, rows, time } = session;
  const leading = findLeadingRow(searcher, session);
  const { source, title, project } = memoryOf(searcher, leading);
  const exchanges = rows.filter((row) => corpus.step(row) === 0);
  const commits = new Set(exchanges.flatMap((row) => landedCommits(corpus, row)));
  return {
    id,
    source,
    title,
    started_at: toDate(corpus.time(leading)),
    updated_at: toDate(time),
    prompts: outlineSession(corpus, rows).prompts.length,
    files: [...new Set(exchanges.flatMap((row) => linksOf(corpus, row).files ?? []))],
    commits: [...commits].map((row) => ({ id: corpus.entryId(row), title: corpus.stored(row).title ?? '' })),
    ...(project === undefined ? {} : { project }),
  };
}
