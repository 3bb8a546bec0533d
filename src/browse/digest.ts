import type { Health } from '../contract/memory.ts';
import type { Index } from '../index/open.ts';
import { piecesFrom } from '../index/visibility.ts';
import { filterOf } from '../search/filter.ts';
import { newestFirst, withoutTwins } from '../search/listing.ts';
import { matchesOf } from '../search/matches.ts';
import { wholeOf } from '../search/memory-of.ts';
import { standingOf } from '../search/ranking/standing.ts';
import type { Search } from '../search/request.ts';
import type { DigestData } from './types.ts';

/** Whole digests: the best for a query, or else the newest. The asking session already knows its own. */
export async function findDigests(index: Index, search: Search): Promise<Omit<DigestData, keyof Health>> {
  const { corpus, discovery } = index;
  const { session } = search.filters;
  const isDigest = filterOf(index, { ...search.filters, kind: ['digest'] });
  const passes = (row: number): boolean => isDigest(row) && !discovery.asking.has(corpus.facet(row).session ?? '');
  const standing = search.query ? standingOf(corpus, await matchesOf(index, search), passes) : undefined;
  const rows = withoutTwins(corpus, standing?.rows ?? [...corpus.sequence].filter(passes));
  const entries = new Set(
    rows.sort(standing?.compare ?? newestFirst(corpus)).map((row) => piecesFrom(corpus, row)[0] ?? row),
  );
  const memories = [...entries].slice(0, search.limit).map((row) => wholeOf(index, row));
  if (memories.length) return { memories };
  const what =
    session && discovery.asking.has(session)
      ? 'The digests of the current session are left out'
      : 'No digest was found';
  const turns = session ? `recall list --session ${session}` : 'recall search --kind turn';
  return { memories, hint: `${what}. For the turns themselves, use ${turns}.` };
}
