import * as z from 'zod/mini';
import { invalid, RecallError } from './errors.ts';
import { LIMITS } from './limits.ts';

/** Checks the keys and types of an outside value. Throws one `VALIDATION_ERROR` that names what is wrong, and where. */
export function parseShape<T>(schema: z.ZodMiniType<T>, value: unknown, noun: string): T {
  const { data, error } = z.safeParse(schema, dropEmptyKeys(value, 0), { reportInput: true });
  if (!error) return data;
  const problems = error.issues.slice(0, 5).map((issue) => describe(issue, noun));
  throw invalid(`${problems.join('; ')}. See recall --help.`, { problems });
}

const DEEPEST_KEY = 3;
const LONGEST_LIST = 1000;

const NUMBER_KEYS = new Set(['limit', 'offset', 'context', 'per_session', 'min_importance', 'min_confidence']);
const WORD_KEYS = new Set(['classification', 'coverage']);

// Models put numbers and flags in quotes, and capitalise words.
function coerceValue(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const word = value.trim().toLowerCase();
  if (NUMBER_KEYS.has(key) && /^\d+$/.test(word)) return Number(word);
  if (key === 'literal' && /^(?:true|false)$/.test(word)) return word === 'true';
  return WORD_KEYS.has(key) ? word : value;
}

// A key with no value, as YAML and models write it, is a key left out.
function dropEmptyKeys(value: unknown, depth: number): unknown {
  if (depth > DEEPEST_KEY || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) && value.length > LONGEST_LIST) {
    throw new RecallError(
      'LIMIT_EXCEEDED',
      `A list holds ${value.length} values, past the limit of ${LONGEST_LIST}. Shorten it.`,
    );
  }
  if (Array.isArray(value)) return value.map((each) => dropEmptyKeys(each, depth + 1));
  const pairs = Object.entries(value).filter(([, each]) => each !== null);
  return Object.fromEntries(pairs.map(([key, each]) => [key, dropEmptyKeys(coerceValue(key, each), depth + 1)]));
}

function describe(issue: z.core.$ZodIssue, noun: string): string {
  const path = issue.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const where = path.join('').replace(/^\./, '') || `The ${noun}`;
  if (issue.code === 'unrecognized_keys') {
    return `${where} has the unknown key ${issue.keys.slice(0, 3).map(quote).join(', ')} (${issue.message})`;
  }
  if (issue.input === undefined) return `${where} is missing (${issue.message})`;
  const quoteIt = typeof issue.input === 'number' && issue.message.includes('text') ? ' (put it in quotes)' : '';
  return `${where} ${issue.message}, but is ${quote(issue.input)}${quoteIt}`;
}

/** A value as an error message shows it. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'a mapping';
  const text = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

export const text = (): z.ZodMiniString<string> => z.string({ error: 'must be text' });

export const optionalNumber = z.optional(z.number({ error: 'must be a number' }));

export const optionalBoolean = z.optional(z.boolean({ error: 'must be true or false' }));

export const optionalTexts = z.optional(z.array(text(), { error: 'must be a list of texts' }));

/** A mapping with these keys and no others. */
export const mapping = <Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: ({ code }) =>
      `${code === 'unrecognized_keys' ? 'known' : 'must be a mapping of'}: ${Object.keys(shape).join(', ')}`,
  });

export const requestTooLarge = (): RecallError =>
  new RecallError('LIMIT_EXCEEDED', 'The request is larger than the limit of 1 MB. Send a smaller one.', {
    limit: LIMITS.requestBytes,
  });

/** A whole number within bounds, or a `VALIDATION_ERROR`. */
export function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw invalid(`${name} must be a whole number ${range}, but is ${value}.`);
}
