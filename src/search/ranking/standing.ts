import { KINDS } from '../../contract/memory.ts';
import type { Corpus } from '../../index/corpus.ts';
import type { Facet } from '../../index/row.ts';
import { ROLES, WEIGHTS } from '../../tuning/weights.ts';
import { type RowTest, ratingOf } from '../filter.ts';
import type { Matches } from '../matches.ts';
import type { Score } from '../types.ts';
import { statisticsOf } from './statistics.ts';

/** The margin by which a rule puts one row above another. */
const JUST_ABOVE = 1.001;

/** The rows that pass the filters and the floor, and how they compare. */
export interface Standing {
  rows: number[];
  /** Below 0 if `a` ranks before `b`. It is never 0 for two rows. */
  compare(a: number, b: number): number;
  scoreOf(row: number): Score;
}

const share = (rating: number | undefined): number => (ratingOf(rating) - 1) / 4;
const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

const ratingFactor = ({ importance, confidence }: Facet): number =>
  1 - WEIGHTS.importance * (1 - share(importance)) - WEIGHTS.confidence * (1 - share(confidence));

export function standingOf(corpus: Corpus, matches: Matches, passes: RowTest): Standing {
  const { kind } = statisticsOf(corpus);
  const { facet, time } = corpus.columns;
  const rating = new Float64Array(corpus.facets.map(ratingFactor));
  const worth = rating.map((factor, at) => factor * ROLES[(corpus.facets[at] as Facet).role].weight);
  const passing = matches.rows.filter(passes);
  const final = scaled(passing, matches.score, facet, worth);
  liftPhrases(passing, final, kind, matches.phrases);
  if (corpus.facets.some(({ role }) => role === 'saved')) liftSaved(corpus, passing, final, matches);

  const text = scaled(
    passing,
    final,
    facet,
    rating.map((factor) => 1 / factor),
  );
  const bestText = greatest(passing, text);
  const recency = (row: number): number => (time[row] as number) || 0;
  return {
    rows: atLeast(passing, text, bestText * matches.floor, matches.phrases),
    compare: (a, b) =>
      (final[b] as number) - (final[a] as number) ||
      recency(b) - recency(a) ||
      (corpus.order[a] as number) - (corpus.order[b] as number),
    scoreOf: (row) => ({
      final: rounded((final[row] as number) / bestText),
      text: rounded((text[row] as number) / bestText),
      importance: share(corpus.facet(row).importance),
      confidence: share(corpus.facet(row).confidence),
      query_share: rounded(matches.share[row] as number),
    }),
  };
}

// Each pass over the rows is a function of its own, which V8 optimises once and keeps for the next search.
function scaled(rows: number[], scores: Float64Array, facet: Uint32Array, factors: Float64Array): Float64Array {
  const products = new Float64Array(scores.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    products[row] = (scores[row] as number) * (factors[facet[row] as number] as number);
  }
  return products;
}

function greatest(rows: number[], scores: Float64Array): number {
  let best = 0;
  for (let at = 0; at < rows.length; at++) best = Math.max(best, scores[rows[at] as number] as number);
  return best;
}

function atLeast(rows: number[], scores: Float64Array, least: number, exempt: Set<number>): number[] {
  const kept: number[] = [];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    if ((scores[row] as number) >= least || exempt.has(row)) kept.push(row);
  }
  return kept;
}

// Within a kind, each row that holds the query as a phrase goes just above the best row that does not.
function liftPhrases(rows: number[], final: Float64Array, kind: Uint8Array, phrases: Set<number>): void {
  if (!phrases.size) return;
  const bestOther = new Float64Array(KINDS.length);
  for (const row of rows) {
    const own = kind[row] as number;
    if (!phrases.has(row)) bestOther[own] = Math.max(bestOther[own] as number, final[row] as number);
  }
  for (const row of phrases) liftOver(final, row, bestOther[kind[row] as number] as number);
}

// Rows that are lifted over the same mark keep their order among themselves.
function liftOver(final: Float64Array, row: number, mark: number): void {
  const own = final[row] as number;
  if (own > 0) final[row] = Math.max(own, mark * JUST_ABOVE + Math.min(own, mark * 2) * (JUST_ABOVE - 1));
}

// Talk that only repeats a saved memory's words does not outrank it: the best memory that holds as much of the
// query as the best other row goes above that row, and takes the memories that were above it along.
function liftSaved(corpus: Corpus, rows: number[], final: Float64Array, { share: covered }: Matches): void {
  let best = { score: 0, covered: 0 };
  const memories: number[] = [];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const score = final[row] as number;
    const isSaved = corpus.facet(row).role === 'saved';
    if (isSaved) memories.push(row);
    if (isSaved || score < best.score) continue;
    if (score > best.score || (covered[row] as number) > best.covered)
      best = { score, covered: covered[row] as number };
  }
  const equals = memories.filter((row) => (covered[row] as number) >= best.covered / JUST_ABOVE);
  const mark = greatest(equals, final);
  if (!mark || mark > best.score) return;
  for (const row of memories) if ((final[row] as number) >= mark) liftOver(final, row, best.score);
}
