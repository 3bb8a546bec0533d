// The first of two passes: plain BM25 over each row's own words. It is the only one that sees every matching row.
import type { Corpus } from '../../index/corpus.ts';
import { IN_LABEL, type Occurrences } from '../../index/segment/format.ts';
import type { StepsByField } from '../../index/segment/postings-reader.ts';
import { type Counts, STEPS, type Tally, toSteps } from '../../index/tally.ts';
import type { Sought } from '../../text/snippet.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Searcher } from '../searcher.ts';
import type { Concept } from './concepts.ts';
import { RowScores } from './row-scores.ts';
import { LEAST_DAMPING, rarity, saturated } from './statistics.ts';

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

export function firstPass({ corpus, statistics, tally }: Searcher, concepts: Concept[]): FirstPass {
  const terms = concepts.map((concept): Term => {
    countConcept(concept, tally);
    return { concept, weight: concept.weight * rarity(tally.size, statistics.rowCount), ...tally.take() };
  });
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const scored = new RowScores(corpus.size);
  const shares = new Float64Array(terms.reduce((sum, { keys }) => sum + keys.length, 0));
  for (const term of terms) addTerm(term, term.weight / total, corpus, statistics.dampingByWord, scored, shares);
  return { scored, share: (row) => shares[scored.find(row)] ?? 0, terms, words: wordsToShow(terms) };
}

function addTerm(
  { keys, counts, weight }: Term,
  share: number,
  { columns: { traits, length } }: Corpus,
  dampingByWord: Float64Array,
  scored: RowScores,
  shares: Float64Array,
): void {
  const { scores } = scored;
  for (let at = 0; at < keys.length; at++) {
    const row = keys[at] as number;
    const steps = counts[at] as number;
    const place = scored.add(row);
    const damping = LEAST_DAMPING + (dampingByWord[traits[row] as number] as number) * (length[row] as number);
    (scores[place] as number) += weight * saturated(steps, damping);
    (shares[place] as number) += steps < STEPS ? share * (steps / STEPS) : share;
  }
}

/** The steps for an occurrence that counts this much in the content. */
export const weighFields = (counts: number): StepsByField => ({
  content: toSteps(counts),
  label: toSteps(counts * WEIGHTS.label),
});

/** Adds a concept's occurrences to a tally by row. */
export function countConcept({ lists }: Concept, tally: Tally): void {
  for (const { found, counts } of lists) countList(found, weighFields(counts), tally);
}

function countList(found: Occurrences, { content, label }: StepsByField, tally: Tally): void {
  for (let at = 0; at < found.length; at += 2) {
    tally.add(found[at] as number, (found[at + 1] as number) & IN_LABEL ? label : content);
  }
}

function wordsToShow(terms: Term[]): Sought['words'] {
  const words = new Map<string, { key: string; weight: number }>();
  for (const { concept, weight } of terms) {
    const shown = { key: concept.words.join(), weight };
    for (const word of concept.words) if (weight > (words.get(word)?.weight ?? 0)) words.set(word, shown);
  }
  return words;
}
