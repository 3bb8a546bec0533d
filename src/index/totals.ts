import { KINDS, type Kind } from '../contract/memory.ts';
import type { Corpus } from './corpus.ts';

/** Sums over some rows: the rows of each of `KINDS`, the words of each, and the exchanges. A list keeps the manifest small. */
export type Totals = number[];

/** A kind's number is its place in `KINDS`. It is also where `Totals` has the rows of that kind. */
export const numberKind = (kind: Kind): number => KINDS.indexOf(kind);
export const TURN = numberKind('turn');

/** Add a kind's number for the place of its words. */
export const WORDS = KINDS.length;
export const EXCHANGES = 2 * KINDS.length;

export const createTotals = (): Totals => Array.from({ length: EXCHANGES + 1 }, () => 0);

export function sumRows({ columns: { traits, length, step }, kindByTraits }: Corpus, rows: Int32Array): Totals {
  const totals = createTotals();
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const kind = kindByTraits[traits[row] as number] as number;
    (totals[kind] as number)++;
    (totals[WORDS + kind] as number) += length[row] as number;
    if (kind === TURN && step[row] === 0) (totals[EXCHANGES] as number)++;
  }
  return totals;
}

export function countRows(totals: Totals): number {
  let count = 0;
  for (let kind = 0; kind < KINDS.length; kind++) count += totals[kind] as number;
  return count;
}
