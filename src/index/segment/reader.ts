import { closeSync, fstatSync, readSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { isSystemError, systemCodeOf } from '../../contract/errors.ts';
import { checksum } from '../../text/checksum.ts';
import { KEY_END, LONG_WORD_KEY } from '../keys.ts';
import type { Row, Stored } from '../row.ts';
import {
  type Blocks,
  CHECKSUM_BYTES,
  COLUMN_NAMES,
  type ColumnName,
  type Columns,
  createColumns,
  DamagedSegment,
  type DictionaryBlock,
  decodeBlock,
  type Footer,
  itemAt,
  viewBytes,
} from './format.ts';
import { decodeOccurrences } from './postings.ts';

/** Where a segment's bytes are: in a file, or in memory where nothing can be written. */
export interface Bytes {
  size: number;
  /** Fills `target` with the bytes from `offset` on, and gives how many there were. */
  readInto(target: Uint8Array, offset: number): number;
  close(): void;
}

export const bytesInMemory = (buffer: Buffer): Bytes => ({
  size: buffer.length,
  readInto: (target, offset) => buffer.copy(target, 0, offset),
  close() {},
});

/** Holds the file open, so that it stays readable after another call has merged it away. */
export const bytesInFile = (descriptor: number): Bytes => ({
  size: fstatSync(descriptor).size,
  readInto: (target, offset) => readSync(descriptor, target, 0, target.length, offset),
  close: () => closeSync(descriptor),
});

const REMEMBERED_BLOCKS = 64;
const NEWLINE = 10;
/** Letters and digits by which to look up exact text. A shorter run could end a contraction, which is not indexed. */
const RUN = /[a-zA-Z0-9]{3,}/g;
const MOST_RUNS = 3;
/** Reading the postings of a run that stands in more of the dictionary would save nothing. */
const MOST_DICTIONARY_BLOCKS = 200;

/** Reads only the parts of a segment that are asked for, and checks each. Throws `DamagedSegment`. */
export class Segment {
  readonly name: string;
  readonly footer: Footer;
  readonly bytes: Bytes;
  private columns: Columns | undefined;
  private readonly dictionaryBlocks = new Map<number, DictionaryBlock>();
  private readonly storedBlocks = new Map<number, Buffer>();

  constructor(name: string, bytes: Bytes) {
    this.name = name;
    this.bytes = bytes;
    const end = bytes.size - 4;
    const length = this.read(end, bytes.size).readUInt32LE();
    this.footer = JSON.parse(this.readChecked(end - length, end).toString());
  }

  /** Reads the columns straight into those of `target`, from its row `base` on. */
  readColumns(target: Columns, base: number): Columns {
    let { offset, checksums } = this.footer.columns;
    for (const [at, name] of COLUMN_NAMES.entries()) {
      const bytes = viewBytes(target[name].subarray(base, base + this.footer.count));
      this.readInto(bytes, offset);
      if (checksum(bytes) !== checksums[at]) throw new DamagedSegment(this.name);
      offset += bytes.length;
    }
    return target;
  }

  /** The terms that start with `prefix`, in order. */
  terms(prefix: string): string[] {
    const { firstKeys } = this.footer.dictionary;
    const found: string[] = [];
    const first = lastAtOrBefore(firstKeys, prefix);
    for (let at = first; at < firstKeys.length && (at === first || firstKeys[at]?.startsWith(prefix)); at++) {
      found.push(...this.dictionaryBlock(at).terms.filter((term) => term.startsWith(prefix)));
    }
    return found;
  }

  postings(term: string): Uint8Array | undefined {
    const { firstKeys } = this.footer.dictionary;
    if (!firstKeys.length) return undefined;
    const { terms, sizes, offset } = this.dictionaryBlock(lastAtOrBefore(firstKeys, term));
    const at = terms.indexOf(term);
    if (at < 0) return undefined;
    const block = this.readChecked(offset, offset + sum(sizes) + CHECKSUM_BYTES);
    return block.subarray(sum(sizes.slice(0, at)), sum(sizes.slice(0, at + 1)));
  }

  stored(row: number): Stored {
    const { firstKeys } = this.footer.stored;
    const at = lastAtOrBefore(firstKeys, row);
    const block = this.storedBlock(at);
    let start = 0;
    for (let line = itemAt(firstKeys, at); line < row; line++) start = block.indexOf(NEWLINE, start) + 1;
    return JSON.parse(block.toString('utf8', start, block.indexOf(NEWLINE, start)));
  }

  /** A row as it was added. */
  row(row: number): Row {
    const { count, traits, provenances } = this.footer;
    this.columns ??= this.readColumns(createColumns(count), 0);
    const { columns } = this;
    const value = (name: ColumnName): number => itemAt(columns[name], row);
    return {
      facet: { ...itemAt(traits, value('traits')), ...itemAt(provenances, value('provenance')) },
      stored: this.stored(row),
      time: value('time'),
      position: value('position'),
      piece: value('piece'),
      step: value('step'),
      idHash: value('idHash'),
      textHash: value('textHash'),
    };
  }

  /** The rows that may have `text` in their content or label. No other row has. */
  *findLiteral(text: string): Generator<number> {
    const needle = JSON.stringify(text).slice(1, -1);
    const likely = this.markLikelyRows(text);
    const { firstKeys } = this.footer.stored;
    for (const [at, first] of firstKeys.entries()) {
      if (!likely.subarray(first, firstKeys[at + 1]).includes(1)) continue;
      const block = this.storedBlock(at);
      const lines = block.includes(needle) ? block.toString().split('\n') : [];
      yield* lines.flatMap((line, offset) => (line.includes(needle) ? first + offset : []));
    }
  }

  // Spares inflating all that is stored. Wherever a run of ASCII letters and digits stands, it is part of an indexed
  // word, so the dictionary tells which rows can hold it.
  private markLikelyRows(text: string): Uint8Array {
    const runs = [...new Set(text.match(RUN)?.map((run) => run.toLowerCase()))].sort((a, b) => b.length - a.length);
    let likely = new Uint8Array(this.footer.count).fill(1);
    for (const terms of this.listTermsHolding(runs.slice(0, MOST_RUNS))) {
      const lists = [...terms, LONG_WORD_KEY + KEY_END].flatMap((term) => this.postings(term) ?? []);
      const pairs = decodeOccurrences(
        lists.map((bytes) => ({ bytes, base: 0 })),
        likely,
      );
      likely = new Uint8Array(likely.length);
      for (let at = 0; at < pairs.length; at += 2) likely[itemAt(pairs, at)] = 1;
    }
    return likely;
  }

  // For each run that is rare enough, the terms that hold it anywhere.
  private listTermsHolding(runs: string[]): string[][] {
    if (!runs.length) return [];
    const { dictionary, dictionaryChecksum } = this.footer;
    const { offsets } = dictionary;
    const first = itemAt(offsets, 0);
    const bytes = this.read(first, itemAt(offsets, offsets.length - 1));
    if (checksum(bytes) !== dictionaryChecksum) throw new DamagedSegment(this.name);
    return runs.flatMap((run) => {
      const blocks: number[] = [];
      for (let at = bytes.indexOf(run); at >= 0; ) {
        const block = lastAtOrBefore(offsets, first + at);
        if (blocks.push(block) === MOST_DICTIONARY_BLOCKS) return [];
        at = bytes.indexOf(run, itemAt(offsets, block + 1) - first);
      }
      return [blocks.flatMap((block) => this.dictionaryBlock(block).terms.filter((term) => term.includes(run)))];
    });
  }

  private dictionaryBlock(at: number): DictionaryBlock {
    const block =
      this.dictionaryBlocks.get(at) ?? decodeBlock(this.readChecked(...rangeOf(this.footer.dictionary, at)));
    this.dictionaryBlocks.set(at, block);
    return block;
  }

  private storedBlock(at: number): Buffer {
    const block = this.storedBlocks.get(at) ?? this.inflate(this.read(...rangeOf(this.footer.stored, at)));
    if (this.storedBlocks.size >= REMEMBERED_BLOCKS) this.storedBlocks.clear();
    this.storedBlocks.set(at, block);
    return block;
  }

  private inflate(deflated: Buffer): Buffer {
    try {
      return inflateSync(deflated, { chunkSize: Math.max(4096, deflated.length * 5) });
    } catch (error) {
      throw systemCodeOf(error)?.startsWith('Z_') ? new DamagedSegment(this.name) : error;
    }
  }

  /** A part without the checksum in which it ends. */
  private readChecked(start: number, end: number): Buffer {
    const part = this.read(start, end);
    const length = part.length - CHECKSUM_BYTES;
    const body = part.subarray(0, length);
    if (length <= 0 || checksum(body) !== part.readUInt32LE(length)) throw new DamagedSegment(this.name);
    return body;
  }

  private read(start: number, end: number): Buffer {
    if (start < 0 || end > this.bytes.size) throw new DamagedSegment(this.name);
    const target = Buffer.allocUnsafe(end - start);
    this.readInto(target, start);
    return target;
  }

  private readInto(target: Uint8Array, offset: number): void {
    try {
      if (this.bytes.readInto(target, offset) === target.length) return;
    } catch (error) {
      // A part that the disk cannot read is as good as damaged.
      if (!isSystemError(error)) throw error;
    }
    throw new DamagedSegment(this.name);
  }
}

const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size, 0);

const rangeOf = ({ offsets }: Blocks<unknown>, block: number): [start: number, end: number] => [
  itemAt(offsets, block),
  itemAt(offsets, block + 1),
];

// Binary search. It gives 0 if all keys come after `key`.
function lastAtOrBefore<Key>(keys: Key[], key: Key): number {
  let low = 0;
  for (let high = keys.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if (itemAt(keys, middle) <= key) low = middle;
    else high = middle - 1;
  }
  return low;
}
