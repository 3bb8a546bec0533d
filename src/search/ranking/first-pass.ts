// The first of two passes: plain BM25 over each row's own words. It is the only one that sees every matching row.
import type { Searcher } from '../searcher.ts';
import { type Counts, countIn, countOccurrences, rarity, type Statistics, saturated } from './bm25.ts';
import type { Concept } from './query.ts';

/** A concept, with how often each row holds it. */
export interface Term {
  concept: Concept;
  counts: Counts;
  /** The concept's weight times its rarity. */
  weight: number;
}

/** Some rows, in no order, and their scores. Any other row scores 0. */
export interface Scores {
  rows: number[];
  scoreOf(row: number): number;
}

export const scoresFrom = (byRow: Map<number, number>): Scores => ({
  rows: [...byRow.keys()],
  scoreOf: (row) => byRow.get(row) ?? 0,
});

export function countTerms({ statistics }: Searcher, concepts: Concept[]): Term[] {
  return concepts.map((concept) => {
    const counts = countOccurrences([{ found: concept.found, counts: 1 }, ...concept.standIns]);
    return { concept, counts, weight: concept.weight * rarity(counts.rows.length, statistics.rowCount) };
  });
}

/** The scores of the rows that hold any of the terms. */
export function firstPass({ corpus, statistics }: Searcher, terms: Term[]): Scores {
  const rows: number[] = [];
  // A Map is too slow and too large for the matches of a common word.
  const scores = new Float64Array(corpus.size);
  for (const term of terms) addTerm(term, statistics, scores, rows);
  return { rows, scoreOf: (row) => scores[row] as number };
}

function addTerm(
  { counts: { rows, counts }, weight }: Term,
  { damping }: Statistics,
  scores: Float64Array,
  matched: number[],
): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    if (scores[row] === 0) matched.push(row);
    (scores[row] as number) += weight * saturated(counts[at] as number, damping(row));
  }
}

/** The share of the query's weight that a row holds, from 0 to 1. Words that are stored nowhere weigh most. */
export function shareOf(terms: Term[], row: number): number {
  let [held, total] = [0, 0];
  for (const { counts, weight } of terms) {
    held += weight * Math.min(1, countIn(counts, row));
    total += weight;
  }
  return total && held / total;
}
