import { termOf } from '../../text/stem.ts';
import { tokenize, wordsOf } from '../../text/tokens.ts';
import { IN_LABEL, JOINED, POSITION_STEP, ROW_STEP } from './format.ts';

const LONGEST_REMEMBERED_CHUNK = 48;
/** Keeps a phrase from running on from one field or label line into the next. */
const FIELD_GAP = 4;
const LAST_CODE = ROW_STEP - 2 ** 16;

/** Collects where each term occurs, and gives the terms in order with their encoded postings. */
export class PostingsWriter {
  private readonly terms: string[] = [];
  private readonly termIds = new Map<string, number>();
  /** For text between spaces: the positions that it takes, then pairs of term id and relative code. */
  private readonly chunks = new Map<string, number[]>();
  /** Triples of term id, row and code. */
  private found = new Int32Array(3 * 1024);
  private size = 0;

  /** Adds a row's text, and gives the number of words in its content. */
  add(row: number, content: string, label: string | undefined): number {
    const end = this.addText(row, content, 0);
    let code = end + IN_LABEL;
    for (const line of label?.split('\n') ?? []) code = this.addText(row, line, code + FIELD_GAP * POSITION_STEP);
    return end / POSITION_STEP;
  }

  private addText(row: number, text: string, firstCode: number): number {
    let code = firstCode;
    let start = 0;
    for (let at = 0; at <= text.length; at++) {
      if (at < text.length && text.charCodeAt(at) > 32) continue;
      if (at > start) code = this.addChunk(row, text.slice(start, at), code);
      start = at + 1;
    }
    return code;
  }

  private addChunk(row: number, chunk: string, code: number): number {
    const shape = this.chunks.get(chunk) ?? this.analyse(chunk);
    if (this.size + shape.length * 2 > this.found.length) {
      const larger = new Int32Array((this.size + shape.length * 2) * 2);
      larger.set(this.found);
      this.found = larger;
    }
    for (let at = 1; at < shape.length; at += 2) {
      this.found[this.size++] = shape[at] as number;
      this.found[this.size++] = row;
      this.found[this.size++] = Math.min(code + (shape[at + 1] as number), LAST_CODE);
    }
    return code + (shape[0] as number) * POSITION_STEP;
  }

  private analyse(chunk: string): number[] {
    const tokens = tokenize(chunk);
    const shape = [tokens.length];
    tokens.forEach((token, at) => {
      for (const word of wordsOf(token)) shape.push(this.idOf(word), at * POSITION_STEP + (token.joined ? JOINED : 0));
    });
    if (chunk.length <= LONGEST_REMEMBERED_CHUNK) this.chunks.set(chunk, shape);
    return shape;
  }

  private idOf(word: string): number {
    let id = this.termIds.get(word);
    if (id === undefined) {
      id = this.terms.push(termOf(word)) - 1;
      this.termIds.set(word, id);
    }
    return id;
  }

  /** Each term with its postings, sorted by term. */
  finish(): [term: string, postings: Uint8Array][] {
    const ends = new Int32Array(this.terms.length);
    this.encode(ends);
    let total = 0;
    const starts = ends.map((length) => {
      total += length;
      return total - length;
    });
    const bytes = new Uint8Array(total);
    ends.set(starts);
    this.encode(ends, bytes);
    return this.terms
      .map((term, id): [string, Uint8Array] => [term, bytes.subarray(starts[id], ends[id])])
      .sort((a, b) => (a[0] < b[0] ? -1 : 1));
  }

  // Moves each term's cursor over its postings. Without `bytes` it only measures them.
  private encode(cursors: Int32Array, bytes?: Uint8Array): void {
    const { found, size } = this;
    const lastRow = new Int32Array(cursors.length);
    for (let at = 0; at < size; at += 3) {
      const id = found[at] as number;
      const row = found[at + 1] as number;
      const middle = putVarint(bytes, cursors[id] as number, row - (lastRow[id] as number));
      cursors[id] = putVarint(bytes, middle, found[at + 2] as number);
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

/** The occurrences in a term's postings, with rows counted from `base`. Rows that are 0 in `open` are left out. */
export function decodePostings(bytes: Uint8Array, base: number, open: Uint8Array): Float64Array {
  const occurrences = new Float64Array(bytes.length >>> 1);
  let size = 0;
  let row = base;
  let isCode = false;
  let value = 0;
  let shift = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    value |= (byte & 127) << shift;
    shift += 7;
    if (byte > 127) continue;
    if (!isCode) row += value;
    else if (open[row]) occurrences[size++] = row * ROW_STEP + value;
    isCode = !isCode;
    value = 0;
    shift = 0;
  }
  return occurrences.subarray(0, size);
}
