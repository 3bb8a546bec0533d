import { KINDS } from '../../contract/memory.ts';
import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import type { Traits } from '../../index/row.ts';
import { type RowTest, ratingOf } from '../filter.ts';
import type { Matches } from '../matches.ts';
import type { Score } from '../types.ts';
import { WEIGHTS } from '../weights.ts';
import type { RowScores } from './row-scores.ts';

/** The margin by which a rule puts one row above another. */
const JUST_ABOVE = 1.001;

/** The rows that pass the filters and the floor, and how they compare. */
export interface Standing {
  rows: Int32Array;
  /** Below 0 if `a` ranks before `b`. It is never 0 for two rows. */
  compare(a: number, b: number): number;
  scoreOf(row: number): Score;
}

/** The final score at each place of the matches' lists. It is 0 for a row that does not pass the filters. */
export interface FinalScores {
  final: Float64Array;
  /** The places of the saved memories that pass. */
  saved: number[];
}

const share = (rating: number | undefined): number => (ratingOf(rating) - 1) / 4;
const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

const ratingFactor = ({ importance, confidence }: Traits): number =>
  1 - WEIGHTS.importance * (1 - share(importance)) - WEIGHTS.confidence * (1 - share(confidence));

export function standingOf(corpus: Corpus, matches: Matches, passes: RowTest): Standing {
  const { scored, phrases } = matches;
  const { final } = computeFinalScores(corpus, matches, passes);
  const unrated = corpus.allTraits.map((traits) => 1 / ratingFactor(traits));
  const text = final.map((score, at) => score * (unrated[corpus.traitsNumber(scored.rows[at] as number)] as number));
  const bestText = text.reduce((best, score) => Math.max(best, score), 0);
  const least = bestText * matches.floor;
  const finalOf = (row: number): number => final[scored.find(row)] ?? 0;
  return {
    rows: scored.rows.filter((row, at) => final[at] !== 0 && ((text[at] as number) >= least || phrases.has(row))),
    compare: (a, b) => finalOf(b) - finalOf(a) || breakTie(corpus, a, b),
    scoreOf: (row) => ({
      final: rounded(finalOf(row) / bestText),
      text: rounded((text[scored.find(row)] ?? 0) / bestText),
      importance: share(corpus.traits(row).importance),
      confidence: share(corpus.traits(row).confidence),
      query_share: rounded(matches.share(row)),
    }),
  };
}

/** Orders two rows of equal score: the newer first, and then in reading order. */
export const breakTie = (corpus: Corpus, a: number, b: number): number =>
  (corpus.time(b) || 0) - (corpus.time(a) || 0) || corpus.order(a) - corpus.order(b);

/** Weighs each match by its role and rating, and applies the rules that put one row above another. */
export function computeFinalScores(corpus: Corpus, matches: Matches, passes: RowTest): FinalScores {
  const scores = weigh(corpus, matches.scored, passes);
  if (matches.phrases.size) liftPhrases(corpus, matches, scores.final);
  if (scores.saved.length) liftSaved(matches, scores);
  return scores;
}

const hasSavedRole = ({ role }: Traits): boolean => role === 'saved';

export function weigh(corpus: Corpus, { rows, scores }: RowScores, passes: RowTest): FinalScores {
  const { allTraits } = corpus;
  const { open, byTraits } = passes.simple ?? {};
  const worth = new Float64Array(
    allTraits.map((each, at) => (byTraits?.[at] === false ? 0 : ratingFactor(each) * ROLES[each.role].weight)),
  );
  const final = new Float64Array(rows.length);
  multiplyScores(rows, scores, corpus, worth, open ?? markPassing(rows, passes, corpus.size), final);
  const isSaved = corpus.markTraits(hasSavedRole);
  return { final, saved: isSaved.includes(1) ? findSaved(rows, corpus, isSaved, final) : [] };
}

// Each pass over the rows is a function of its own, which V8 optimises once and keeps for the next search.
function multiplyScores(
  rows: Int32Array,
  scores: Float64Array,
  corpus: Corpus,
  worth: Float64Array,
  passing: Uint8Array,
  final: Float64Array,
): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    if (passing[row] !== 0) final[at] = (scores[at] as number) * (worth[corpus.traitsNumber(row)] as number);
  }
}

function markPassing(rows: Int32Array, passes: RowTest, rowCount: number): Uint8Array {
  const passing = new Uint8Array(rowCount);
  for (let at = 0; at < rows.length; at++) passing[rows[at] as number] = passes(rows[at] as number) ? 1 : 0;
  return passing;
}

function findSaved(rows: Int32Array, corpus: Corpus, isSaved: Uint8Array, final: Float64Array): number[] {
  const saved: number[] = [];
  for (let at = 0; at < rows.length; at++) {
    if (isSaved[corpus.traitsNumber(rows[at] as number)] !== 0 && final[at] !== 0) saved.push(at);
  }
  return saved;
}

// Within a kind, each row that holds the query as a phrase goes just above the best row that does not.
function liftPhrases(corpus: Corpus, { scored, phrases }: Matches, final: Float64Array): void {
  const { rows } = scored;
  const bestOther = new Float64Array(KINDS.length);
  for (let at = 0; at < rows.length; at++) {
    const kind = corpus.kindNumber(rows[at] as number);
    if ((final[at] as number) > (bestOther[kind] as number) && !phrases.has(rows[at] as number))
      bestOther[kind] = final[at] as number;
  }
  for (const row of phrases) liftOver(final, scored.find(row), bestOther[corpus.kindNumber(row)] as number);
}

// Rows that are lifted over the same mark keep their order among themselves.
function liftOver(final: Float64Array, at: number, mark: number): void {
  const own = final[at] ?? 0;
  if (own > 0) final[at] = Math.max(own, mark * JUST_ABOVE + Math.min(own, mark * 2) * (JUST_ABOVE - 1));
}

// Talk that only repeats a saved memory's words does not outrank it: the best memory that holds as much of the
// query as the best other row goes above that row, and takes the memories that were above it along.
function liftSaved({ scored: { rows }, share }: Matches, { final, saved }: FinalScores): void {
  const others = final.slice();
  for (const at of saved) others[at] = 0;
  let best = { score: 0, share: 0 };
  for (let at = 0; at < others.length; at++) {
    const score = others[at] as number;
    if (score === 0 || score < best.score) continue;
    const held = share(rows[at] as number);
    if (score > best.score || held > best.share) best = { score, share: held };
  }
  const mark = saved
    .filter((at) => share(rows[at] as number) >= best.share / JUST_ABOVE)
    .reduce((most, at) => Math.max(most, final[at] as number), 0);
  if (!mark || mark > best.score) return;
  for (const at of saved) if ((final[at] as number) >= mark) liftOver(final, at, best.score);
}
