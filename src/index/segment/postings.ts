// A term's postings say where it occurs. An occurrence has a code: the word's position times `POSITION_STEP`, plus the
// flags below. It is written as two varints: the rows since the occurrence before it, and its code. Within one row, the
// second is the gap between the two codes.
//
// The loops here run for every word of every text, so they index typed arrays and cast what they read.
export const JOINED = 1;
export const IN_LABEL = 2;
export const POSITION_STEP = 4;

/** Postings in memory: pairs of row and code, sorted. Small integers, because a short process runs mostly unoptimised. */
export type Occurrences = Int32Array;

/** One segment's postings of a term, and the number that its first row has among all segments. */
interface Postings {
  bytes: Uint8Array;
  base: number;
}

const LONGEST_VARINT = 5;

/** Collects the occurrences of a segment as they come, in flat arrays. A list for each term made indexing twice as slow. */
export class PostingsWriter {
  /** Pairs of term number and code. */
  private found = new Int32Array(1024);
  private size = 0;
  /** Where each row's pairs end. */
  private readonly rowEnds: number[] = [];

  add(term: number, code: number): void {
    if (this.size === this.found.length) {
      const larger = new Int32Array(this.size * 2);
      larger.set(this.found);
      this.found = larger;
    }
    this.found[this.size++] = term;
    this.found[this.size++] = code;
  }

  endRow(): void {
    this.rowEnds.push(this.size);
  }

  /** Gives a function from a term's number to its postings, which are empty if it does not occur. */
  finish(termCount: number): (term: number) => Uint8Array {
    const { found, size } = this;
    // A counting sort. Each term's pairs are filled in from their end, which leaves `starts` at their start.
    const starts = new Int32Array(termCount + 1);
    for (let at = 0; at < size; at += 2) (starts[found[at] as number] as number) += 2;
    for (let term = 1; term <= termCount; term++) (starts[term] as number) += starts[term - 1] as number;
    const pairs = new Int32Array(size);
    for (let at = size - 2, row = this.rowEnds.length - 1; at >= 0; at -= 2) {
      while (row > 0 && at < (this.rowEnds[row - 1] as number)) row--;
      const term = found[at] as number;
      const to = (starts[term] as number) - 2;
      starts[term] = to;
      pairs[to] = row;
      pairs[to + 1] = found[at + 1] as number;
    }
    return (term) => encode(pairs.subarray(starts[term], starts[term + 1]));
  }
}

function encode(pairs: Occurrences): Uint8Array {
  const bytes = Buffer.allocUnsafe(pairs.length * LONGEST_VARINT);
  let size = 0;
  for (let at = 0, lastRow = 0, lastCode = 0; at < pairs.length; at += 2) {
    const row = pairs[at] as number;
    const code = pairs[at + 1] as number;
    size = putVarint(bytes, size, row - lastRow);
    size = putVarint(bytes, size, row === lastRow ? code - lastCode : code);
    lastRow = row;
    lastCode = code;
  }
  return bytes.subarray(0, size);
}

// Gives the offset after what it wrote.
function putVarint(bytes: Uint8Array, offset: number, value: number): number {
  let at = offset;
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes[at++] = (rest & 127) | 128;
  bytes[at] = rest;
  return at + 1;
}

/** The occurrences that lie in the rows that are 1 in `rows`. */
export function decodeOccurrences(lists: Postings[], rows: Uint8Array): Occurrences {
  // Each number takes a byte at least.
  const pairs = new Int32Array(lists.reduce((sum, { bytes }) => sum + bytes.length, 0));
  let size = 0;
  for (const { bytes, base } of lists) size = decodeInto(pairs, size, bytes, base, rows);
  return pairs.slice(0, size);
}

// Gives the size of `pairs` afterwards. A search spends much of its time here, so varints are read without a call.
function decodeInto(pairs: Int32Array, filled: number, bytes: Uint8Array, base: number, rows: Uint8Array): number {
  let size = filled;
  for (let at = 0, row = base, code = 0; at < bytes.length; ) {
    if (bytes[at] !== 0) code = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      code += (byte & 127) << shift;
    }
    if (rows[row] === 0) continue;
    pairs[size++] = row;
    pairs[size++] = code;
  }
  return size;
}
