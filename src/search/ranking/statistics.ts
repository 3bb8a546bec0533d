import { KINDS } from '../../contract/memory.ts';
import { type Corpus, VISIBLE } from '../../index/corpus.ts';

export const TURN = KINDS.indexOf('turn');

/** What scoring needs to know of all visible rows. */
export interface Statistics {
  rowCount: number;
  /** Each row's place in `KINDS`. */
  kind: Uint8Array;
  /** By kind: a note is long or short beside other notes, not beside chat. */
  averageLength: number[];
  /** By unit: the words in its turns. */
  sessionLength: Float64Array;
  sessionCount: number;
  averageSessionLength: number;
}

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
  return {
    rowCount: counts.reduce((sum, count) => sum + count),
    kind,
    averageLength: KINDS.map((_, at) => (lengths[at] as number) / (counts[at] as number) || 1),
    sessionLength,
    sessionCount,
    averageSessionLength: (lengths[TURN] as number) / sessionCount || 1,
  };
}
