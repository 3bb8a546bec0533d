import { limitProblems } from '../index/health.ts';
import type { Searcher } from '../search/searcher.ts';
import { createSpotFinder } from '../text/snippet.ts';
import { EXCERPTS } from '../tuning/weights.ts';
import { draftCandidate, LONGEST_TITLE, type Sizes } from './draft.ts';
import { noteRound } from './early-candidates.ts';
import { listHits, listSought, mergeHits, replay } from './rounds.ts';
import type { RecallRequest, RoundData, SearchMatch } from './types.ts';

export const DEFAULT_MAX_BYTES = 16_000;

/** The most that a reply may take, and how its size is found: as JSON or as text. */
export interface Budget {
  bytes: number;
  sizeOf(data: RoundData): number;
}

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

// Shortens excerpts, then titles, then the lists, each no more than it must. No candidate is dropped.
function fit(build: (sizes: Sizes) => RoundData, largest: Sizes, { bytes, sizeOf }: Budget): RoundData {
  const whole = build(largest);
  if (sizeOf(whole) <= bytes) return whole;
  const sizes = { ...largest };
  // Each try cuts every excerpt anew, so their size is found only to within a word or two.
  for (const [name, least, slack] of [
    ['excerpt', 0, 10],
    ['title', 0, 0],
    ['items', 1, 0],
  ] as const) {
    const fits = (size: number): boolean => sizeOf(build({ ...sizes, [name]: size })) <= bytes;
    let low: number = least;
    const canFit = fits(low);
    for (let high = sizes[name]; canFit && low + slack < high; ) {
      const middle = Math.ceil((low + high) / 2);
      if (fits(middle)) low = middle;
      else high = middle - 1;
    }
    sizes[name] = low;
    if (canFit) return build(sizes);
  }
  const smallest = build(sizes);
  const message = `The bare list of candidates takes more than ${bytes} bytes. Raise --max-bytes, or lower the limits.`;
  return { ...smallest, warnings: [...smallest.warnings, { code: 'over_budget', message }] };
}
