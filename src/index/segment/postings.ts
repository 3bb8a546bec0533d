// A term's postings say where it occurs. Each occurrence is two varints: the rows since the occurrence before it, and a
// code, which is the word's position times `POSITION_STEP` plus the flags below.
export const JOINED = 1;
export const IN_LABEL = 2;
export const POSITION_STEP = 4;

/** Postings in memory: pairs of row and code, sorted. Small integers, because a short process runs mostly unoptimised. */
export type Occurrences = Int32Array;

/** One segment's postings of a term, and the number that its first row has among all segments. */
export interface Postings {
  bytes: Uint8Array;
  base: number;
}

/** Collects one term's postings as they are written to a segment. */
export class PostingsBuffer {
  private bytes = new Uint8Array(16);
  private size = 0;
  private lastRow = 0;

  get isEmpty(): boolean {
    return this.size === 0;
  }

  /** Occurrences must come in order. */
  add(row: number, code: number): void {
    this.addVarint(row - this.lastRow);
    this.addVarint(code);
    this.lastRow = row;
  }

  /** Gives what was added, and starts anew. The next `add` overwrites those bytes. */
  take(): Uint8Array {
    const taken = this.bytes.subarray(0, this.size);
    this.size = 0;
    this.lastRow = 0;
    return taken;
  }

  private addVarint(value: number): void {
    if (this.size + LONGEST_VARINT > this.bytes.length) {
      const larger = new Uint8Array(this.bytes.length * 2);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes[this.size++] = (rest & 127) | 128;
    this.bytes[this.size++] = rest;
  }
}

const LONGEST_VARINT = 5;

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
  for (let at = 0, row = base; at < bytes.length; ) {
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    let code = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      code |= (byte & 127) << shift;
    }
    if (rows[row] === 0) continue;
    pairs[size++] = row;
    pairs[size++] = code;
  }
  return size;
}
