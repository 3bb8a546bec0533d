// Decodes the postings that `format.ts` describes. The varints that every row has are read without a call, because
// a short process runs mostly unoptimised.
import type { Tally } from '../tally.ts';
import { IN_LABEL } from './format.ts';
import type { IntList } from './int-list.ts';

/** One segment's postings of a term, and the number that its first row has among all segments. */
export interface Postings {
  bytes: Uint8Array;
  base: number;
}

/** The steps that one occurrence counts for. */
export interface StepsByField {
  content: number;
  label: number;
}

/** Adds a pair of row and code for each occurrence in the rows that are not 0 in `rows`. */
export function decodeOccurrences({ bytes, base }: Postings, rows: Uint8Array, pairs: IntList): void {
  pairs.reserve(bytes.length * 2);
  const { values } = pairs;
  let { size } = pairs;
  for (let at = 0, row = base; at < bytes.length; ) {
    let byte = bytes[at++] as number;
    row += byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    byte = bytes[at++] as number;
    let head = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      head |= (byte & 127) << shift;
    }
    if (head & 1) {
      if (rows[row] !== 0) size = decodeRepeats(bytes, at, at + (head >> 1), row, values, size);
      at += head >> 1;
    } else if (rows[row] !== 0) {
      values[size++] = row;
      values[size++] = head >> 1;
    }
  }
  pairs.size = size;
}

function decodeRepeats(
  bytes: Uint8Array,
  start: number,
  end: number,
  row: number,
  pairs: Int32Array,
  first: number,
): number {
  let size = first;
  for (let at = skipVarint(bytes, skipVarint(bytes, start)), code = 0; at < end; ) {
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      code += (byte & 127) << shift;
    }
    pairs[size++] = row;
    pairs[size++] = code;
  }
  return size;
}

/** Counts the occurrences in each row that is not 0 in `rows`. */
export function countOccurrences({ bytes, base }: Postings, rows: Uint8Array, steps: StepsByField, tally: Tally): void {
  const { content, label } = steps;
  for (let at = 0, row = base; at < bytes.length; ) {
    let byte = bytes[at++] as number;
    row += byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    byte = bytes[at++] as number;
    let head = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      head |= (byte & 127) << shift;
    }
    let count = (head >> 1) & IN_LABEL ? label : content;
    if (head & 1) {
      count = readVarint(bytes, at) * content + readVarint(bytes, skipVarint(bytes, at)) * label;
      at += head >> 1;
    }
    if (rows[row] !== 0) tally.add(row, count);
  }
}

function readVarint(bytes: Uint8Array, at: number): number {
  const byte = bytes[at] as number;
  return byte > 127 ? (byte & 127) | (readVarint(bytes, at + 1) << 7) : byte;
}

const skipVarint = (bytes: Uint8Array, at: number): number =>
  (bytes[at] as number) > 127 ? skipVarint(bytes, at + 1) : at + 1;
