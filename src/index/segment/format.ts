// A segment is one file that never changes:
//
//   stored blocks | postings blocks | dictionary blocks | columns | footer | the footer's length (4 bytes)
//
// Stored blocks are deflated JSON, one row a line, which zlib checks. Every other part is raw, so that it is quick to
// read, and has a checksum: a column's is in the footer, and the others end in theirs.
import type { Provenance, Traits } from '../row.ts';

export const CHECKSUM_BYTES = 4;

/** Blocks that follow one another in the order of their keys. */
export interface Blocks<Key> {
  firstKeys: Key[];
  /** Where each block starts, and where the last one ends. */
  offsets: number[];
}

/** Sorted terms. Their postings follow one another in one block, which starts at `offset`. */
export interface DictionaryBlock {
  terms: string[];
  /** The bytes of each term's postings. */
  sizes: number[];
  offset: number;
}

// The terms are saved as one text, which is smaller than a list.
export function encodeBlock({ terms, sizes, offset }: DictionaryBlock): Buffer {
  const text = terms.map((term) => term.replace(/[%|]/g, encodeURIComponent)).join('|');
  return Buffer.from(JSON.stringify([text, sizes, offset]));
}

export function decodeBlock(bytes: Buffer): DictionaryBlock {
  const [text, sizes, offset]: [string, number[], number] = JSON.parse(bytes.toString());
  const terms = text.split('|');
  return { terms: text.includes('%') ? terms.map(decodeURIComponent) : terms, sizes, offset };
}

export interface Footer {
  count: number;
  /** The characters of text that it holds. */
  weight: number;
  traits: Traits[];
  provenances: Provenance[];
  /** The columns follow one another from `offset`, in the order of `COLUMN_NAMES`. */
  columns: { offset: number; checksums: number[] };
  /** By row number. */
  stored: Blocks<number>;
  /** By term. */
  dictionary: Blocks<string>;
  /** Of all the dictionary's blocks together. */
  dictionaryChecksum: number;
}

/** Empty columns, each with one value a row. `Table` says what they mean. */
export const createColumns = (rows: number) => ({
  time: new Float64Array(rows),
  idHash: new Float64Array(rows),
  textHash: new Float64Array(rows),
  position: new Uint32Array(rows),
  traits: new Uint32Array(rows),
  provenance: new Uint32Array(rows),
  length: new Uint32Array(rows),
  piece: new Uint32Array(rows),
  step: new Uint32Array(rows),
  cues: new Uint32Array(rows),
});

export type Columns = ReturnType<typeof createColumns>;
export type ColumnName = keyof Columns;
export const COLUMN_NAMES = Object.keys(createColumns(0)) as ColumnName[];

/** The bytes of a column, in place. */
export const viewBytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** The item at a place that is known to exist. A place outside the list is a bug. */
export function itemAt<T>(list: ArrayLike<T>, place: number): T {
  const item = list[place];
  if (item === undefined) throw new RangeError(`A list of ${list.length} has no item ${place}.`);
  return item;
}

/** A segment turned out to be damaged. Its units are read again. */
export class DamagedSegment extends Error {
  readonly segment: string;

  constructor(segment: string) {
    super(`the cache segment ${segment} is damaged`);
    this.segment = segment;
  }
}
