import { type Health, type Kind, TURN_TYPES } from '../contract/memory.ts';
import type { Index } from '../index/open.ts';
import { filterOf } from '../search/filter.ts';
import { newestFirst, withoutTwins } from '../search/listing.ts';
import { matchesOf } from '../search/matches.ts';
import { memoryOf } from '../search/memory-of.ts';
import { standingOf } from '../search/ranking/standing.ts';
import type { Search } from '../search/request.ts';
import type { ListData } from './types.ts';

/** One page of the catalog, newest first. Turns and commits are in it only if a filter asks for them. */
export async function listMemories(
  index: Index,
  search: Search,
  offset: number,
): Promise<Omit<ListData, keyof Health>> {
  const { corpus } = index;
  const { kind, type, source, session } = search.filters;
  const asksForTurns = kind.length > 0 || session !== undefined || TURN_TYPES.some((each) => type.includes(each));
  const asksForCommits = type.includes('commit') || source.includes('git');
  const usual: Kind[] = asksForCommits ? ['memory', 'digest', 'commit'] : ['memory', 'digest'];
  const passes = filterOf(index, { ...search.filters, kind: asksForTurns ? kind : usual });
  const found = search.query
    ? standingOf(corpus, await matchesOf(index, search), passes).rows
    : [...corpus.sequence].filter(passes);
  const rows = withoutTwins(corpus, found).sort(newestFirst(corpus));
  const end = offset + search.limit;
  const memories = rows.slice(offset, end).map((row) => {
    const { content: _, ...memory } = memoryOf(index, row);
    return memory;
  });
  return { memories, total: rows.length, offset, next_offset: end < rows.length ? end : null };
}
