import { catchRecallError } from '../contract/errors.ts';
import { addToGroup } from '../contract/groups.ts';
import { checkSearch, type Search } from '../search/request.ts';
import { rank } from '../search/search.ts';
import type { Searcher } from '../search/searcher.ts';
import type { Hit, Ranked } from '../search/types.ts';
import { clip, type Sought } from '../text/snippet.ts';
import type { RecallRequest, SearchMatch, SearchSummary } from './types.ts';

const ECHOED_CHARACTERS = 200;
const ECHOED_VALUES = 10;

/** One search of a request, as it ran. */
export interface Run {
  summary: SearchSummary;
  /** Both are absent if it failed. */
  search?: Search;
  ranked?: Ranked;
}

/** Runs a request's searches. Each step runs them all again. */
export async function replay(
  searcher: Searcher,
  { explore, validate }: Pick<RecallRequest, 'explore' | 'validate'>,
): Promise<Run[]> {
  const runs: Run[] = [];
  for (const [at, input] of [...explore, ...(validate ? [validate] : [])].entries()) {
    // A failure's output can be long, so only its start is repeated.
    const { error = '', query = clip(error, ECHOED_CHARACTERS), ...filters } = input;
    const outcome = await catchRecallError(async () => {
      const search = checkSearch(input);
      return { search, ranked: await rank(searcher, search) };
    });
    const round = at < explore.length ? 'explore' : 'validate';
    const named = { search: at + 1, round, query, filters } as const;
    if (outcome.ok)
      runs.push({ summary: { ...named, ok: true, result_count: outcome.data.ranked.hits.length }, ...outcome.data });
    else
      runs.push({
        summary: { ...named, ...abridgeSearch(query, filters), ok: false, result_count: 0, error: outcome.error },
      });
  }
  return runs;
}

// A search may have failed for its very size, so it is not repeated in full.
function abridgeSearch(query: string, filters: SearchSummary['filters']): Pick<SearchSummary, 'query' | 'filters'> {
  const short = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.slice(0, ECHOED_VALUES).map(short);
    return typeof value === 'string' && value.length > ECHOED_CHARACTERS ? clip(value, ECHOED_CHARACTERS) : value;
  };
  const pairs = Object.entries(filters).map(([key, value]) => [key, short(value)]);
  return { query: clip(query, ECHOED_CHARACTERS), filters: Object.fromEntries(pairs) };
}

/** Each row that any list holds, with its rank and score in every one. Rows that rank high in many come first. */
export function mergeHits(lists: Pick<Hit, 'row' | 'rank' | 'score'>[][]): Map<number, SearchMatch[]> {
  const merged = new Map<number, SearchMatch[]>();
  lists.forEach((hits, at) => {
    for (const { row, rank, score } of hits) addToGroup(merged, row, { search: at + 1, rank, score });
  });
  return new Map([...merged].sort((a, b) => fusedRank(b[1]) - fusedRank(a[1])));
}

/** Higher for a row that ranks high, and in many searches. */
export const fusedRank = (matches: SearchMatch[]): number => matches.reduce((sum, { rank }) => sum + 1 / (1 + rank), 0);

export const listHits = (runs: Run[]): Hit[][] => runs.map(({ ranked }) => ranked?.hits ?? []);

export const listSought = (runs: Run[]): Sought[] => runs.flatMap(({ ranked }) => ranked?.sought ?? []);
