import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import { WEIGHTS } from '../weights.ts';

/** Lowers each turn's score for every better turn of its exchange. They share most of their score, and say much the same. */
export function withVariety(corpus: Corpus, rows: number[], scores: number[]): Map<number, number> {
  const ranked = rows
    .map((row, at) => {
      const score = scores[at] as number;
      return { row, score, worth: score * ROLES[corpus.traits(row).role].weight, place: corpus.order(row) };
    })
    .sort((a, b) => b.worth - a.worth || a.place - b.place);
  const factors = new Map<number, number>();
  const varied = new Map<number, number>();
  for (const { row, score } of ranked) {
    const exchange = corpus.exchangeStart(row);
    const factor = factors.get(exchange) ?? 1;
    if (corpus.traits(row).kind === 'turn') factors.set(exchange, factor * WEIGHTS.sameExchange);
    varied.set(row, score * factor);
  }
  return varied;
}
