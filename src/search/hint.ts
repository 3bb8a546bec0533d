import { tokenize } from '../text/tokens.ts';
import { createFilter } from './filter.ts';
import { checkListing, type Filters, type Search } from './request.ts';
import type { Searcher } from './searcher.ts';

/** The next step for a search that found nothing. */
export function suggestNextStep(searcher: Searcher, search: Search, matching: Int32Array): string {
  const { errors, sources } = searcher.health;
  if (searcher.isUnfinished) return 'Not all memory is indexed yet, so the answer may be in the rest. Search again.';
  const unread = errors.length ? 'Some memory could not be read (see errors), so the answer may be there. ' : '';
  if (sources.every(({ count }) => !count)) {
    return `${unread}No memory was found for this project. Run recall doctor to see where it was looked for.`;
  }
  return unread + (matching.length ? filterHint(searcher, search, matching) : queryHint(search));
}

function filterHint(searcher: Searcher, { query, filters }: Search, rows: Int32Array): string {
  const unset = checkListing({}).filters;
  const names = (Object.keys(filters) as (keyof Filters)[]).filter((name) => `${filters[name]}` !== `${unset[name]}`);
  const options = names
    .map((name) => ({ name, count: rows.filter(createFilter(searcher, { ...filters, [name]: unset[name] })).length }))
    .sort((a, b) => b.count - a.count);
  const [best] = options;
  const clash = query ? 'The query matches, but not with' : 'Nothing passes';
  if (!best?.count) return `${clash} these filters together. Drop ${names.join(' and ')}.`;
  const lookUp = ['tags', 'specific_tags'].includes(best.name)
    ? ', or give one tag from recall tags list (all must match)'
    : '';
  return `The ${best.name} filter emptied the list: ${best.count} would match without it. Drop it${lookUp}.`;
}

function queryHint({ query, literal }: Search): string {
  if (!query) return 'No memory declares or names these paths. Try a parent folder, or words about the code.';
  if (literal) return 'No text holds exactly this, case and punctuation included. Shorten it, or drop literal.';
  if (!tokenize(query).length) return 'The query has no words. To find punctuation, set literal.';
  return 'None of these words is stored. Try other, rarer words that the memory itself would use (a name, a file, an error message), or browse with recall list.';
}
