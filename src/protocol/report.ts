import type { StoreError } from '../contract/memory.ts';
import { condensed } from '../index/health.ts';
import type { Index } from '../index/open.ts';
import { openRows } from '../search/filter.ts';
import { failureBehind, findRow } from '../search/lookup.ts';
import { idOfRow, memoryOf } from '../search/memory-of.ts';
import { withPathNotices } from '../search/notices/path-notices.ts';
import { type Hit, rank } from '../search/search.ts';
import { twinsOf } from '../search/twins.ts';
import { breach } from './request.ts';
import { hitsOf, mergeHits, type Run, replay } from './rounds.ts';
import type { RecallRequest, Report, SearchMatch, SelectedMemory } from './types.ts';

/** Stores change between the steps. A pick that has slipped no further than this is still accepted. */
const DEEPEST_RANK = 30;
const MOST_PROBLEMS = 5;

type Candidates = Map<number, SearchMatch[]>;

/** The report for a request: its selected memories, whole, and nothing of the other candidates. */
export async function buildReport(index: Index, request: RecallRequest): Promise<Report> {
  const runs = await replay(index, request);
  const listed = mergeHits(hitsOf(runs));
  const memories: SelectedMemory[] = [];
  const lost: StoreError[] = [];
  let deeper: Candidates[] | undefined;

  for (const { id, classification, reason } of request.select ?? []) {
    let found = candidateFor(index, id, listed);
    if (!found) deeper ??= [await deepen(index, runs, false), await deepen(index, runs, true)];
    for (const candidates of found ? [] : (deeper ?? [])) found ??= candidateFor(index, id, candidates);
    if (found) memories.push({ ...memoryOf(index, found.row), matches: found.matches, classification, reason });
    else lost.push(lossOf(index, id, listed));
  }

  const health = condensed(index.health, MOST_PROBLEMS);
  const hasFailure = index.health.errors.length > 0 || runs.some(({ ranked }) => !ranked);
  return {
    status: memories.length ? 'found' : hasFailure ? 'failed' : 'empty',
    coverage: hasFailure || request.coverage === 'partial' ? 'partial' : 'complete',
    objective: request.objective,
    searches: runs.map(({ summary }) => summary),
    sources: health.sources,
    errors: [...health.errors, ...lost],
    warnings: health.warnings,
    memories: await withPathNotices(memories, index),
  };
}

// A pick also counts if another store has since taken its place in the list with the same text.
function candidateFor(
  index: Index,
  id: string,
  candidates: Candidates,
): { row: number; matches: SearchMatch[] } | undefined {
  const { corpus } = index;
  for (const [row, matches] of candidates) if (idOfRow(corpus, row) === id) return { row, matches };
  const row = findRow(corpus, id)?.row;
  if (row === undefined || idOfRow(corpus, row) !== id) return undefined;
  const open = openRows(index, undefined);
  const matches = twinsOf(corpus, row, (twin) => open[twin] === 1).flatMap((twin) => candidates.get(twin) ?? []);
  return matches.length ? { row, matches } : undefined;
}

// The searches again, further down. A better hit can also push a pick under the floor, and new turns over its session's cap.
async function deepen(index: Index, runs: Run[], isUncapped: boolean): Promise<Candidates> {
  const lists: Hit[][] = [];
  for (const { search } of runs) {
    const deep = search && {
      ...search,
      limit: DEEPEST_RANK,
      perSession: isUncapped ? DEEPEST_RANK : search.perSession,
    };
    lists.push(deep ? (await rank(index, deep, 0)).hits : []);
  }
  return mergeHits(lists);
}

// The error for a pick whose store now fails. Any other id that is no candidate is a breach.
function lossOf({ corpus, health }: Index, id: string, listed: Candidates): StoreError {
  const exists = findRow(corpus, id) !== undefined;
  const failure = exists ? undefined : failureBehind(id, health.errors);
  if (failure)
    return { ...failure, message: `The selected memory ${id} cannot be read now, since ${failure.path} fails.` };
  const pieces = [...listed.keys()].map((row) => idOfRow(corpus, row)).filter((other) => other.startsWith(`${id}#`));
  const copy = 'Copy an id from the candidates, and keep the searches as they were run.';
  const gone = exists
    ? ''
    : ' No memory has this id now: if it was a candidate, it has since been changed or removed, so leave it out.';
  const advice = pieces.length ? `Select one of its pieces: ${pieces.join(', ')}.` : copy + gone;
  throw breach(`${id} is no candidate of these searches. ${advice}`, { id });
}
