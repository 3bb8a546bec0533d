import { piecesFrom } from '../../memory/visibility.ts';
import type { RowTest } from '../filter.ts';
import type { Searcher } from '../searcher.ts';
import type { ListPlace } from './near-copies.ts';
import type { Standing } from './standing.ts';

/** Bounds the walk through a repository whose notes supersede one another by the thousand. */
const MOST_LINKS = 1000;

/**
 * Puts each memory's successors before it, the latest first. Of a long chain that does not match, only the next link
 * and the last come along. In a cycle the best match ends up last.
 */
export function withSuccessors(
  searcher: Searcher,
  places: ListPlace[],
  standing: Standing,
  filter: () => RowTest,
): ListPlace[] {
  const list: ListPlace[] = [];
  const seen = new Set<number>();
  let passes: RowTest | undefined;

  function placeOf(entry: number | undefined): ListPlace[] {
    passes ??= filter();
    const [best] = entry === undefined ? [] : piecesFrom(searcher.corpus, entry).filter(passes).sort(standing.compare);
    if (best === undefined) return [];
    const row = searcher.twins.chooseShown(best, passes);
    return [places.find((other) => other.row === row) ?? { row, scored: best }];
  }

  function add(place: ListPlace, isNext: boolean): void {
    if (seen.has(place.row) || seen.size > MOST_LINKS) return;
    seen.add(place.row);
    const isListed = places.includes(place);
    const successors = searcher.successors.find(place.row).flatMap(({ row }) => placeOf(row));
    for (const successor of successors) add(successor, isListed);
    if (isListed || isNext || !successors.length) list.push(place);
  }

  for (const place of places) add(place, false);
  return [...new Set([...list, ...places])];
}
