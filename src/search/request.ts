import * as z from 'zod/mini';
import { invalid, RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { KINDS, SCOPES } from '../contract/memory.ts';
import {
  mapping,
  optionalBoolean,
  optionalNumber,
  quote,
  requestTooLarge,
  text,
  wholeNumber,
} from '../contract/validation.ts';
import { queryFor } from '../sessions/symptoms.ts';
import { SOURCE_NAMES } from '../sources/names.ts';
import { normalizeTag, normalizeType } from '../text/spelling.ts';
import { parseMoment } from './moment.ts';
import type { SearchInput } from './types.ts';
import { WEIGHTS } from './weights.ts';

const DEFAULT_LIMIT = 10;
export const LARGEST_LIMIT = 100;
const MOST_VALUES = 100;

/** MiMo's name for Claude Code's saved memory, which it treats as a scope. */
export const CLAUDE_MEMORY_SCOPE = 'cc';

// MiMo names two scopes in the plural.
const fromMimoScope = (scope: string): string => scope.replace(/^(project|session)s$/i, '$1');

const texts = z.optional(z.union([z.string(), z.array(z.string())], { error: 'must be text or a list of texts' }));
const moment = z.optional(z.union([z.string(), z.number()], { error: 'must be a date, an age or epoch milliseconds' }));

/** The keys and types of a search. A fault here fails the whole request; a bad value fails its search alone. */
export const searchSchema = mapping({
  query: z.optional(text()),
  error: z.optional(text()),
  literal: optionalBoolean,
  tags: texts,
  any_tags: texts,
  specific_tags: texts,
  type: texts,
  kind: texts,
  source: texts,
  scope: texts,
  min_importance: optionalNumber,
  min_confidence: optionalNumber,
  session: z.optional(text()),
  branch: z.optional(text()),
  since: moment,
  until: moment,
  paths: texts,
  per_session: optionalNumber,
  limit: optionalNumber,
});

export const listingSchema = mapping({ ...searchSchema.shape, offset: optionalNumber });

export const batchSchema = mapping({ searches: z.array(searchSchema, { error: 'must be a list of searches' }) });

/** The conditions of a search, under the names that requests use. An empty list or a 0 is unset. */
export interface Filters {
  tags: string[];
  any_tags: string[];
  specific_tags: string[];
  type: string[];
  kind: string[];
  source: string[];
  scope: string[];
  min_importance: number;
  min_confidence: number;
  session: string | undefined;
  branch: string | undefined;
  since: number | undefined;
  until: number | undefined;
  paths: string[];
}

/** A search whose values are checked. */
export interface Search {
  /** Empty if there is none. */
  query: string;
  /** A failure's output, or empty. Its telling words are in `query`. */
  error: string;
  literal: boolean;
  filters: Filters;
  perSession: number;
  limit: number;
}

/** Checks the values of a search that needs a query, paths, a session, a branch or a time. */
export function checkSearch(input: SearchInput): Search {
  const search = checkListing(input);
  const { paths, session, branch, since, until } = search.filters;
  if (search.query || paths.length || (session ?? branch ?? since ?? until) !== undefined) return search;
  throw invalid(
    'The query is blank. Give words to look for, or paths, session, branch, since or until; to browse, use recall list.',
  );
}

/** Checks the values of a search that may have filters alone. */
export function checkListing(input: SearchInput): Search {
  const { query = '', error = '', literal = false, session, per_session: perSession, limit = DEFAULT_LIMIT } = input;
  if (query.length > LIMITS.queryCharacters && [...query].length > LIMITS.queryCharacters) {
    const message = `The query is longer than the limit of ${LIMITS.queryCharacters} characters. Keep its key words.`;
    throw new RecallError('LIMIT_EXCEEDED', message, { limit: LIMITS.queryCharacters });
  }
  if (session?.trim() === '') throw invalid('session is blank. Give a session id or latest, or leave it out.');
  if (error && literal) throw invalid('error finds a failure whatever its paths and numbers, so it takes no literal.');
  if (error.length > LIMITS.requestBytes) throw requestTooLarge();
  const defaultCap = session ? Number.POSITIVE_INFINITY : WEIGHTS.perSession;
  return {
    query: [query, queryFor(error)].filter((words) => words.trim()).join(' '),
    error,
    literal,
    filters: checkFilters(input),
    perSession: perSession === undefined ? defaultCap : wholeNumber('per_session', perSession, 1),
    limit: wholeNumber('limit', limit, 1, LARGEST_LIMIT),
  };
}

function checkFilters(input: SearchInput): Filters {
  const since = input.since === undefined ? undefined : parseMoment('since', input.since);
  const until = input.until === undefined ? undefined : parseMoment('until', input.until);
  if (since !== undefined && until !== undefined && since > until) {
    throw invalid(`since (${input.since}) is later than until (${input.until}). Swap them.`);
  }
  return {
    tags: checkValues('tags', input.tags).map(normalizeTag),
    any_tags: checkValues('any_tags', input.any_tags).map(normalizeTag),
    specific_tags: checkValues('specific_tags', input.specific_tags).map(normalizeTag),
    type: checkValues('type', input.type).map(normalizeType),
    kind: checkChoices('kind', input.kind, KINDS),
    source: checkChoices('source', input.source, SOURCE_NAMES),
    scope: checkChoices('scope', checkValues('scope', input.scope).map(fromMimoScope), [
      ...SCOPES,
      CLAUDE_MEMORY_SCOPE,
    ]),
    min_importance: wholeNumber('min_importance', input.min_importance ?? 0, 0, 5),
    min_confidence: wholeNumber('min_confidence', input.min_confidence ?? 0, 0, 5),
    session: checkValues('session', input.session)[0],
    branch: checkValues('branch', input.branch)[0]?.replace(/^refs\/heads\//, ''),
    since,
    until,
    paths: checkValues('paths', input.paths),
  };
}

function checkValues(name: string, given: string | string[] = []): string[] {
  const values = [...new Set([given].flat().map((value) => value.trim()))];
  if (values.includes('')) throw invalid(`${name} holds a blank value. Remove it.`);
  if (values.length > MOST_VALUES || values.some((value) => value.length > LIMITS.queryCharacters)) {
    const message = `${name} may hold ${MOST_VALUES} values of ${LIMITS.queryCharacters} characters at most.`;
    throw new RecallError('LIMIT_EXCEEDED', message);
  }
  return values;
}

function checkChoices(name: string, given: string | string[] | undefined, choices: readonly string[]): string[] {
  const values = checkValues(name, given).map((value) => value.toLowerCase());
  const unknown = values.find((value) => !choices.includes(value));
  if (unknown) throw invalid(`${name} must be one of ${choices.join(', ')}, but is ${quote(unknown)}.`);
  return values;
}
