// The first of two passes: plain BM25 over each row's own words. It is the only one that sees every matching row.
import type { Columns } from '../../index/segment/columns.ts';
import type { Sought } from '../../text/snippet.ts';
import type { Searcher } from '../searcher.ts';
import type { Concept } from './concepts.ts';
import type { RowScores } from './row-scores.ts';
import { LEAST_DAMPING, rarity, saturated } from './statistics.ts';
import { type Counts, STEPS } from './tally.ts';

/** A concept, with how often each row holds it. */
export interface Term extends Counts {
  concept: Concept;
  /** The concept's weight times its rarity. */
  weight: number;
}

export interface FirstPass {
  /** The rows that hold any concept. */
  scored: RowScores;
  /** The share of the query's weight that a row holds, from 0 to 1. Words that are stored nowhere weigh most. */
  share(row: number): number;
  terms: Term[];
  /** The stored words that matched, each with its concept. */
  words: Sought['words'];
}

/** The scores of a first pass, in lists side by side. */
export interface Sums {
  /** Each row's place in the other lists. It holds only if `rows` names that row there. */
  places: Int32Array;
  rows: Int32Array;
  scores: Float64Array;
  shares: Float64Array;
}

export const createSums = (rowCount: number): Sums => ({
  places: new Int32Array(rowCount),
  rows: new Int32Array(rowCount),
  scores: new Float64Array(rowCount),
  shares: new Float64Array(rowCount),
});

/** Its scores and shares hold until the searcher's next first pass. */
export function firstPass({ corpus, statistics, tally, sums }: Searcher, concepts: Concept[]): FirstPass {
  const terms = concepts.map((concept): Term => {
    const { rows, steps } = tally.count(concept.lists);
    return { concept, weight: concept.weight * rarity(rows.length, statistics.rowCount), rows, steps };
  });
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  let size = 0;
  for (const term of terms)
    size = addTerm(term, term.weight / total, corpus.columns, statistics.dampingByWord, sums, size);
  const rows = sums.rows.subarray(0, size);
  const find = (row: number): number => (rows[sums.places[row] as number] === row ? (sums.places[row] as number) : -1);
  const scored = { rows, scores: sums.scores.subarray(0, size), find };
  return { scored, share: (row) => sums.shares[find(row)] ?? 0, terms, words: wordsToShow(terms) };
}

// Gives the number of rows that have a score now.
function addTerm(
  { rows: holding, steps: counts, weight }: Term,
  share: number,
  { traits, length }: Columns,
  dampingByWord: Float64Array,
  { places, rows, scores, shares }: Sums,
  before: number,
): number {
  let size = before;
  for (let at = 0; at < holding.length; at++) {
    const row = holding[at] as number;
    const steps = counts[at] as number;
    let place = places[row] as number;
    if (place >= size || rows[place] !== row) {
      place = size++;
      places[row] = place;
      rows[place] = row;
      scores[place] = 0;
      shares[place] = 0;
    }
    const damping = LEAST_DAMPING + (dampingByWord[traits[row] as number] as number) * (length[row] as number);
    (scores[place] as number) += weight * saturated(steps, damping);
    (shares[place] as number) += steps < STEPS ? share * (steps / STEPS) : share;
  }
  return size;
}

function wordsToShow(terms: Term[]): Sought['words'] {
  const words = new Map<string, { key: string; weight: number }>();
  for (const { concept, weight } of terms) {
    const shown = { key: concept.words.join(), weight };
    for (const word of concept.words) if (weight > (words.get(word)?.weight ?? 0)) words.set(word, shown);
  }
  return words;
}
