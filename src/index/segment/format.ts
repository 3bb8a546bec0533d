// A segment is one file that never changes:
//
//   stored blocks | postings | dictionary blocks | columns | footer | the footer's length (4 bytes)
//
// Stored blocks are deflated JSON, which zlib checks. Every other part is raw, so that it is quick to read, and has a
// checksum: a column's is in the footer, and the others end in theirs.
import type { Provenance, Traits } from '../row.ts';

export const CHECKSUM_BYTES = 4;

/** Blocks that follow one another in the order of their keys. */
export interface Blocks<Key> {
  firstKeys: Key[];
  /** Where each block starts, and where the last one ends. */
  offsets: number[];
}

export type ColumnFacts = [offset: number, checksum: number, largest: number];

export interface Footer {
  count: number;
  /** The characters of text that it holds. */
  weight: number;
  traits: Traits[];
  provenances: Provenance[];
  /** In the order of `COLUMN_NAMES`. */
  columns: ColumnFacts[];
  /** By row number. */
  stored: Blocks<number>;
  /** By term. */
  dictionary: Blocks<string>;
  /** Of all the dictionary's blocks together. */
  dictionaryChecksum: number;
}

// An occurrence of a term has a code: the word's position times `POSITION_STEP`, plus the flags below.
// A term's postings are varints. Each row that holds the term has the rows since the last one, and then either
//
//   2 × its one code, or
//   2 × the bytes that follow + 1, and the gaps between its codes.
//
// So a reader can pass over a row's occurrences without decoding them. The row before the first is -1.
//
// A list of many occurrences opens with a table of 32-bit numbers, by which a reader passes over whole groups of rows:
// a 0, the table's bytes, and then each group's last row and the offset at which it ends.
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
