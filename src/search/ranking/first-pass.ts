// The first of two passes: plain BM25 over each row's own words. It is the only one that sees every matching row.
import type { Searcher } from '../searcher.ts';
import { Counts, rarity, saturated } from './bm25.ts';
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
    const counts = new Counts([{ found: concept.found, counts: 1 }, ...concept.standIns]);
    return { concept, counts, weight: concept.weight * rarity(counts.size, statistics.rowCount) };
  });
}

/** The scores of the rows that hold any of the terms. */
export function firstPass({ corpus, statistics }: Searcher, terms: Term[]): Scores {
  const rows: number[] = [];
  // A Map is too slow and too large for the matches of a common word.
  const scores = new Float64Array(corpus.size);
  const scoreOf = (row: number): number => scores[row] as number;
  for (const { counts, weight } of terms) {
    counts.forEach((count, row) => {
      const before = scoreOf(row);
      if (before === 0) rows.push(row);
      scores[row] = before + weight * saturated(count, statistics.damping(row));
    });
  }
  return { rows, scoreOf };
}

/** The share of the query's weight that a row holds, from 0 to 1. Words that are stored nowhere weigh most. */
export function shareOf(terms: Term[], row: number): number {
  let [held, total] = [0, 0];
  for (const { counts, weight } of terms) {
    held += weight * Math.min(1, counts.get(row));
    total += weight;
  }
  return total && held / total;
}
