import * as z from 'zod/mini';
import { KNOWN_TYPES, type SourceName } from '../contract/memory.ts';
import { SOURCE_NAMES } from '../sources/names.ts';
import { clip } from '../text/snippet.ts';
import { normalizeType } from '../text/spelling.ts';

/** One settings file, as far as it says anything. */
export interface SettingsFile extends Omit<z.output<typeof schema>, 'sources'> {
  off: SourceName[];
  /** What is wrong with the keys that are left out here. */
  faults: string[];
  /** What it names that this version does not know. */
  unknown: string[];
}

const MOST_VALUES = 100;
const MOST_IDS = 2000;
const LONGEST_VALUE = 1000;
// The file may be a stranger's, and what is said of it reaches a model.
const MOST_NAMED = 5;
const LONGEST_NAME = 40;

const flag = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });
const describeList = (most: number): { error: string } => ({
  error: `must be a list of at most ${most} strings of ${LONGEST_VALUE} characters, with quotes around a number`,
});
const word = z.string().check(z.maxLength(LONGEST_VALUE, describeList(MOST_VALUES)));
const listOf = (most: number) =>
  z.pipe(
    z.union([z.array(word).check(z.maxLength(most, describeList(most))), word], describeList(most)),
    z.transform((value) => (value ? [value].flat() : undefined)),
  );
const list = listOf(MOST_VALUES);
const MAP = { error: 'must map each old folder to its new one, as in {/workspaces/shop: ~/src/shop}' };
const pairs = z.record(word, word, MAP);
const map = z.pipe(
  z.union([pairs, z.array(pairs)], MAP),
  z.transform((value) => Object.fromEntries([value].flat().flatMap((each) => Object.entries(each)))),
);
const schema = z.object({
  sources: z.optional(z.record(z.string(), flag, { error: 'must map names to true or false, as in {codex: false}' })),
  paths: z.optional(list),
  include_docs: z.optional(list),
  exclude_docs: z.optional(list),
  exclude_types: z.optional(list),
  former_paths: z.optional(map),
  exclude_projects: z.optional(list),
  exclude_history: z.optional(list),
  exclude_sessions: z.optional(list),
  exclude_ids: z.optional(listOf(MOST_IDS)),
  personal: z.optional(flag),
  redact: z.optional(flag),
});

// People write `Exclude-Types` as well, and leave a key without a value.
function tidyKeys(value: object, separator: string): Record<string, unknown> {
  const given = Object.entries(value).filter(([, each]) => each !== null);
  const tidy = (key: string): string => key.trim().toLowerCase().replace(/[-_ ]/g, separator);
  return Object.fromEntries(given.map(([key, each]) => [tidy(key), each]));
}

// People write `errors` for `error`, and `prompts` for `user`.
function parseType(named: string): string {
  const type = normalizeType(named).replace(/^prompts?$/, 'user');
  return [type.replace(/s$/, ''), type.replace(/ies$/, 'y')].find((each) => KNOWN_TYPES.includes(each)) ?? type;
}

/** Checks the value of a settings file. One bad key does not cost the others. */
export function parseSettings(value: unknown): SettingsFile {
  if (value === null || value === undefined) return { off: [], faults: [], unknown: [] };
  if (typeof value !== 'object' || Array.isArray(value)) throw new Error('it must hold keys such as "personal: true"');
  const given = tidyKeys(value, '_');
  const checked = schema.safeParse(given);
  const issues = checked.error?.issues ?? [];
  const isSound = ([key]: [string, unknown]): boolean => issues.every(({ path }) => path[0] !== key);
  const data = checked.data ?? schema.parse(Object.fromEntries(Object.entries(given).filter(isSound)));
  const sources = tidyKeys(data.sources ?? {}, '-');
  return {
    ...data,
    off: SOURCE_NAMES.filter((name) => sources[name] === false),
    exclude_types: data.exclude_types?.flatMap((each) => each.split(',')).map(parseType),
    faults: issues.slice(0, MOST_NAMED).map(({ path, message }) => `${clip(path.join('.'), LONGEST_NAME)} ${message}`),
    unknown: [
      ...findUnknownKeys(given, Object.keys(schema.shape), 'setting'),
      ...findUnknownKeys(sources, SOURCE_NAMES, 'source'),
    ],
  };
}

const findUnknownKeys = (given: object, known: readonly string[], noun: string): string[] =>
  Object.keys(given)
    .filter((key) => !known.includes(key))
    .slice(0, MOST_NAMED)
    .map((key) => `"${clip(key, LONGEST_NAME)}" is no ${noun} (there are ${known.join(', ')})`);
