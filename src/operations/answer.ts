import type { Health } from '../contract/memory.ts';
import { condensed, requireReadable } from '../index/health.ts';
import { type Index, withIndex } from '../index/open.ts';
import type { RecallOptions } from '../project/options.ts';

const MOST_PROBLEMS = 50;

/** Gives what `read` gives, with the health of the stores beside it. Fails if stores exist and none can be read. */
export function withHealth<T extends object>(
  options: RecallOptions,
  read: (index: Index) => T | Promise<T>,
): Promise<T & Health> {
  return withIndex(options, async (index) => {
    requireReadable(index.health);
    const data = await read(index);
    // The data's own fields come first, and win: `stats` has fuller `sources`.
    return { ...data, ...condensed(index.health, MOST_PROBLEMS), ...data };
  });
}
