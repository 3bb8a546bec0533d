import type { StoreError } from '../contract/memory.ts';
import { limitProblems } from '../memory/health.ts';
import { memoryOf } from '../search/memory-of.ts';
import { withRepositoryNotices } from '../search/notices/repository-notices.ts';
import { rank } from '../search/search.ts';
import type { Searcher } from '../search/searcher.ts';
import { spreadOverRunning } from '../search/sessions.ts';
import type { Hit } from '../search/types.ts';
import { findEarlyCandidates, LISTED_EARLY } from './early-candidates.ts';
import { fitReport, narrowToQuotation } from './narrowing.ts';
import { type Candidates, explainLoss, findCandidate, findRelated, findRewriter } from './picks.ts';
import { listHits, listSought, mergeHits, type Run, replay } from './rounds.ts';
import type { RecallRequest, Report, SelectedMemory } from './types.ts';

/** Stores change between the steps. A pick that has slipped no further than this is still accepted. */
const DEEPEST_RANK = 30;
const MOST_PROBLEMS = 5;

/** The report for a request: its selected memories, and nothing of the other candidates. `sizeOf` gives its bytes as text. */
export async function buildReport(
  searcher: Searcher,
  request: RecallRequest,
  sizeOf: (report: Report) => number,
): Promise<Report> {
  const runs = await replay(searcher, request);
  const early = findEarlyCandidates(searcher, request);
  const listed = new Map([...(early ?? []), ...mergeHits(listHits(runs))]);
  const memories: SelectedMemory[] = [];
  const lost: StoreError[] = [];
  const quoted = new Set<string>();
  let deeper: Candidates[] | undefined;

  for (const { id, classification, reason, passage } of request.select ?? []) {
    let found = findCandidate(searcher, id, listed) ?? findRelated(searcher, id, listed);
    if (!found) deeper ??= [await searchDeeper(searcher, runs, false), await searchDeeper(searcher, runs, true)];
    for (const candidates of found ? [] : (deeper ?? [])) found ??= findCandidate(searcher, id, candidates);
    found ??= await findRewriter(searcher, id, listed);
    if (!found) {
      lost.push(explainLoss(searcher, id, listed));
      continue;
    }
    const memory = { ...memoryOf(searcher, found.row), matches: found.matches, classification, reason };
    memories.push(narrowToQuotation(memory, passage));
    if (passage?.trim()) quoted.add(memory.id);
  }

  const health = limitProblems(searcher.health, MOST_PROBLEMS);
  const hasFailure = searcher.health.coverage === 'partial' || !!early || runs.some(({ ranked }) => !ranked);
  const report: Report = {
    status: memories.length ? 'found' : hasFailure ? 'failed' : 'empty',
    coverage: hasFailure || request.coverage === 'partial' ? 'partial' : 'complete',
    objective: request.objective,
    searches: runs.map(({ summary }) => summary),
    sources: health.sources,
    errors: [...health.errors, ...lost],
    warnings: early && !searcher.isUnfinished ? [LISTED_EARLY, ...health.warnings] : health.warnings,
    memories: await withRepositoryNotices(memories, searcher),
  };
  return fitReport(report, listSought(runs), quoted, sizeOf);
}

// The searches again, further down. A better hit can also push a pick under the floor, and new turns over its session's cap.
async function searchDeeper(searcher: Searcher, runs: Run[], isUncapped: boolean): Promise<Candidates> {
  const lists: Hit[][] = [];
  for (const { search } of runs) {
    const deep = search && {
      ...search,
      limit: DEEPEST_RANK,
      perSession: isUncapped ? DEEPEST_RANK : search.perSession,
    };
    const hits: Hit[] = [];
    for (const each of deep ? spreadOverRunning(searcher, deep) : [])
      hits.push(...(await rank(searcher, each, 0)).hits);
    lists.push(hits);
  }
  return mergeHits(lists);
}
