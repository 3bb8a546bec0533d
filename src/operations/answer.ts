import { RecallError } from '../contract/errors.ts';
import type { Health } from '../contract/memory.ts';
import { findUnfinished, limitProblems, notIndexedError, requireReadable } from '../memory/health.ts';
import type { RecallOptions } from '../project/environment.ts';
import { type Searcher, withSearcher } from '../search/searcher.ts';

const MOST_PROBLEMS = 50;

/** Gives what `read` gives, with the health of the stores beside it. Fails if stores exist and none can be read. */
export function withHealth<T extends object>(
  options: RecallOptions,
  read: (searcher: Searcher) => T | Promise<T>,
): Promise<T & Health> {
  return withSearcher(options, async (searcher) => {
    requireReadable(searcher.health);
    const data = await readOrExplain(searcher, read);
    // The data's own fields come first, and win: `stats` has fuller `sources`.
    return { ...data, ...limitProblems(searcher.health, MOST_PROBLEMS), ...data };
  });
}

// A memory or session that is not found may only be waiting to be indexed.
async function readOrExplain<T>(searcher: Searcher, read: (searcher: Searcher) => T | Promise<T>): Promise<T> {
  try {
    return await read(searcher);
  } catch (error) {
    const unfinished = findUnfinished(searcher.health.warnings);
    if (!unfinished || !(error instanceof RecallError) || error.code !== 'MEMORY_NOT_FOUND') throw error;
    throw notIndexedError('That', unfinished, error.details);
  }
}
