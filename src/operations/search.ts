import { invalid, parseShape } from '../contract/validation.ts';
import type { RecallOptions } from '../project/environment.ts';
import { batchSchema, checkSearch, searchSchema } from '../search/request.ts';
import { answer, catchRecallError } from '../search/search.ts';
import type { BatchData, SearchData, SearchInput } from '../search/types.ts';
import { withHealth } from './answer.ts';

const LARGEST_BATCH = 100;

/** Searches all of a project's memory. */
export async function search(input: SearchInput, options: RecallOptions = {}): Promise<SearchData> {
  const checked = checkSearch(parseShape(searchSchema, input, 'search'));
  return withHealth(options, (index) => answer(index, checked));
}

/** Runs 1 to 100 searches on one reading of the stores. A bad value fails its own entry only. */
export async function searchBatch(input: { searches: SearchInput[] }, options: RecallOptions = {}): Promise<BatchData> {
  const { searches } = parseShape(batchSchema, input, 'batch');
  const total = searches.length;
  if (total < 1 || total > LARGEST_BATCH)
    throw invalid(`searches must hold 1 to ${LARGEST_BATCH} entries, but holds ${total}.`);
  return withHealth(options, async (index) => {
    const results: BatchData['results'] = [];
    for (const [at, each] of searches.entries()) {
      results.push({ index: at, ...(await catchRecallError(() => answer(index, checkSearch(each)))) });
    }
    const succeeded = results.filter(({ ok }) => ok).length;
    return { summary: { total, succeeded, failed: total - succeeded }, results };
  });
}
