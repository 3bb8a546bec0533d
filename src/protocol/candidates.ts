import { condensed } from '../index/health.ts';
import type { Index } from '../index/open.ts';
import { memoryOf } from '../search/memory-of.ts';
import { clip, snippetOf, spotsOf } from '../text/snippet.ts';
import { hitsOf, mergeHits, type Run, replay } from './rounds.ts';
import type { Candidate, RecallRequest, RoundData, SearchMatch } from './types.ts';

export const DEFAULT_MAX_BYTES = 16_000;

/** The excerpts share this many characters, so that few candidates get long ones and many still fit a host's limit. */
const EXCERPTS_TOGETHER = 4500;
const LONGEST_EXCERPT = 500;
const LONGEST_TITLE = 120;

/** The most that a reply may take, and how its size is found: as JSON or as text. */
export interface Budget {
  bytes: number;
  sizeOf(data: RoundData): number;
}

interface Sizes {
  excerpt: number;
  title: number;
  /** The most tags and notices on a candidate, and the most errors and warnings. */
  items: number;
}

/** The reply to `explore`, or to `validate`, which lists only what its own search found. */
export async function runRound(
  index: Index,
  request: RecallRequest,
  step: 'explore' | 'validate',
  budget: Budget,
): Promise<RoundData> {
  const runs = await replay(index, step === 'validate' ? request : { explore: request.explore });
  const isListed = (matches: SearchMatch[]): boolean => step === 'explore' || matches.at(-1)?.search === runs.length;
  const drafts = [...mergeHits(hitsOf(runs))]
    .filter(([, matches]) => isListed(matches))
    .map(([row, matches]) => draftOf(index, row, matches, step === 'validate' ? matches.slice(-1) : matches, runs));
  const searches = runs.map(({ summary, ranked }) => ({ ...summary, missing_terms: [], ...ranked?.advice }));
  const isPartial = index.health.coverage === 'partial' || runs.some(({ ranked }) => !ranked);
  const build = (sizes: Sizes): RoundData => ({
    searches,
    candidates: drafts.map((draft) => draft(sizes)),
    ...condensed(index.health, sizes.items),
    coverage: isPartial ? 'partial' : 'complete',
  });
  const excerpt = Math.min(LONGEST_EXCERPT, Math.floor(EXCERPTS_TOGETHER / drafts.length));
  return fit(build, { excerpt, title: LONGEST_TITLE, items: 10 }, budget);
}

// A candidate at any size. Its excerpt shows what the searches in `shown` matched.
function draftOf(
  index: Index,
  row: number,
  matches: SearchMatch[],
  shown: SearchMatch[],
  runs: Run[],
): (sizes: Sizes) => Candidate {
  const { id, kind, type, title, tags, source, updated_at, notices, project, content } = memoryOf(index, row);
  const sought = shown.flatMap(({ search }) => runs[search - 1]?.ranked?.sought ?? []);
  const spots = sought.flatMap((each) => spotsOf(content, each)).sort((a, b) => a.start - b.start);
  return (sizes) => ({
    id,
    kind,
    type: clip(type, LONGEST_TITLE),
    title: clip(title, sizes.title),
    tags: tags.slice(0, sizes.items).map((tag) => clip(tag, LONGEST_TITLE)),
    source,
    updated_at,
    notices: notices.slice(0, sizes.items),
    ...(project === undefined ? {} : { project }),
    excerpt: snippetOf(content, spots, sizes.excerpt),
    matches,
  });
}

// Shortens excerpts, then titles, then the lists, each no more than it must. No candidate is dropped.
function fit(build: (sizes: Sizes) => RoundData, largest: Sizes, { bytes, sizeOf }: Budget): RoundData {
  const whole = build(largest);
  if (sizeOf(whole) <= bytes) return whole;
  const sizes = { ...largest };
  for (const [name, least] of [
    ['excerpt', 0],
    ['title', 0],
    ['items', 1],
  ] as const) {
    const fits = (size: number): boolean => sizeOf(build({ ...sizes, [name]: size })) <= bytes;
    let low: number = least;
    const canFit = fits(low);
    for (let high = sizes[name]; canFit && low < high; ) {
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
