// Decodes the postings that `format.ts` describes. A short process runs mostly unoptimised, and V8 throws optimised code
// away when it meets a step that had not run before. So varints are read without a call, each loop has no rare branch,
// and nothing follows it in its function.
import type { IntList } from './int-list.ts';

/** One segment's postings of a term, and the number that its first row has among all segments. */
interface Postings {
  bytes: Uint8Array;
  base: number;
}

/** Adds a pair of row and code for each occurrence in the rows that are 1 in `rows`. */
export function decodeOccurrences({ bytes, base }: Postings, rows: Uint8Array, pairs: IntList): void {
  pairs.reserve(bytes.length * 2);
  pairs.size =
    bytes[0] === 0
      ? decodeGroups(bytes, base, rows, pairs.values, pairs.size)
      : decodeRows(bytes, 0, bytes.length, base - 1, rows, pairs.values, pairs.size);
}

function decodeGroups(bytes: Uint8Array, base: number, rows: Uint8Array, pairs: Int32Array, first: number): number {
  const table = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const groupsEnd = (table[1] as number) >> 2;
  const own = rows.subarray(base, base + (table[groupsEnd - 2] as number) + 1);
  let size = first;
  for (let group = 2, wanted = own.indexOf(1); wanted >= 0; group += 2) {
    const last = table[group] as number;
    if (last < wanted) continue;
    const before = group === 2 ? -1 : (table[group - 2] as number);
    size = decodeRows(bytes, table[group - 1] as number, table[group + 1] as number, base + before, rows, pairs, size);
    wanted = own.indexOf(1, last + 1);
  }
  return size;
}

function decodeRows(
  bytes: Uint8Array,
  start: number,
  stop: number,
  rowBefore: number,
  rows: Uint8Array,
  pairs: Int32Array,
  first: number,
): number {
  let size = first;
  for (let at = start, row = rowBefore; at < stop; ) {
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
