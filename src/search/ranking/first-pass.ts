// The first of two passes: plain BM25 over each row's own words. It is the only one that sees every matching row.
import type { Corpus } from '../../index/corpus.ts';
import { IN_LABEL } from '../../index/segment/format.ts';
import type { Sought } from '../../text/snippet.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Concept } from './concepts.ts';
import { rarity, saturated, statisticsOf } from './statistics.ts';
import { type Counts, STEPS, stepsOf, Tally } from './tally.ts';

/** A concept, with how often each row holds it. */
export interface Term extends Counts {
  concept: Concept;
  /** The concept's weight times its rarity. */
  weight: number;
}

export interface FirstPass {
  /** The rows that hold any concept. */
  rows: number[];
  /** By row. */
  score: Float64Array;
  /** By row: the share of the query's weight that it holds, from 0 to 1. Words that are stored nowhere weigh most. */
  share: Float64Array;
  terms: Term[];
  /** The stored words that matched, each with its concept. */
  words: Sought['words'];
}

export function firstPass(corpus: Corpus, concepts: Concept[]): FirstPass {
  const { rowCount, rowDamping } = statisticsOf(corpus);
  const tally = new Tally(corpus.size);
  const terms = concepts.map((concept) => countTerm(concept, tally, rowCount));
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const rows: number[] = [];
  const score = new Float64Array(corpus.size);
  const share = new Float64Array(corpus.size);
  for (const { keys, counts, weight } of terms) {
    for (let at = 0; at < keys.length; at++) {
      const row = keys[at] as number;
      const steps = counts[at] as number;
      if (score[row] === 0) rows.push(row);
      (score[row] as number) += weight * saturated(steps, rowDamping[row] as number);
      (share[row] as number) += (weight / total) * Math.min(1, steps / STEPS);
    }
  }
  return { rows, score, share, terms, words: wordsToShow(terms) };
}

/** Counts a concept in each row. `tally` is empty before and after. */
export function countTerm(concept: Concept, tally: Tally, rowCount: number): Term {
  for (const { found, counts } of concept.lists) {
    const [inContent, inLabel] = [stepsOf(counts), stepsOf(counts * WEIGHTS.label)];
    for (let at = 0; at < found.length; at += 2) {
      tally.add(found[at] as number, (found[at + 1] as number) & IN_LABEL ? inLabel : inContent);
    }
  }
  return { concept, weight: concept.weight * rarity(tally.size, rowCount), ...tally.take() };
}

function wordsToShow(terms: Term[]): Sought['words'] {
  const words = new Map<string, { key: string; weight: number }>();
  for (const { concept, weight } of terms) {
    const shown = { key: concept.words.join(), weight };
    for (const word of concept.words) if (weight > (words.get(word)?.weight ?? 0)) words.set(word, shown);
  }
  return words;
}
