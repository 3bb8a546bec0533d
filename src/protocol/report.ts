import type { StoreError, Warning } from '../contract/memory.ts';
import { ROLES } from '../contract/roles.ts';
import { limitProblems } from '../memory/health.ts';
import { memoryOf } from '../search/memory-of.ts';
import { withRepositoryNotices } from '../search/notices/repository-notices.ts';
import { rank } from '../search/search.ts';
import type { Searcher } from '../search/searcher.ts';
import { spreadOverRunning } from '../search/sessions.ts';
import type { Hit } from '../search/types.ts';
import { isRoutineStem, wordsByStem } from '../text/routine-words.ts';
import { findEarlyCandidates, LISTED_EARLY } from './early-candidates.ts';
import { findLead } from './lead.ts';
import { fitReport, isNote, narrowToQuotation } from './narrowing.ts';
import { type Candidates, explainLoss, findCandidate, findRelated, findRewriter } from './picks.ts';
import { listHits, listSought, mergeHits, type Run, replay } from './replay.ts';
import type { RecallRequest, Report, SelectedMemory } from './types.ts';

/** Stores change between the steps. A pick that has slipped no further than this is still accepted. */
const DEEPEST_RANK = 30;
const MOST_PROBLEMS = 5;
/** A reply with at most this many words of its own subject cannot be read without what it answers. */
const FEW_WORDS = 5;
const ANSWERED_CHARACTERS = 600;

const NOTE_KEPT_WHOLE: Warning = { code: 'passage_ignored', message: 'A note is given whole, without its passage.' };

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
    const lead = findAnswered(searcher, found.row, memory);
    const isLeadPicked = request.select?.some((pick) => pick.id === lead?.id);
    memories.push({ ...narrowToQuotation(memory, passage), ...(lead && !isLeadPicked ? { replies_to: lead } : {}) });
    if (passage?.trim()) quoted.add(memory.id);
  }

  const health = limitProblems(searcher.health, MOST_PROBLEMS);
  const hasFailure = searcher.health.coverage === 'partial' || !!early || runs.some(({ ranked }) => !ranked);
  const warnings = [
    ...(early && !searcher.isUnfinished ? [LISTED_EARLY] : []),
    ...(memories.some((memory) => isNote(memory) && quoted.has(memory.id)) ? [NOTE_KEPT_WHOLE] : []),
    ...health.warnings,
  ];
  const report: Report = {
    status: memories.length ? 'found' : hasFailure ? 'failed' : 'empty',
    coverage: hasFailure || request.coverage === 'partial' ? 'partial' : 'complete',
    objective: request.objective,
    searches: runs.map(({ summary }) => summary),
    sources: health.sources,
    errors: [...health.errors, ...lost],
    warnings,
    memories: await withRepositoryNotices(memories, searcher),
  };
  return fitReport(report, listSought(runs), quoted, sizeOf);
}

// The end of the agent's message to which the person said "yes, do that".
function findAnswered(
  { corpus }: Searcher,
  row: number,
  { kind, content }: SelectedMemory,
): SelectedMemory['replies_to'] {
  if (kind !== 'turn' || !ROLES[corpus.facet(row).role].isPersons) return undefined;
  const ownWords = [...wordsByStem(content).keys()].filter((stem) => !isRoutineStem(stem));
  return ownWords.length <= FEW_WORDS ? findLead(corpus, row, ANSWERED_CHARACTERS) : undefined;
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
