// Decodes the postings that `format.ts` describes. A short process runs mostly unoptimised, and V8 throws optimised code
// away when it meets a step that had not run before. So varints are read without a call, each loop has no rare branch,
// and nothing follows it in its function.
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
  pairs.size = decodeRows(bytes, base, rows, pairs.values, pairs.size);
}

function decodeRows(bytes: Uint8Array, base: number, rows: Uint8Array, pairs: Int32Array, first: number): number {
  let size = first;
  for (let at = 0, row = base; at < bytes.length; ) {
    let head = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      head |= (byte & 127) << shift;
    }
    const end = at + (head & 1) * (head >> 1);
    if (rows[row] !== 0) {
      if (end > at) size = decodeRepeats(bytes, at, end, row, pairs, size);
      else {
        pairs[size++] = row;
        pairs[size++] = head >> 1;
      }
    }
    at = end;
  }
  return size;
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
  let at = start;
  for (let countsLeft = 2; countsLeft > 0; ) countsLeft -= 1 - ((bytes[at++] as number) >> 7);
  for (let code = 0; at < end; ) {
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
  tally.size = countRows(bytes, base, rows, steps, tally);
}

function countRows(bytes: Uint8Array, base: number, rows: Uint8Array, steps: StepsByField, tally: Tally): number {
  const { content, label } = steps;
  const { counts, keys } = tally;
  let { size } = tally;
  for (let at = 0, row = base; at < bytes.length; ) {
    let head = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      head |= (byte & 127) << shift;
    }
    let count = (head >> 1) & IN_LABEL ? label : content;
    if (head & 1) {
      const end = at + (head >> 1);
      count = 0;
      for (let field = 0; field < 2; field++) {
        for (let shift = 0, byte = 128; byte > 127; shift += 7) {
          byte = bytes[at++] as number;
          count += ((byte & 127) << shift) * (field ? label : content);
        }
      }
      at = end;
    }
    if (rows[row] === 0) continue;
    if (counts[row] === 0) keys[size++] = row;
    (counts[row] as number) += count;
  }
  return size;
}
