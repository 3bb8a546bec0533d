import * as z from 'zod/mini';
import { SOURCE_NAMES, type SourceName } from '../contract/memory.ts';

/** One settings file, as far as it says anything. */
export interface SettingsFile {
  off: SourceName[];
  paths?: string[] | undefined;
  exclude_types?: string[] | undefined;
  personal?: boolean | undefined;
  redact?: boolean | undefined;
  /** What it names that this version does not know. */
  unknown: string[];
}

const flag = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });
const list = z.union([z.array(z.string()), z.string()], { error: 'must be a list of strings' });
const schema = z.object({
  sources: z.optional(z.record(z.string(), flag, { error: 'must map names to true or false, as in {codex: false}' })),
  paths: z.optional(list),
  exclude_types: z.optional(list),
  personal: z.optional(flag),
  redact: z.optional(flag),
});

// People write `Exclude-Types` as well, and leave a key without a value.
function tidyKeys(value: object, separator: string): Record<string, unknown> {
  const pairs = Object.entries(value).filter(([, each]) => each !== null);
  const tidy = (key: string): string => key.trim().toLowerCase().replace(/[-_ ]/g, separator);
  return Object.fromEntries(pairs.map(([key, each]) => [tidy(key), each]));
}

/** Checks the value of a settings file. Throws an `Error` that names the key at fault. */
export function parseSettings(value: unknown): SettingsFile {
  if (value === null || value === undefined) return { off: [], unknown: [] };
  if (typeof value !== 'object' || Array.isArray(value)) throw new Error('it must hold keys such as "personal: true"');
  const given = tidyKeys(value, '_');
  const { data, error } = schema.safeParse(given);
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')} ${message}`).join('; '));
  const sources = tidyKeys(data.sources ?? {}, '-');
  const types = data.exclude_types && [data.exclude_types].flat().flatMap((each) => each.split(','));
  return {
    off: SOURCE_NAMES.filter((name) => sources[name] === false),
    paths: data.paths ? [data.paths].flat() : undefined,
    exclude_types: types ? types.map((type) => type.trim().toLowerCase()) : undefined,
    personal: data.personal,
    redact: data.redact,
    unknown: [...strangers(given, Object.keys(schema.shape), 'setting'), ...strangers(sources, SOURCE_NAMES, 'source')],
  };
}

const strangers = (given: object, known: readonly string[], noun: string): string[] =>
  Object.keys(given)
    .filter((key) => !known.includes(key))
    .map((key) => `"${key}" is no ${noun} (there are ${known.join(', ')})`);
