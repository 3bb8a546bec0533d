// The order and the contents of a list that no query ranks.
import type { Corpus } from '../index/corpus.ts';
import { storeOf } from './twins.ts';

/** Undated rows come last, and rows of one moment in reading order. */
export function newestFirst(corpus: Corpus): (a: number, b: number) => number {
  const timeOf = (row: number): number => (Number.isNaN(corpus.time(row)) ? -Number.MAX_VALUE : corpus.time(row));
  return (a, b) => timeOf(b) - timeOf(a) || corpus.order(a) - corpus.order(b);
}

/** The rows, without those whose text an earlier store has too. */
export function withoutTwins(corpus: Corpus, rows: number[]): number[] {
  const firstStores = new Map<number, string>();
  const inOrder = rows.toSorted((a, b) => corpus.order(a) - corpus.order(b));
  return inOrder.filter((row) => {
    const store = storeOf(corpus, row);
    const key = corpus.textHash(row) * (corpus.facet(row).kind === 'turn' ? -1 : 1);
    if (!firstStores.has(key)) firstStores.set(key, store);
    return firstStores.get(key) === store;
  });
}
