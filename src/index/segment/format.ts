// A segment is one file that never changes:
//
//   stored blocks | postings | dictionary blocks | columns | footer | the footer's length (4 bytes)
//
// Stored blocks are deflated JSON, which zlib checks. Every other part is raw, so that it is quick to read, and has a
// checksum: a column's is in the footer, and the others end in theirs.
import type { Provenance, Traits } from '../row.ts';
import type { ColumnName } from './columns.ts';

export const CHECKSUM_BYTES = 4;

/** Blocks that follow one another in the order of their keys. */
export interface Blocks<Key> {
  firstKeys: Key[];
  /** Where each block starts, and where the last one ends. */
  offsets: number[];
}

export interface Footer {
  count: number;
  /** The characters of text that it holds. */
  weight: number;
  traits: Traits[];
  provenances: Provenance[];
  columns: Record<ColumnName, [offset: number, checksum: number, largest: number]>;
  /** By row number. */
  stored: Blocks<number>;
  /** By term. */
  dictionary: Blocks<string>;
  /** Of all the dictionary's blocks together. */
  dictionaryChecksum: number;
}

/**
 * Sorted terms, and the bytes of their postings. From `offset` come the long postings, each with a checksum, and then
 * all the short ones, which share one.
 */
export type DictionaryBlock = [offset: number, terms: string[], lengths: number[]];

export const LONG_POSTINGS_BYTES = 256;

// A block is a line of numbers and then a term a line, which is smaller and quicker to read than JSON. Only a term that
// a line of UTF-8 could not hold is quoted.
const NEEDS_QUOTES = /["\n\ud800-\udfff]/;
const quoteIfNeeded = (term: string): string => (NEEDS_QUOTES.test(term) ? JSON.stringify(term) : term);

export function formatBlock([offset, terms, lengths]: DictionaryBlock): string {
  const lines = NEEDS_QUOTES.test(terms.join('')) ? terms.map(quoteIfNeeded) : terms;
  return `${JSON.stringify([offset, lengths])}\n${lines.join('\n')}`;
}

export function parseBlock(text: string): DictionaryBlock {
  const terms = text.split('\n');
  const numbers = JSON.parse(terms.shift() as string);
  const unquoted = text.includes('"') ? terms.map((term) => (term.startsWith('"') ? JSON.parse(term) : term)) : terms;
  return [numbers[0], unquoted, numbers[1]];
}

// An occurrence of a term has a code: the word's position times `POSITION_STEP`, plus the flags below.
// A term's postings are varints. Each row that holds the term has the rows since the last one, and then either
//
//   2 × its one code, or
//   2 × the bytes that follow + 1, and the gaps between its codes.
//
// So a reader can pass over a row's occurrences without decoding them.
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
