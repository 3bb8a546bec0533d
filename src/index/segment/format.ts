// A segment is one file that never changes:
//
//   stored blocks | postings | dictionary blocks | columns | footer | the footer's length (4 bytes)
//
// Blocks and the footer are deflated JSON, which zlib checks. Postings and columns are raw, each with a checksum.
import type { Facet } from '../row.ts';

export type Extent = [offset: number, length: number];

export interface Footer {
  count: number;
  /** The characters of text that it holds. */
  weight: number;
  facets: Facet[];
  columns: [...Extent, checksum: number];
  /** Each block with the number of its first row. */
  stored: [firstRow: number, ...Extent][];
  /** Each block with its first term. */
  dictionary: [firstTerm: string, ...Extent][];
}

/** Sorted terms. Their postings follow one another from `offset`. */
export interface DictionaryBlock {
  offset: number;
  terms: string[];
  lengths: number[];
  checksums: number[];
}

/** One value a row. */
export interface Columns {
  time: Float64Array;
  idHash: Float64Array;
  textHash: Float64Array;
  position: Uint32Array;
  facet: Uint32Array;
  /** The words of its content. */
  length: Uint32Array;
  piece: Uint32Array;
  step: Uint32Array;
  /** The bits of `text/cues.ts`. */
  cues: Uint8Array;
}

export const COLUMN_NAMES = [
  'time',
  'idHash',
  'textHash',
  'position',
  'facet',
  'length',
  'piece',
  'step',
  'cues',
] as const;
export const COLUMN_BYTES = 3 * 8 + 5 * 4 + 1;

/** The columns of `count` rows, as views of one buffer. */
export function columnsIn(buffer: ArrayBufferLike, count: number): Columns {
  const wide = (at: number): Float64Array => new Float64Array(buffer, at * 8 * count, count);
  const narrow = (at: number): Uint32Array => new Uint32Array(buffer, (24 + at * 4) * count, count);
  return {
    time: wide(0),
    idHash: wide(1),
    textHash: wide(2),
    position: narrow(0),
    facet: narrow(1),
    length: narrow(2),
    piece: narrow(3),
    step: narrow(4),
    cues: new Uint8Array(buffer, 44 * count, count),
  };
}

// A term's postings are two varints for each occurrence: the rows since the last one, and a code.
// The code is the word's position times `POSITION_STEP`, plus these flags.
export const JOINED = 1;
export const IN_LABEL = 2;
export const POSITION_STEP = 4;

/** Postings in memory: pairs of row and code, sorted. Small integers, because a short process runs mostly unoptimised. */
export type Occurrences = Int32Array;

/** A segment turned out to be damaged. Its units are read again. */
export class DamagedSegment extends Error {
  readonly segment: string;

  constructor(segment: string) {
    super(`the cache segment ${segment} is damaged`);
    this.segment = segment;
  }
}
