import { findDigests } from '../browse/digest.ts';
import { getMemories } from '../browse/get.ts';
import { listMemories } from '../browse/list.ts';
import { getSchema, tagsSchema } from '../browse/request.ts';
import { countMemories } from '../browse/stats.ts';
import { listTags, searchTags } from '../browse/tags.ts';
import type { DigestData, GetData, ListData, StatsData, TagsData } from '../browse/types.ts';
import { invalid, parseShape, wholeNumber } from '../contract/validation.ts';
import type { RecallOptions } from '../project/environment.ts';
import { checkListing, listingSchema, searchSchema } from '../search/request.ts';
import type { SearchInput } from '../search/types.ts';
import { withHealth } from './answer.ts';

const PAGE = 50;
const DIGESTS = 5;
const MOST = 100;

/** Memories by id, whole, with `context` neighbours on either side in the session or file. */
export async function get(input: { ids: string[]; context?: number }, options: RecallOptions = {}): Promise<GetData> {
  const { ids, context = 0 } = parseShape(getSchema, input, 'request');
  wholeNumber('The number of ids', ids.length, 1, MOST);
  wholeNumber('context', context, 0, MOST);
  return withHealth(options, async (index) => ({ memories: await getMemories(index, ids, context) }));
}

/** One page of the catalog: memories without content, newest first. */
export async function list(
  input: SearchInput & { offset?: number } = {},
  options: RecallOptions = {},
): Promise<ListData> {
  const { offset = 0, limit = PAGE, ...keys } = parseShape(listingSchema, input, 'listing');
  const search = checkListing({ ...keys, limit });
  wholeNumber('offset', offset, 0);
  return withHealth(options, (index) => listMemories(index, search, offset));
}

/** All tags by name or, with a query, the most used of those that hold it. */
export async function tags(
  input: { query?: string; limit?: number } = {},
  options: RecallOptions = {},
): Promise<TagsData> {
  const { query, limit = 10 } = parseShape(tagsSchema, input, 'request');
  if (query?.trim() === '') throw invalid('The query is blank. Give a part of a tag, or use recall tags list.');
  wholeNumber('limit', limit, 1, MOST);
  return withHealth(options, (index) => ({
    tags: query === undefined ? listTags(index) : searchTags(index, query, limit),
  }));
}

/** Summaries of past sessions: one session's, the best for a query, or the newest. */
export async function digest(input: SearchInput = {}, options: RecallOptions = {}): Promise<DigestData> {
  const { limit = DIGESTS, ...keys } = parseShape(searchSchema, input, 'search');
  const search = checkListing({ ...keys, limit });
  return withHealth(options, (index) => findDigests(index, search));
}

/** Counts by source and kind, and the latest sessions. */
export const stats = (options: RecallOptions = {}): Promise<StatsData> => withHealth(options, countMemories);
