import { inflateSync } from 'node:zlib';
import { checksum } from '../../text/checksum.ts';
import type { Facet, Row, Stored } from '../row.ts';
import type { Bytes } from './bytes.ts';
import { type Columns, columnsIn, DamagedSegment, type DictionaryBlock, type Footer } from './format.ts';

const REMEMBERED_BLOCKS = 64;

/** Reads only the parts of a segment that are asked for, and checks each. Throws `DamagedSegment`. */
export class Segment {
  readonly name: string;
  readonly footer: Footer;
  readonly columns: Columns;
  readonly bytes: Bytes;
  private readonly dictionaryBlocks = new Map<number, DictionaryBlock>();
  private readonly storedBlocks = new Map<number, string[]>();

  constructor(name: string, bytes: Bytes) {
    this.name = name;
    this.bytes = bytes;
    const length = this.guarded(() => Buffer.from(this.read(bytes.size - 4, 4)).readUInt32LE());
    this.footer = JSON.parse(this.readDeflated(bytes.size - 4 - length, length).toString());
    this.columns = columnsIn(this.readChecked(...this.footer.columns).buffer, this.footer.count);
  }

  /** The terms that start with `prefix`, in order. */
  terms(prefix: string): string[] {
    const { dictionary } = this.footer;
    const found: string[] = [];
    const first = lastAtOrBefore(dictionary, prefix);
    for (let at = first; at < dictionary.length && (at === first || dictionary[at]?.[0].startsWith(prefix)); at++) {
      for (const term of this.dictionaryBlock(at).terms) if (term.startsWith(prefix)) found.push(term);
    }
    return found;
  }

  postings(term: string): Uint8Array | undefined {
    if (!this.footer.dictionary.length) return undefined;
    const { offset, terms, lengths, checksums } = this.dictionaryBlock(lastAtOrBefore(this.footer.dictionary, term));
    const at = terms.indexOf(term);
    if (at < 0) return undefined;
    const start = lengths.slice(0, at).reduce((sum, length) => sum + length, offset);
    return this.readChecked(start, lengths[at] as number, checksums[at] as number);
  }

  stored(row: number): Stored {
    const at = lastAtOrBefore(this.footer.stored, row);
    const [firstRow, ...extent] = this.footer.stored[at] as Footer['stored'][number];
    const lines =
      this.storedBlocks.get(at) ??
      this.readDeflated(...extent)
        .toString()
        .split('\n');
    if (this.storedBlocks.size >= REMEMBERED_BLOCKS) this.storedBlocks.clear();
    this.storedBlocks.set(at, lines);
    return JSON.parse(lines[row - firstRow] as string);
  }

  /** The rows that may hold `text`; no other row does. */
  rowsNear(text: string): number[] {
    const needle = JSON.stringify(text).slice(1, -1);
    return this.footer.stored.flatMap(([firstRow, ...extent]) => {
      const block = this.readDeflated(...extent);
      if (!block.includes(needle)) return [];
      const lines = block.toString().split('\n');
      return lines.flatMap((line, at) => (line.includes(needle) ? firstRow + at : []));
    });
  }

  /** A row as it was added. */
  row(row: number): Row {
    const value = (name: keyof Columns): number => this.columns[name][row] as number;
    return {
      facet: this.footer.facets[value('facet')] as Facet,
      stored: this.stored(row),
      time: value('time'),
      position: value('position'),
      piece: value('piece'),
      step: value('step'),
      idHash: value('idHash'),
      textHash: value('textHash'),
    };
  }

  private dictionaryBlock(at: number): DictionaryBlock {
    const [, ...extent] = this.footer.dictionary[at] as Footer['dictionary'][number];
    const block: DictionaryBlock = this.dictionaryBlocks.get(at) ?? JSON.parse(this.readDeflated(...extent).toString());
    this.dictionaryBlocks.set(at, block);
    return block;
  }

  private readDeflated(offset: number, length: number): Buffer {
    return this.guarded(() => inflateSync(this.read(offset, length), { chunkSize: Math.max(4096, length * 4) }));
  }

  private readChecked(offset: number, length: number, expected: number): Uint8Array {
    const bytes = this.read(offset, length);
    if (checksum(bytes) !== expected) throw new DamagedSegment(this.name);
    return bytes;
  }

  private read(offset: number, length: number): Uint8Array {
    if (offset < 0 || offset + length > this.bytes.size) throw new DamagedSegment(this.name);
    return this.guarded(() => this.bytes.read(offset, length));
  }

  private guarded<T>(read: () => T): T {
    try {
      return read();
    } catch {
      throw new DamagedSegment(this.name);
    }
  }
}

// Binary search over blocks that are sorted by their first key.
function lastAtOrBefore<Key>(blocks: [Key, ...unknown[]][], key: Key): number {
  let low = 0;
  for (let high = blocks.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((blocks[middle] as [Key])[0] <= key) low = middle;
    else high = middle - 1;
  }
  return low;
}
