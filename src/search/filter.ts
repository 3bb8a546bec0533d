import type { Traits } from '../index/row.ts';
import { normalizeTag, normalizeType } from '../text/spelling.ts';
import { tokenize } from '../text/tokens.ts';
import { rowsAbout } from './paths.ts';
import { CLAUDE_MEMORY_SCOPE, type Filters } from './request.ts';
import type { Searcher } from './searcher.ts';

export interface RowTest {
  (row: number): boolean;
  /** Set if the test asks only that a row is open and that its traits pass. A loop over many rows then needs no call. */
  simple?: { open: Uint8Array; byTraits: boolean[] };
}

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
  const isTimed = filters.since !== undefined || filters.until !== undefined;
  const passes: RowTest = (row) =>
    open[row] === 1 &&
    byTraits[corpus.traitsNumber(row)] === true &&
    (session === undefined || corpus.provenance(row).session === session) &&
    (!source.length || allows(source, corpus.unit(row).source)) &&
    (!isTimed || (corpus.time(row) >= since && corpus.time(row) <= until)) &&
    (!about || about.has(row));
  if (session === undefined && !source.length && !isTimed && !about) passes.simple = { open, byTraits };
  return passes;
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
