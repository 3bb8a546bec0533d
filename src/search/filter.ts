import { BY_SESSION, HIDDEN } from '../index/corpus.ts';
import type { Index } from '../index/open.ts';
import type { Facet } from '../index/row.ts';
import { normalizeTag } from '../text/tags.ts';
import { tokenize } from '../text/tokens.ts';
import { rowsAbout } from './paths.ts';
import { CLAUDE_MEMORY_SCOPE, type Filters } from './request.ts';

export type RowTest = (row: number) => boolean;

const UNRATED = 3;

/** Importance or confidence as filters and ranking see it. */
export const ratingOf = (value: number | undefined): number => value ?? UNRATED;

const plain = new WeakMap<Index, Uint8Array>();

/** 1 for each row that a search may see at all. A `session` filter brings back that session's hidden turns. */
export function openRows(index: Index, session: string | undefined): Uint8Array {
  const { corpus } = index;
  const open = plain.get(index) ?? corpus.visibility.slice();
  if (!plain.has(index)) {
    for (let row = open.indexOf(BY_SESSION); row >= 0; row = open.indexOf(BY_SESSION, row)) open[row] = HIDDEN;
    plain.set(index, open);
  }
  if (session === undefined) return open;
  return open.map((state, row) => state || Number(corpus.visibility[row] && corpus.facet(row).session === session));
}

/** Whether a row may be seen and passes every filter. */
export function filterOf(index: Index, filters: Filters): RowTest {
  if (filters.scope.includes(CLAUDE_MEMORY_SCOPE)) return filterWithClaudeMemory(index, filters);
  const { corpus } = index;
  const { since = Number.NEGATIVE_INFINITY, until = Number.POSITIVE_INFINITY, source, paths } = filters;
  const open = openRows(index, filters.session);
  const byFacet = Uint8Array.from(corpus.facets, facetTest(filters));
  const byUnit = Uint8Array.from(corpus.units, (unit) => Number(allows(source, unit.source)));
  const about = paths.length ? rowsAbout(index, paths, open) : undefined;
  const isTimed = filters.since !== undefined || filters.until !== undefined;
  const { facet, time } = corpus.columns;
  return (row) =>
    open[row] === 1 &&
    byFacet[facet[row] as number] === 1 &&
    byUnit[corpus.unitIndex[row] as number] === 1 &&
    (!isTimed || ((time[row] as number) >= since && (time[row] as number) <= until)) &&
    (!about || about.has(row));
}

// That scope stands for a source and a kind. As with any list of scopes, a row passes if it is in one of them.
function filterWithClaudeMemory(index: Index, filters: Filters): RowTest {
  const { corpus } = index;
  const passesRest = filterOf(index, { ...filters, scope: [] });
  return (row) => {
    const { kind, scope } = corpus.facet(row);
    const isClaudeMemory = kind === 'memory' && corpus.unit(row).source === 'claude-code';
    return (isClaudeMemory || filters.scope.includes(scope)) && passesRest(row);
  };
}

const allows = (values: string[], value: string): boolean => !values.length || values.includes(value);

// The words of a tag with a space on each side, so that one run of whole words can be found in another.
const spaced = (tag: string): string =>
  ` ${tokenize(tag)
    .map(({ word }) => word)
    .join(' ')} `;

function facetTest(filters: Filters): (facet: Facet) => number {
  const runs = filters.specific_tags.map(spaced);
  return ({ kind, type, scope, session, tags = [], importance, confidence }) =>
    Number(
      allows(filters.kind, kind) &&
        allows(filters.type, type.toLowerCase()) &&
        allows(filters.scope, scope) &&
        (filters.session === undefined || filters.session === session) &&
        ratingOf(importance) >= filters.min_importance &&
        ratingOf(confidence) >= filters.min_confidence &&
        filters.tags.every((wanted) => tags.some((tag) => normalizeTag(tag) === wanted)) &&
        (!filters.any_tags.length || tags.some((tag) => filters.any_tags.includes(normalizeTag(tag)))) &&
        runs.every((run) => tags.some((tag) => spaced(tag).includes(run))),
    );
}
