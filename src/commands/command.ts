import type * as z from 'zod/mini';
import { RecallError } from '../contract/errors.ts';
import type { Health, Page } from '../contract/memory.ts';
import { optionalNumber } from '../contract/validation.ts';
import { findUnfinished, limitProblems, notIndexedError, requireReadable } from '../memory/health.ts';
import type { RecallOptions } from '../project/environment.ts';
import { type Searcher, withSearcher } from '../search/searcher.ts';
import { plural } from '../text/display.ts';
import type { Style } from './format.ts';

/** A flag and its help. A `list` may be repeated or separated by commas; a `repeated` one keeps its commas. */
export type Flag = [usage: string, help: string, value?: 'number' | 'list' | 'repeated'];

/** A command line: its arguments, and its flags under the keys that requests use, such as `any_tags`. */
export interface CommandLine {
  words: string[];
  flags: Record<string, unknown>;
  /** The same flags one by one, as they were typed, where their order has a meaning. */
  inOrder: [key: string, value: string][];
  /** Whether `--project` named the project, so that the working directory may lie elsewhere. */
  namesProject: boolean;
}

/**
 * One thing that `recall` can do. The CLI and the MCP server offer the commands of `all.ts`. Where the library exports from
 * a command's module, the module's other exports are tagged as internal, which keeps them out of the published types.
 */
export interface Command<Input = unknown, Data extends object = object> {
  name: string;
  /** Its line in `recall --help`. */
  summary: string;
  argument?: [usage: string, help: string];
  flags?: Flag[];
  /** What follows the flags in its own help. */
  help?: string;
  /** The input that a command line spells. The default is its flags. */
  readInput?(line: CommandLine): unknown;
  /** The options that its own flags set, beside those that every command gets. */
  readOptions?(line: CommandLine): object;
  /** Offers it over MCP too. */
  tool?: { description: string; schema: z.ZodMiniType };
  /** Checks the input, which comes from outside, and gives the data. `print` gives data as it will be read. */
  run(input: Input, options: RecallOptions, print: (data: Data) => string): Promise<Data>;
  /** A file's text, which is printed as it is in place of the answer. The answer then goes to stderr, if a store failed. */
  document?(data: Data): string | undefined;
  text(data: Data, style: Style, input: Input): string;
}

export const pageKeys = { limit: optionalNumber, offset: optionalNumber };

export const pageFlags = (size: number): Flag[] => [
  ['--limit <1-100>', `the size of a page (default: ${size})`, 'number'],
  ['--offset <n>', 'skip this many', 'number'],
];

/** One page of a list, and where it lies. */
export function takePage<T>(all: T[], offset: number, limit: number): [items: T[], page: Page] {
  const end = offset + limit;
  return [all.slice(offset, end), { total: all.length, offset, next_offset: end < all.length ? end : null }];
}

/** Which part of a list a page of `count` items holds, and how to get the next. */
export function pageLine({ total, offset, next_offset: next }: Page, count: number, noun: string): string {
  const shown = count ? `${offset + 1} to ${offset + count}` : 'None';
  return `${shown} of ${plural(total, noun)}.${next === null ? '' : ` For more, add --offset ${next}.`}`;
}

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
