import { KINDS, type Kind } from '../contract/memory.ts';
import { itemAt } from './segment/format.ts';

/** Sums over some rows: the rows of each of `KINDS`, the words of each, and the exchanges. A list keeps the manifest small. */
export type Totals = number[];

/** A kind's number is its place in `KINDS`. It is also where `Totals` has the rows of that kind. */
export const numberKind = (kind: Kind): number => KINDS.indexOf(kind);
export const TURN = numberKind('turn');

/** Add a kind's number for the place of its words. */
export const WORDS = KINDS.length;
export const EXCHANGES = 2 * KINDS.length;

export const createTotals = (): Totals => Array.from({ length: EXCHANGES + 1 }, () => 0);

export function addRow(totals: Totals, kind: number, words: number, opensExchange: boolean): void {
  totals[kind] = itemAt(totals, kind) + 1;
  totals[WORDS + kind] = itemAt(totals, WORDS + kind) + words;
  if (kind === TURN && opensExchange) totals[EXCHANGES] = itemAt(totals, EXCHANGES) + 1;
}

export const countRows = (totals: Totals): number => totals.slice(0, WORDS).reduce((sum, rows) => sum + rows, 0);
