import { KINDS } from '../../contract/memory.ts';
import type { Corpus } from '../../index/corpus.ts';
import { countRows, createTotals, EXCHANGES, TURN, WORDS } from '../../index/totals.ts';
import { WEIGHTS } from '../weights.ts';
import { STEPS } from './tally.ts';

/** What scoring needs to know of all visible rows. Lengths are in words. */
export interface Statistics {
  rowCount: number;
  sessionCount: number;
  averageTurn: number;
  averageExchange: number;
  averageSession: number;
  /** By unit. */
  sessionLength: Int32Array;
  /** By traits: what each word adds to a row's damping. A note is long or short beside other notes, and not beside chat. */
  dampingByWord: Float64Array;
}

/** BM25's weight for a word that `holding` of `all` texts have. */
export const rarity = (holding: number, all: number): number =>
  Math.log(1 + (Math.max(0, all - holding) + 0.5) / (holding + 0.5));

/** What BM25 makes of a count: repeats add less and less, and sooner so in a long text. Both are in tally steps. */
export const saturated = (steps: number, damping: number): number =>
  (steps * (WEIGHTS.saturation + 1)) / (steps + damping);

/** BM25's damping for a text of some length relative to the average. */
export const dampingOf = (relativeLength: number, lengthCost: number): number =>
  STEPS * WEIGHTS.saturation * (1 - lengthCost + lengthCost * relativeLength);

/** The damping of a row with no words. */
export const LEAST_DAMPING = dampingOf(0, WEIGHTS.lengthCost);

/** Adds up what the cache keeps for each unit. */
export function gatherStatistics(corpus: Corpus): Statistics {
  const all = createTotals();
  const sessionLength = new Int32Array(corpus.units.length);
  let sessionCount = 0;
  corpus.units.forEach((unit, at) => {
    const totals = corpus.sumVisible(unit);
    for (let each = 0; each < all.length; each++) (all[each] as number) += totals[each] as number;
    sessionLength[at] = totals[WORDS + TURN] as number;
    if (sessionLength[at]) sessionCount++;
  });
  const averages = KINDS.map((_, kind) => (all[WORDS + kind] as number) / (all[kind] as number) || 1);
  const byKind = averages.map((average) => dampingOf(1 / average, WEIGHTS.lengthCost) - LEAST_DAMPING);
  const turnWords = all[WORDS + TURN] as number;
  return {
    rowCount: countRows(all),
    sessionCount,
    averageTurn: averages[TURN] as number,
    averageExchange: turnWords / Math.max(1, all[EXCHANGES] as number) || 1,
    averageSession: turnWords / sessionCount || 1,
    sessionLength,
    dampingByWord: new Float64Array(corpus.kindByTraits).map((kind) => byKind[kind] as number),
  };
}
