import { KINDS } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import { STEPS } from './tally.ts';

export const TURN = KINDS.indexOf('turn');

/** What scoring needs to know of all visible rows. */
export interface Statistics {
  rowCount: number;
  /** Each row's place in `KINDS`. */
  kind: Uint8Array;
  sessionCount: number;
  /** BM25's damping by row, for a row's window, and by unit. A note is long or short beside other notes, not chat. */
  rowDamping: Float64Array;
  windowDamping: Float64Array;
  sessionDamping: Float64Array;
}

// BM25 gives a count the weight `count * (k1 + 1) / (count + damping)`. This is the damping, in tally steps, for a
// text of some length relative to the average.
const dampingOf = (relativeLength: number): number =>
  STEPS * WEIGHTS.saturation * (1 - WEIGHTS.lengthCost + WEIGHTS.lengthCost * relativeLength);

const measured = new WeakMap<Corpus, Statistics>();

export function statisticsOf(corpus: Corpus): Statistics {
  const statistics = measured.get(corpus) ?? measure(corpus);
  measured.set(corpus, statistics);
  return statistics;
}

function measure({ size, facets, columns, visibility, unitIndex, units }: Corpus): Statistics {
  const kindOfFacet = Uint8Array.from(facets, (facet) => KINDS.indexOf(facet.kind));
  const kind = new Uint8Array(size);
  const counts = new Float64Array(KINDS.length);
  const lengths = new Float64Array(KINDS.length);
  const sessionLength = new Float64Array(units.length);
  for (let row = 0; row < size; row++) {
    const own = kindOfFacet[columns.facet[row] as number] as number;
    kind[row] = own;
    if (visibility[row] !== VISIBLE) continue;
    const length = columns.length[row] as number;
    (counts[own] as number)++;
    (lengths[own] as number) += length;
    if (own === TURN) (sessionLength[unitIndex[row] as number] as number) += length;
  }
  const sessionCount = sessionLength.filter((length) => length > 0).length;
  const averages = lengths.map((sum, at) => sum / (counts[at] as number) || 1);
  const averageSession = (lengths[TURN] as number) / sessionCount || 1;
  const fixed = dampingOf(0);
  const byWord = averages.map((average) => dampingOf(1 / average) - fixed);
  const rowDamping = new Float64Array(size);
  for (let row = 0; row < size; row++)
    rowDamping[row] = fixed + (byWord[kind[row] as number] as number) * (columns.length[row] as number);
  return {
    rowCount: counts.reduce((sum, count) => sum + count),
    kind,
    sessionCount,
    rowDamping,
    windowDamping: new Float64Array(size).fill(dampingOf(1)),
    sessionDamping: sessionLength.map((length) => dampingOf(length / averageSession)),
  };
}
