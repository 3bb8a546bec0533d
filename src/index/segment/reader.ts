import { inflateSync } from 'node:zlib';
import { checksum } from '../../text/checksum.ts';
import type { Row, Stored, Traits } from '../row.ts';
import type { Bytes } from './bytes.ts';
import { COLUMN_NAMES, type Column, type ColumnName, createColumn, viewBytes } from './columns.ts';
import { listTerms, locate } from './dictionary.ts';
import { CHECKSUM_BYTES, type ColumnFacts, DamagedSegment, type Footer } from './format.ts';

const REMEMBERED_BLOCKS = 64;
const NEWLINE = 10;

// Postings are decoded at once, and are quicker to read again than fresh memory is to get.
let postingsRoom = Buffer.allocUnsafeSlow(0);

/** Reads only the parts of a segment that are asked for, and checks each. Throws `DamagedSegment`. */
export class Segment {
  readonly name: string;
  readonly footer: Footer;
  readonly bytes: Bytes;
  private readonly columns: Partial<Record<ColumnName, Column>> = {};
  private readonly dictionaryBlocks = new Map<number, string>();
  private readonly storedBlocks = new Map<number, Buffer>();

  constructor(name: string, bytes: Bytes) {
    this.name = name;
    this.bytes = bytes;
    const length = this.read(bytes.size - 4, 4).readUInt32LE();
    this.footer = JSON.parse(this.readChecked(bytes.size - 4 - length, length).toString());
  }

  largestIn(name: ColumnName): number {
    return this.describe(name)[2];
  }

  /** Fills `target` with a column: straight from the file, unless `target` is wider than the stored values. */
  readColumn(name: ColumnName, target: Column): Column {
    const [offset, expected, largest] = this.describe(name);
    const isAlike = createColumn(name, 0, largest).BYTES_PER_ELEMENT === target.BYTES_PER_ELEMENT;
    const own = isAlike ? target : createColumn(name, target.length, largest);
    const bytes = viewBytes(own);
    this.readInto(bytes, offset);
    if (checksum(bytes) !== expected) throw new DamagedSegment(this.name);
    if (!isAlike) target.set(own);
    return target;
  }

  /** The terms that start with `prefix`, in order. */
  terms(prefix: string): string[] {
    const { firstKeys } = this.footer.dictionary;
    const found: string[] = [];
    const first = lastAtOrBefore(firstKeys, prefix);
    for (
      let block = first;
      block < firstKeys.length && (block === first || firstKeys[block]?.startsWith(prefix));
      block++
    ) {
      found.push(...listTerms(this.dictionaryBlock(block), prefix));
    }
    return found;
  }

  /** The bytes hold only until the next call, of any segment. */
  postings(term: string): Uint8Array | undefined {
    const { firstKeys } = this.footer.dictionary;
    if (!firstKeys.length) return undefined;
    const found = locate(this.dictionaryBlock(lastAtOrBefore(firstKeys, term)), term);
    if (!found) return undefined;
    const size = found.length + CHECKSUM_BYTES;
    if (postingsRoom.length < size) postingsRoom = Buffer.allocUnsafeSlow(size * 2);
    return this.readChecked(found.offset, size, postingsRoom).subarray(found.start, found.end);
  }

  /** For each of some ASCII texts, the terms that hold it anywhere. It gives nothing for one that `most` blocks have. */
  termsHolding(texts: string[], most: number): (string[] | undefined)[] {
    const { dictionary, dictionaryChecksum } = this.footer;
    const { offsets } = dictionary;
    const first = offsets[0] as number;
    const bytes = this.read(first, (offsets.at(-1) as number) - first);
    if (checksum(bytes) !== dictionaryChecksum) throw new DamagedSegment(this.name);
    return texts.map((text) => {
      const blocks: number[] = [];
      for (let at = bytes.indexOf(text); at >= 0; ) {
        const block = lastAtOrBefore(offsets, first + at);
        if (blocks.push(block) === most) return undefined;
        at = bytes.indexOf(text, (offsets[block + 1] as number) - first);
      }
      return blocks.flatMap((block) =>
        listTerms(this.dictionaryBlock(block), '').filter((term) => term.includes(text)),
      );
    });
  }

