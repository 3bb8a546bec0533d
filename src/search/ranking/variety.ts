import type { Corpus } from '../../index/corpus.ts';
import { ROLES, WEIGHTS } from '../../tuning/weights.ts';

type Scored = [row: number, score: number];

/** Lowers each turn's score for every better turn of its exchange. They share most of their score, and say much the same. */
export function withVariety(corpus: Corpus, scores: Scored[]): Map<number, number> {
  const worth = ([row, score]: Scored): number => score * ROLES[corpus.facet(row).role].weight;
  const place = ([row]: Scored): number => corpus.order[row] as number;
  const factors = new Map<number, number>();
  const varied = new Map<number, number>();
  for (const [row, score] of scores.toSorted((a, b) => worth(b) - worth(a) || place(a) - place(b))) {
    const factor = factors.get(corpus.exchangeStart(row)) ?? 1;
    if (corpus.facet(row).kind === 'turn') factors.set(corpus.exchangeStart(row), factor * WEIGHTS.sameExchange);
    varied.set(row, score * factor);
  }
  return varied;
}
