import * as z from 'zod/mini';
import type { SourceName } from '../contract/memory.ts';
import { SOURCE_NAMES } from '../sources/names.ts';
import { clip } from '../text/snippet.ts';
import { normalizeType } from '../text/spelling.ts';

/** One settings file, as far as it says anything. */
export interface SettingsFile {
  off: SourceName[];
  paths?: string[] | undefined;
  include_docs?: string[] | undefined;
  exclude_docs?: string[] | undefined;
  exclude_types?: string[] | undefined;
  former_paths?: Record<string, string> | undefined;
  exclude_projects?: string[] | undefined;
  exclude_sessions?: string[] | undefined;
  personal?: boolean | undefined;
  redact?: boolean | undefined;
  /** What is wrong with the keys that are left out here. */
  faults: string[];
  /** What it names that this version does not know. */
  unknown: string[];
}

const MOST_VALUES = 100;
const LONGEST_VALUE = 1000;
// The file may be a stranger's, and what is said of it reaches a model.
const MOST_NAMED = 5;
const LONGEST_NAME = 40;

const flag = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });
const LIST = {
  error: `must be a list of at most ${MOST_VALUES} strings of ${LONGEST_VALUE} characters, with quotes around a number`,
};
const word = z.string().check(z.maxLength(LONGEST_VALUE, LIST));
const list = z.union([z.array(word).check(z.maxLength(MOST_VALUES, LIST)), word], LIST);
const MAP = { error: 'must map each old folder to its new one, as in {/workspaces/shop: ~/src/shop}' };
const map = z.record(word, word, MAP);
const schema = z.object({
  sources: z.optional(z.record(z.string(), flag, { error: 'must map names to true or false, as in {codex: false}' })),
  paths: z.optional(list),
  include_docs: z.optional(list),
  exclude_docs: z.optional(list),
  exclude_types: z.optional(list),
  former_paths: z.optional(z.union([map, z.array(map)], MAP)),
  exclude_projects: z.optional(list),
  exclude_sessions: z.optional(list),
  personal: z.optional(flag),
  redact: z.optional(flag),
});

// People write `Exclude-Types` as well, and leave a key without a value.
function tidyKeys(value: object, separator: string): Record<string, unknown> {
  const pairs = Object.entries(value).filter(([, each]) => each !== null);
  const tidy = (key: string): string => key.trim().toLowerCase().replace(/[-_ ]/g, separator);
  return Object.fromEntries(pairs.map(([key, each]) => [tidy(key), each]));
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
  const types = data.exclude_types && [data.exclude_types].flat().flatMap((each) => each.split(','));
  return {
    off: SOURCE_NAMES.filter((name) => sources[name] === false),
    paths: data.paths ? [data.paths].flat() : undefined,
    include_docs: data.include_docs ? [data.include_docs].flat() : undefined,
    exclude_docs: data.exclude_docs ? [data.exclude_docs].flat() : undefined,
    exclude_types: types ? types.map(normalizeType) : undefined,
    former_paths: data.former_paths && Object.assign({}, ...[data.former_paths].flat()),
    exclude_projects: data.exclude_projects ? [data.exclude_projects].flat() : undefined,
    exclude_sessions: data.exclude_sessions ? [data.exclude_sessions].flat() : undefined,
    personal: data.personal,
    redact: data.redact,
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