  stored(row: number): Stored {
    const { firstKeys } = this.footer.stored;
    const at = lastAtOrBefore(firstKeys, row);
    const block = this.storedBlock(at);
    let start = 0;
    for (let line = firstKeys[at] as number; line < row; line++) start = block.indexOf(NEWLINE, start) + 1;
    const end = block.indexOf(NEWLINE, start);
    return JSON.parse(block.toString('utf8', start, end < 0 ? block.length : end));
  }

  /** The rows whose stored fields hold `text`. With `likely`, it skips each block in which that marks no row. */
  *scanStored(text: string, likely?: Uint8Array): Generator<number> {
    const needle = JSON.stringify(text).slice(1, -1);
    const { firstKeys } = this.footer.stored;
    for (let next = likely?.indexOf(1) ?? 0; next >= 0 && next < this.footer.count; ) {
      const at = lastAtOrBefore(firstKeys, next);
      const block = this.storedBlock(at);
      const lines = block.includes(needle) ? block.toString().split('\n') : [];
      yield* lines.flatMap((line, offset) => (line.includes(needle) ? (firstKeys[at] as number) + offset : []));
      next = firstKeys[at + 1] ?? this.footer.count;
      if (likely) next = likely.indexOf(1, next);
    }
  }

  /** A row as it was added. */
  row(row: number): Row {
    const { columns, footer } = this;
    const value = (name: ColumnName): number => {
      columns[name] ??= this.readColumn(name, createColumn(name, footer.count, this.largestIn(name)));
      return columns[name][row] as number;
    };
    return {
      facet: { ...(footer.traits[value('traits')] as Traits), ...footer.provenances[value('provenance')] },
      stored: this.stored(row),
      time: value('time'),
      position: value('position'),
      piece: value('piece'),
      step: value('step'),
      idHash: value('idHash'),
      textHash: value('textHash'),
    };
  }

  private describe(name: ColumnName): ColumnFacts {
    return this.footer.columns[COLUMN_NAMES.indexOf(name)] as ColumnFacts;
  }

  private dictionaryBlock(at: number): string {
    let block = this.dictionaryBlocks.get(at);
    if (!block) {
      const { offsets } = this.footer.dictionary;
      const offset = offsets[at] as number;
      block = this.readChecked(offset, (offsets[at + 1] as number) - offset).toString();
      this.dictionaryBlocks.set(at, block);
    }
    return block;
  }

  private storedBlock(at: number): Buffer {
    const block = this.storedBlocks.get(at) ?? this.inflateBlock(at);
    if (this.storedBlocks.size >= REMEMBERED_BLOCKS) this.storedBlocks.clear();
    this.storedBlocks.set(at, block);
    return block;
  }

  private inflateBlock(at: number): Buffer {
    const { offsets } = this.footer.stored;
    const deflated = this.read(offsets[at] as number, (offsets[at + 1] as number) - (offsets[at] as number));
    try {
      return inflateSync(deflated, { chunkSize: Math.max(4096, deflated.length * 5) });
    } catch {
      throw new DamagedSegment(this.name);
    }
  }

  /** A part without the checksum in which it ends. */
  private readChecked(offset: number, size: number, room?: Buffer): Buffer {
    const part = this.read(offset, size, room);
    const length = part.length - CHECKSUM_BYTES;
    const body = part.subarray(0, length);
    if (length <= 0 || checksum(body) !== part.readUInt32LE(length)) throw new DamagedSegment(this.name);
    return body;
  }

  private read(offset: number, length: number, room?: Buffer): Buffer {
    if (offset < 0 || offset + length > this.bytes.size) throw new DamagedSegment(this.name);
    const target = room?.subarray(0, length) ?? Buffer.allocUnsafe(length);
    this.readInto(target, offset);
    return target;
  }

  private readInto(target: Uint8Array, offset: number): void {
    try {
      if (this.bytes.readInto(target, offset) === target.length) return;
    } catch {
      // A part that cannot be read is as good as damaged.
    }
    throw new DamagedSegment(this.name);
  }
}

// Binary search. It gives 0 if all keys come after `key`.
function lastAtOrBefore<Key>(keys: Key[], key: Key): number {
  let low = 0;
  for (let high = keys.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((keys[middle] as Key) <= key) low = middle;
    else high = middle - 1;
  }
  return low;
}
