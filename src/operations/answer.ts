import type { Health } from '../contract/memory.ts';
import { limitProblems, requireReadable } from '../index/health.ts';
import type { RecallOptions } from '../project/options.ts';
import { type Searcher, withSearcher } from '../search/searcher.ts';

const MOST_PROBLEMS = 50;

/** Gives what `read` gives, with the health of the stores beside it. Fails if stores exist and none can be read. */
export function withHealth<T extends object>(
  options: RecallOptions,
  read: (searcher: Searcher) => T | Promise<T>,
): Promise<T & Health> {
  return withSearcher(options, async (searcher) => {
    requireReadable(searcher.health);
    const data = await read(searcher);
    // The data's own fields come first, and win: `stats` has fuller `sources`.
    return { ...data, ...limitProblems(searcher.health, MOST_PROBLEMS), ...data };
  });
}
