import { KINDS } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import { STEPS } from './tally.ts';

export const TURN = KINDS.indexOf('turn');

/** What scoring needs to know of all visible rows. Lengths are in words. */
export interface Statistics {
  rowCount: number;
  sessionCount: number;
  averageTurn: number;
  averageExchange: number;
  /** Each row's place in `KINDS`. */
  kind: Uint8Array;
  isTurn: Uint8Array;
  /** BM25's damping by row and by unit. A note is long or short beside other notes, and not beside chat. */
  rowDamping: Float64Array;
  sessionDamping: Float64Array;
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

export const measured = new WeakMap<Corpus, Statistics>();

export function statisticsOf(corpus: Corpus): Statistics {
  let statistics = measured.get(corpus);
  if (!statistics) {
    statistics = measure(corpus);
    measured.set(corpus, statistics);
  }
  return statistics;
}

function measure({ size, facets, columns, visibility, unitIndex, units }: Corpus): Statistics {
  const kindOfFacet = Uint8Array.from(facets, (facet) => KINDS.indexOf(facet.kind));
  const kind = new Uint8Array(size);
  const isTurn = new Uint8Array(size);
  const counts = new Float64Array(KINDS.length);
  const lengths = new Float64Array(KINDS.length);
  const sessionLength = new Float64Array(units.length);
  let exchangeCount = 0;
  for (let row = 0; row < size; row++) {
    const own = kindOfFacet[columns.facet[row] as number] as number;
    kind[row] = own;
    isTurn[row] = Number(own === TURN);
    if (visibility[row] !== VISIBLE) continue;
    const length = columns.length[row] as number;
    (counts[own] as number)++;
    (lengths[own] as number) += length;
    if (own !== TURN) continue;
    (sessionLength[unitIndex[row] as number] as number) += length;
    if (columns.step[row] === 0) exchangeCount++;
  }
  const sessionCount = sessionLength.filter((length) => length > 0).length;
  const averages = lengths.map((sum, at) => sum / (counts[at] as number) || 1);
  const averageSession = (lengths[TURN] as number) / sessionCount || 1;
  const fixed = dampingOf(0, WEIGHTS.lengthCost);
  const byWord = averages.map((average) => dampingOf(1 / average, WEIGHTS.lengthCost) - fixed);
  const rowDamping = new Float64Array(size);
  for (let row = 0; row < size; row++) {
    rowDamping[row] = fixed + (byWord[kind[row] as number] as number) * (columns.length[row] as number);
  }
  return {
    rowCount: counts.reduce((sum, count) => sum + count),
    sessionCount,
    averageTurn: averages[TURN] as number,
    averageExchange: (lengths[TURN] as number) / Math.max(1, exchangeCount) || 1,
    kind,
    isTurn,
    rowDamping,
    sessionDamping: sessionLength.map((length) => dampingOf(length / averageSession, WEIGHTS.wideLengthCost)),
  };
}
