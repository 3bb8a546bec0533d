import { IN_LABEL, type Occurrences, POSITION_STEP } from './format.ts';
import { IntList } from './int-list.ts';
import type { Vocabulary } from './vocabulary.ts';

/** Keeps a phrase from running on from one field or label line into the next. */
const FIELD_GAP = 8;
const LAST_CODE = 2 ** 28;

/** The terms of a segment in order, and their postings one after the other. */
export interface Postings {
  terms: string[];
  lengths: number[];
  bytes: Uint8Array;
}

/** Collects where each term occurs. */
export class PostingsWriter {
  private readonly vocabulary: Vocabulary;
  /** Pairs of term id and code, and where each row's pairs end. */
  private readonly found = new IntList();
  private readonly rowEnds: number[] = [];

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
    let code = firstCode;
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let low = 0x1b873593;
      let high = 0x2c1b3c6d;
      for (; at < text.length; at++) {
        const unit = text.charCodeAt(at);
        if (unit <= 32) break;
        low = Math.imul(low ^ unit, 0x01000193);
        high = Math.imul((high ^ (high >>> 13)) + unit, 0x5bd1e995);
      }
      if (at > start) code = this.addChunk(this.vocabulary.shapeOf(text, start, at, low, high), code);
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

  finish(): Postings {
    const { terms } = this.vocabulary;
    const cursors = new Int32Array(terms.length);
    this.encode(cursors);
    const ids = this.vocabulary.sortedIds().filter((id) => cursors[id]);
    const lengths = ids.map((id) => cursors[id] as number);
    let total = 0;
    ids.forEach((id, at) => {
      cursors[id] = total;
      total += lengths[at] as number;
    });
    const bytes = new Uint8Array(total);
    this.encode(cursors, bytes);
    return { terms: ids.map((id) => terms[id] as string), lengths, bytes };
  }

  // Moves each term's cursor over its postings. Without `bytes` it only measures them.
  private encode(cursors: Int32Array, bytes?: Uint8Array): void {
    const found = this.found.values;
    const lastRow = new Int32Array(cursors.length);
    for (let at = 0, row = 0; at < this.found.size; at += 2) {
      while (at >= (this.rowEnds[row] as number)) row++;
      const id = found[at] as number;
      const middle = putVarint(bytes, cursors[id] as number, row - (lastRow[id] as number));
      cursors[id] = putVarint(bytes, middle, found[at + 1] as number);
      lastRow[id] = row;
    }
  }
}

function putVarint(bytes: Uint8Array | undefined, offset: number, value: number): number {
  let at = offset;
  let rest = value;
  for (; rest > 127; rest >>>= 7, at++) if (bytes) bytes[at] = (rest & 127) | 128;
  if (bytes) bytes[at] = rest;
  return at + 1;
}

/** One segment's postings of a term, and the number that its first row has among all segments. */
export interface EncodedPostings {
  bytes: Uint8Array;
  base: number;
}

/** The occurrences in a term's postings. Rows that are 0 in `open` are left out. */
export function decodePostings(parts: EncodedPostings[], open: Uint8Array): Occurrences {
  const occurrences = new Int32Array(parts.reduce((sum, { bytes }) => sum + bytes.length, 0));
  return occurrences.subarray(
    0,
    parts.reduce((size, part) => decodeInto(occurrences, size, part, open), 0),
  );
}

function decodeInto(
  occurrences: Occurrences,
  start: number,
  { bytes, base }: EncodedPostings,
  open: Uint8Array,
): number {
  let size = start;
  let row = base;
  for (let at = 0; at < bytes.length; ) {
    let byte = bytes[at++] as number;
    row += byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      row += (byte & 127) << shift;
    }
    byte = bytes[at++] as number;
    let code = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[at++] as number;
      code |= (byte & 127) << shift;
    }
    occurrences[size] = row;
    occurrences[size + 1] = code;
    if (open[row]) size += 2;
  }
  return size;
}
