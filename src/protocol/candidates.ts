import { limitProblems } from '../memory/health.ts';
import type { Searcher } from '../search/searcher.ts';
import { createSpotFinder } from '../text/snippet.ts';
import { draftCandidate, LONGEST_TITLE, type Sizes } from './draft.ts';
import { noteRound } from './early-candidates.ts';
import { EXCERPTS } from './excerpts.ts';
import { type Budget, fit } from './fit.ts';
import { listHits, listSought, mergeHits, replay } from './rounds.ts';
import type { RecallRequest, RoundData, SearchMatch } from './types.ts';

export const DEFAULT_MAX_BYTES = 16_000;

/** The reply to `explore`, or to `validate`, which lists only what its own search found. */
export async function runRound(
  searcher: Searcher,
  request: RecallRequest,
  step: 'explore' | 'validate',
  budget: Budget,
): Promise<RoundData> {
  const runs = await replay(searcher, step === 'validate' ? request : { explore: request.explore });
  const isListed = (matches: SearchMatch[]): boolean => step === 'explore' || matches.at(-1)?.search === runs.length;
  const findSpots = createSpotFinder(listSought(step === 'validate' ? runs.slice(-1) : runs));
  const listed = mergeHits(listHits(runs));
  noteRound(searcher, request, step, listed);
  const drafts = [...listed]
    .filter(([, matches]) => isListed(matches))
    .map(([row, matches], place) => draftCandidate(searcher, row, place, matches, findSpots));
  const searches = runs.map(({ summary, ranked }) => ({ ...summary, missing_terms: [], ...ranked?.advice }));
  const isPartial = searcher.health.coverage === 'partial' || runs.some(({ ranked }) => !ranked);
  const build = (sizes: Sizes): RoundData => ({
    searches,
    candidates: drafts.map((draft) => draft(sizes)),
    ...limitProblems(searcher.health, sizes.items),
    coverage: isPartial ? 'partial' : 'complete',
  });
  return fit(build, { excerpt: EXCERPTS.longest, title: LONGEST_TITLE, items: 10 }, budget);
}
