import { IN_LABEL, POSITION_STEP } from './format.ts';
import { IntList } from './int-list.ts';
import type { Vocabulary } from './vocabulary.ts';

/** Keeps a phrase from running on from one field or label line into the next. */
const FIELD_GAP = 8;
const LAST_CODE = 2 ** 28;

/** A group that a reader can pass over has about 64 occurrences. A list with fewer groups is quick to read whole. */
const GROUP_VALUES = 128;
const FEWEST_GROUPS = 16;

/** The most bytes of a varint. */
const VARINT_BYTES = 5;

/** Collects where each term occurs. */
export class PostingsWriter {
  private readonly vocabulary: Vocabulary;
  /** Pairs of term id and code, and where each row's pairs end. */
  private readonly found = new IntList();
  private readonly rowEnds: number[] = [];
  private readonly textShapes = new IntList();

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** Adds the next row's text and keys, and gives the number of words in its content. */
  add(content: string, label: string | undefined, keys: string[]): number {
    const end = this.addText(content, 0);
    let code = end + IN_LABEL;
    for (const line of label?.split('\n') ?? []) code = this.addText(line, code + FIELD_GAP * POSITION_STEP);
    for (const key of new Set(keys)) {
      this.found.push(this.vocabulary.idOf(key));
      this.found.push(0);
    }
    this.rowEnds.push(this.found.size);
    return end / POSITION_STEP;
  }

  private addText(text: string, firstCode: number): number {
    const { found, textShapes } = this;
    this.vocabulary.findShapes(text, textShapes);
    let code = firstCode;
    for (let at = 0; at < textShapes.size; at++) {
      const shape = textShapes.values[at] as number;
      if (shape > 0) code = this.addChunk(shape, code);
      else {
        found.push(~shape);
        found.push(Math.min(code, LAST_CODE));
        code += POSITION_STEP;
      }
    }
    return code;
  }

  private addChunk(offset: number, code: number): number {
    const shapes = this.vocabulary.shapes.values;
    const end = offset + 2 + 2 * (shapes[offset + 1] as number);
    for (let at = offset + 2; at < end; at += 2) {
      this.found.push(shapes[at] as number);
      this.found.push(Math.min(code + (shapes[at + 1] as number), LAST_CODE));
    }
    return code + (shapes[offset] as number) * POSITION_STEP;
  }

  /** Hands over each term's postings, in the order of the terms. They are the first `length` bytes, which the next term's overwrite. */
  finish(take: (term: string, bytes: Uint8Array, length: number) => void): void {
    const { starts, pairs } = this.groupByTerm();
    let bytes = new Uint8Array(0);
    for (const id of this.vocabulary.sortedIds()) {
      const [start, end] = [starts[id] as number, starts[id + 1] as number];
      if (start === end) continue;
      if (bytes.length < (end - start) * VARINT_BYTES * 2) bytes = new Uint8Array((end - start) * VARINT_BYTES * 4);
      take(this.vocabulary.terms[id] as string, bytes, encode(pairs, start, end, bytes));
    }
  }

  // A counting sort. It gives pairs of row and code, and where each term's pairs start.
  private groupByTerm(): { starts: Int32Array; pairs: Int32Array } {
    const { values: found, size } = this.found;
    const starts = new Int32Array(this.vocabulary.terms.length + 1);
    for (let at = 0; at < size; at += 2) (starts[found[at] as number] as number) += 2;
    for (let id = 1; id < starts.length; id++) (starts[id] as number) += starts[id - 1] as number;
    const pairs = new Int32Array(size);
    for (let at = size - 2, row = this.rowEnds.length - 1; at >= 0; at -= 2) {
      while (row > 0 && at < (this.rowEnds[row - 1] as number)) row--;
      const id = found[at] as number;
      const to = (starts[id] as number) - 2;
      starts[id] = to;
      pairs[to] = row;
      pairs[to + 1] = found[at + 1] as number;
    }
    return { starts, pairs };
  }
}

// Writes one term's pairs as `format.ts` describes, and gives the number of bytes.
function encode(pairs: Int32Array, start: number, end: number, bytes: Uint8Array): number {
  if (end - start < GROUP_VALUES * FEWEST_GROUPS) return encodeRows(pairs, start, end, -1, bytes, 0);
  const table = new Int32Array(bytes.buffer, 0, 2 + 2 * Math.ceil((end - start) / GROUP_VALUES));
  table.set([0, table.byteLength]);
  let size = table.byteLength;
  // A group ends with a whole row, so the last groups may be empty.
  for (let group = 2, at = start, lastRow = -1; group < table.length; group += 2) {
    let next = Math.min(at + GROUP_VALUES, end);
    while (next < end && pairs[next] === pairs[next - 2]) next += 2;
    size = encodeRows(pairs, at, next, lastRow, bytes, size);
    lastRow = pairs[next - 2] as number;
    table[group] = lastRow;
    table[group + 1] = size;
    at = next;
  }
  return size;
}

function encodeRows(
  pairs: Int32Array,
  start: number,
  end: number,
  rowBefore: number,
  bytes: Uint8Array,
  offset: number,
): number {
  let size = offset;
  for (let at = start, lastRow = rowBefore; at < end; ) {
    const row = pairs[at] as number;
    let next = at + 2;
    while (next < end && pairs[next] === row) next += 2;
    size = putVarint(bytes, size, row - lastRow);
    if (next === at + 2) size = putVarint(bytes, size, (pairs[at + 1] as number) * 2);
    else
      size = putRepeats(
        bytes,
        putVarint(bytes, size, putRepeats(undefined, 0, pairs, at, next) * 2 + 1),
        pairs,
        at,
        next,
      );
    lastRow = row;
    at = next;
  }
  return size;
}

// The `put` functions give the offset after what they wrote. Without `bytes` they only measure.
function putRepeats(
  bytes: Uint8Array | undefined,
  offset: number,
  pairs: Int32Array,
  start: number,
  end: number,
): number {
  let size = offset;
  for (let at = start + 1, last = 0; at < end; at += 2) {
    size = putVarint(bytes, size, (pairs[at] as number) - last);
    last = pairs[at] as number;
  }
  return size;
}

function putVarint(bytes: Uint8Array | undefined, offset: number, value: number): number {
  let at = offset;
  let rest = value;
  for (; rest > 127; rest >>>= 7, at++) if (bytes) bytes[at] = (rest & 127) | 128;
  if (bytes) bytes[at] = rest;
  return at + 1;
}
