// Which rows pass the filters of a search, and what to try when a search finds nothing.

import { invalid } from '../contract/errors.ts';
import type { Traits } from '../index/row.ts';
import { currentBranch } from '../project/repository.ts';
import { normalizeTag, normalizeType } from '../text/spelling.ts';
import { tokenize } from '../text/tokens.ts';
import { rowsAbout } from './paths.ts';
import { CLAUDE_MEMORY_SCOPE, checkListing, type Filters, type Search } from './request.ts';
import type { Searcher } from './searcher.ts';
import type { RowTest } from './types.ts';

const UNRATED = 3;

/** Importance or confidence as filters and ranking see it. */
export const ratingOf = (value: number | undefined): number => value ?? UNRATED;

/** Whether a row may be seen and passes every filter. */
export function createFilter(searcher: Searcher, filters: Filters): RowTest {
  if (filters.scope.includes(CLAUDE_MEMORY_SCOPE)) return filterWithClaudeMemory(searcher, filters);
  const { corpus } = searcher;
  const { since = Number.NEGATIVE_INFINITY, until = Number.POSITIVE_INFINITY, source, session, paths } = filters;
  const open = searcher.openRows(filters.session);
  const byTraits = corpus.allTraits.map(traitsTest(filters));
  const about = paths.length ? rowsAbout(searcher, paths, session) : undefined;
  const branch = resolveBranch(searcher, filters.branch);
  const isTimed = filters.since !== undefined || filters.until !== undefined;
  return (row) =>
    open[row] === 1 &&
    byTraits[corpus.traitsNumber(row)] === true &&
    (session === undefined || corpus.provenance(row).session === session) &&
    (branch === undefined || corpus.provenance(row).branch === branch) &&
    (!source.length || allows(source, corpus.unit(row).source)) &&
    (!isTimed || (corpus.time(row) >= since && corpus.time(row) <= until)) &&
    (!about || about.has(row));
}

function resolveBranch({ project }: Searcher, branch: string | undefined): string | undefined {
  if (branch !== 'current') return branch;
  const name = currentBranch(project.repository);
  if (name) return name;
  throw invalid(`branch is current, but no branch is checked out in ${project.root}. Give a name, or leave it out.`);
}

// That scope stands for a source and a kind. As with any list of scopes, a row passes if it is in one of them.
function filterWithClaudeMemory(searcher: Searcher, filters: Filters): RowTest {
  const { corpus } = searcher;
  const passesRest = createFilter(searcher, { ...filters, scope: [] });
  return (row) => {
    const { kind, scope } = corpus.facet(row);
    const isClaudeMemory = kind === 'memory' && corpus.unit(row).source === 'claude-code';
    return (isClaudeMemory || filters.scope.includes(scope)) && passesRest(row);
  };
}

const allows = (values: string[], value: string): boolean => !values.length || values.includes(value);

// The words of a tag with a space on each side, so that one run of whole words can be found in another.
const toSpacedWords = (tag: string): string =>
  ` ${tokenize(tag)
    .map(({ word }) => word)
    .join(' ')} `;

function traitsTest(filters: Filters): (traits: Traits) => boolean {
  const runs = filters.specific_tags.map(toSpacedWords);
  return ({ kind, type, scope, tags = [], importance, confidence }) =>
    allows(filters.kind, kind) &&
    allows(filters.type, normalizeType(type)) &&
    allows(filters.scope, scope) &&
    ratingOf(importance) >= filters.min_importance &&
    ratingOf(confidence) >= filters.min_confidence &&
    filters.tags.every((wanted) => tags.some((tag) => normalizeTag(tag) === wanted)) &&
    (!filters.any_tags.length || tags.some((tag) => filters.any_tags.includes(normalizeTag(tag)))) &&
    runs.every((run) => tags.some((tag) => toSpacedWords(tag).includes(run)));
}

/** The next step for a search that found nothing. */
export function suggestNextStep(searcher: Searcher, search: Search, matching: number[]): string {
  const { errors, sources } = searcher.health;
  if (searcher.isUnfinished) return 'Not all memory is indexed yet, so the answer may be in the rest. Search again.';
  const unread = errors.length ? 'Some memory could not be read (see errors), so the answer may be there. ' : '';
  if (sources.every(({ count }) => !count)) {
    return `${unread}No memory was found for this project. Run recall doctor to see where it was looked for.`;
  }
  return unread + (matching.length ? filterHint(searcher, search, matching) : queryHint(search));
}

function filterHint(searcher: Searcher, { query, filters }: Search, rows: number[]): string {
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
