import { isUtf8 } from 'node:buffer';
import type { Stats } from 'node:fs';
import { LIMITS } from '../../contract/limits.ts';
import { ifReadable } from '../../project/paths.ts';
import { withFile } from '../files.ts';
import { type Chunk, type Chunker, gzipChunks, plainChunks } from './chunks.ts';
import { type Fields, parseFields } from './fields.ts';
import { zstdChunks } from './zstd.ts';

/** A place between two lines from which a file can be read. `line` counts the lines before it. */
export interface LineBoundary {
  offset: number;
  line: number;
}

const LINE_FEED = 10;

/** Cuts chunks into lines. A line over the limit comes as `undefined`, and is never held whole. */
export class LineSplitter {
  /** The number of the line given last. */
  line: number;
  /** The latest place that has been passed. */
  place: LineBoundary;
  /** Whether the line given last was valid UTF-8. */
  isUtf8 = true;
  #parts: Buffer[] = [];
  #pending = 0;

  constructor(from: LineBoundary) {
    this.line = from.line;
    this.place = { offset: from.offset, line: from.line };
  }

  /** The lines that end in this chunk. */
  *split({ bytes, start, end }: Chunk): Generator<string | undefined> {
    let from = 0;
    for (let feed = bytes.indexOf(LINE_FEED); feed >= 0; feed = bytes.indexOf(LINE_FEED, from)) {
      this.line++;
      yield this.#pending === 0 ? this.#decode(bytes.subarray(from, feed)) : this.#finish(bytes.subarray(from, feed));
      from = feed + 1;
      if (start !== undefined) this.place = { offset: start + from, line: this.line };
    }
    this.#keep(bytes.subarray(from));
    if (end !== undefined && this.#pending === 0) this.place = { offset: end, line: this.line };
  }

  /** The last line, if no line feed ends it. */
  *rest(): Generator<string | undefined> {
    if (this.#pending === 0) return;
    this.line++;
    yield this.#finish(Buffer.alloc(0));
  }

  #keep(bytes: Buffer): void {
    this.#pending += bytes.length;
    if (this.#pending > LIMITS.lineBytes) this.#parts = [];
    else if (bytes.length > 0) this.#parts.push(Buffer.from(bytes));
  }

  #finish(last: Buffer): string | undefined {
    const whole = this.#pending + last.length > LIMITS.lineBytes ? undefined : Buffer.concat([...this.#parts, last]);
    this.#parts = [];
    this.#pending = 0;
    return whole && this.#decode(whole);
  }

  #decode(line: Buffer): string {
    this.isUtf8 = isUtf8(line);
    return line.toString('utf8');
  }
}

/** Every line of these chunks, with its number. */
export function* splitLines(chunks: Iterable<Chunk>): Generator<[string | undefined, number]> {
  const splitter = new LineSplitter({ offset: 0, line: 0 });
  for (const chunk of chunks) for (const text of splitter.split(chunk)) yield [text, splitter.line];
  for (const text of splitter.rest()) yield [text, splitter.line];
}

/** The reader that a file's name calls for. */
export function chooseChunker(path: string): Chunker {
  if (path.endsWith('.gz')) return gzipChunks;
  return /\.zstd?$/.test(path) ? zstdChunks : plainChunks;
}

const HEAD_LINES = 1000;

/**
 * The first answer that `pick` gives for a record near the start of a file.
 * A file that cannot be read gives none: reading it as a unit reports why.
 */
export function pickFromHead<T>(path: string, pick: (record: Fields) => T | undefined): T | undefined {
  function search(file: number, { size }: Stats): T | undefined {
    for (const [text = '', line] of splitLines(chooseChunker(path)(file, 0, size))) {
      const record = parseFields(text);
      const picked = record && pick(record);
      if (picked !== undefined || line >= HEAD_LINES) return picked;
    }
    return undefined;
  }
  return ifReadable(() => withFile(path, search));
}
