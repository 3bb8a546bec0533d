import type { Health, Memory } from '../contract/memory.ts';
import { HIDDEN } from '../index/corpus.ts';
import { piecesFrom } from '../memory/visibility.ts';
import { createFilter, type RowTest } from '../search/filter.ts';
import { newestFirst, withoutTwins } from '../search/listing.ts';
import { findMatches, type Matches } from '../search/matches.ts';
import { joinPieces, memoryOf } from '../search/memory-of.ts';
import { outlineSession } from '../search/outline.ts';
import { standingOf } from '../search/ranking/standing.ts';
import type { Search } from '../search/request.ts';
import type { Searcher } from '../search/searcher.ts';
import { groupBySession, resolveSession, type SessionRows } from '../search/sessions.ts';
import { asksForCommits } from './list.ts';
import { findLeadingRow } from './sessions.ts';
import type { DigestData, SessionOutline } from './types.ts';

/**
 * Whole digests, and outlines of the sessions that have none: the best for a query, or else the newest. The asking
 * session already knows its own.
 */
export async function findDigests(searcher: Searcher, asked: Search): Promise<Omit<DigestData, keyof Health>> {
  const { corpus, discovery } = searcher;
  const { search, hint } = resolveSession(searcher, asked);
  if (hint) return { memories: [], outlines: [], hint: `No digest was found. ${hint}` };
  const { filters, limit } = search;
  const matches = search.query ? await findMatches(searcher, search) : undefined;
  const find = (kind: string[]): number[] => {
    const passes = createFilter(searcher, { ...filters, kind });
    return rankRows(searcher, matches, (row) => passes(row) && !discovery.asking.has(corpus.facet(row).session ?? ''));
  };
  const onlyCommits = filters.kind.join() === 'commit';
  const digests = find([...(onlyCommits ? [] : ['digest']), ...(asksForCommits(filters) ? ['commit'] : [])]);
  const entries = new Set(digests.map((row) => piecesFrom(corpus, row)[0] ?? row));
  const memories = [...entries].slice(0, limit).map((row) => joinPieces(searcher, row));
  const outlines = onlyCommits ? [] : outlineUndigested(searcher, find(['turn', 'digest']), memories, limit);
  if (memories.length || outlines.length) return { memories, outlines };
  const isAsking = discovery.asking.has(filters.session ?? '');
  const what = isAsking ? 'The digests of the current session are left out' : 'No digest was found';
  const turns = filters.session ? `recall list --session ${filters.session}` : 'recall search --kind turn';
  return { memories, outlines, hint: `${what}. For the turns themselves, use ${turns}.` };
}

function rankRows({ corpus }: Searcher, matches: Matches | undefined, passes: RowTest): number[] {
  const standing = matches && standingOf(corpus, matches, passes);
  const rows = [...(standing?.rows ?? corpus.sequence.filter(passes))];
  return withoutTwins(corpus, rows).sort(standing?.compare ?? newestFirst(corpus));
}

// Of the first `limit` sessions among some ranked rows, those for which none of the digests speaks.
function outlineUndigested(searcher: Searcher, ranked: number[], digests: Memory[], limit: number): SessionOutline[] {
  const { corpus } = searcher;
  const ids = [...new Set(ranked.flatMap((row) => corpus.facet(row).session ?? []))]
    .slice(0, limit)
    .filter((id) => !digests.some(({ session }) => session === id));
  const isWanted: RowTest = (row) => corpus.visibility[row] !== HIDDEN && ids.includes(corpus.facet(row).session ?? '');
  return groupBySession(corpus, isWanted)
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
    .map((session) => toOutline(searcher, session))
    .filter(({ opening, closing }) => opening || closing);
}

function toOutline(searcher: Searcher, session: SessionRows): SessionOutline {
  const { opening, replies } = outlineSession(searcher.corpus, session.rows);
  const { source, title } = memoryOf(searcher, findLeadingRow(searcher, session));
  const [first, last] = [opening, replies.at(-1)].map((row) => (row === undefined ? null : memoryOf(searcher, row)));
  return {
    session: session.id,
    source,
    title,
    updated_at: session.time ? new Date(session.time).toISOString() : null,
    opening: first ?? null,
    closing: last ?? null,
  };
}
