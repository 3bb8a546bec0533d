// Decodes the postings that `format.ts` describes. A short process runs mostly unoptimised, and V8 throws optimised code
// away when it meets a step that had not run before. So varints are read without a call, each loop has no rare branch,
// and nothing follows it in its function.
import type { IntList } from './int-list.ts';

/** One segment's postings of a term, and the number that its first row has among all segments. */
export interface Postings {
  bytes: Uint8Array;
  base: number;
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
  for (let at = start, code = 0; at < end; ) {
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      code += (byte & 127) << shift;
    }
    pairs[size++] = row;
    pairs[size++] = code;
  }
  return size;
}
