import { deflateSync } from 'node:zlib';
import { ROLES } from '../../contract/roles.ts';
import { checksum } from '../../text/checksum.ts';
import { cuesOf } from '../../text/cues.ts';
import { listKeys } from '../keys.ts';
import type { Provenance, Row, Traits } from '../row.ts';
import {
  type Blocks,
  COLUMN_NAMES,
  type ColumnName,
  createColumns,
  type DictionaryBlock,
  encodeBlock,
  type Footer,
  viewBytes,
} from './format.ts';
import type { Vocabulary } from './vocabulary.ts';

const STORED_BLOCK_CHARACTERS = 16_000;
const DICTIONARY_BLOCK_TERMS = 96;
/** A block of postings is read whole, so only one that holds a single term is larger than this. */
const POSTINGS_BLOCK_BYTES = 16_000;
/** What a row costs beside its text, so that a segment of very short rows is bounded too. */
const ROW_WEIGHT = 64;

/** Turns rows into the bytes of one segment. */
export class SegmentWriter {
  count = 0;
  /** The characters of text that it holds. */
  weight = 0;
  private readonly vocabulary: Vocabulary;
  private readonly values: Record<ColumnName, number>[] = [];
  private readonly traits = new Numbering<Traits>();
  private readonly provenances = new Numbering<Provenance>();
  private readonly stored: Blocks<number> = { firstKeys: [], offsets: [0] };
  private pending: string[] = [];
  private pendingCharacters = 0;
  private readonly output: Uint8Array[] = [];
  private size = 0;

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
  }

  add(row: Row): void {
    const { facet, stored, time, idHash, textHash, position, piece, step } = row;
    const length = this.vocabulary.add(stored.content, stored.label, listKeys(row));
    const cues = cuesOf(stored.content, ROLES[facet.role].isPersons === true);
    const { session, directory, branch, ...shared } = facet;
    const traits = this.traits.add(shared);
    const provenance = this.provenances.add({ session, directory, branch });
    this.values.push({ time, idHash, textHash, position, piece, step, length, cues, traits, provenance });
    this.weight += stored.content.length + ROW_WEIGHT;
    this.count++;
    const json = JSON.stringify(stored);
    this.pending.push(json);
    this.pendingCharacters += json.length;
    if (this.pendingCharacters >= STORED_BLOCK_CHARACTERS) this.closeStoredBlock();
  }

  finish(): Buffer {
    this.closeStoredBlock();
    const { count, weight, stored } = this;
    const footer: Footer = {
      count,
      weight,
      traits: this.traits.values,
      provenances: this.provenances.values,
      stored,
      ...this.writeDictionary(this.writePostings()),
      columns: this.writeColumns(),
    };
    const start = this.size;
    this.write(withChecksum(Buffer.from(JSON.stringify(footer))));
    this.write(fourBytes(this.size - start));
    return Buffer.concat(this.output);
  }

  private closeStoredBlock(): void {
    if (!this.pending.length) return;
    this.write(deflateSync(`${this.pending.join('\n')}\n`, { level: 1 }));
    this.stored.firstKeys.push(this.count - this.pending.length);
    this.stored.offsets.push(this.size);
    this.pending = [];
    this.pendingCharacters = 0;
  }

  private writePostings(): DictionaryBlock[] {
    const blocks: DictionaryBlock[] = [];
    let block: DictionaryBlock = { terms: [], sizes: [], offset: this.size };
    let lists: Uint8Array[] = [];
    let size = 0;
    const closeBlock = (): void => {
      if (!lists.length) return;
      this.write(withChecksum(Buffer.concat(lists)));
      blocks.push(block);
      block = { terms: [], sizes: [], offset: this.size };
      lists = [];
      size = 0;
    };
    for (const [term, postings] of this.vocabulary.takePostings()) {
      if (lists.length === DICTIONARY_BLOCK_TERMS || size + postings.length > POSTINGS_BLOCK_BYTES) closeBlock();
      size += postings.length;
      lists.push(postings);
      block.terms.push(term);
      block.sizes.push(postings.length);
    }
    closeBlock();
    return blocks;
  }

  private writeDictionary(blocks: DictionaryBlock[]): Pick<Footer, 'dictionary' | 'dictionaryChecksum'> {
    const parts = blocks.map((block) => withChecksum(encodeBlock(block)));
    const offsets = [this.size];
    for (const part of parts) {
      this.write(part);
      offsets.push(this.size);
    }
    const firstKeys = blocks.flatMap(({ terms }) => terms.slice(0, 1));
    return { dictionary: { firstKeys, offsets }, dictionaryChecksum: checksum(Buffer.concat(parts)) };
  }

  private writeColumns(): Footer['columns'] {
    const columns = createColumns(this.count);
    const offset = this.size;
    const checksums = COLUMN_NAMES.map((name) => {
      columns[name].set(this.values.map((row) => row[name]));
      const bytes = viewBytes(columns[name]);
      this.write(bytes);
      return checksum(bytes);
    });
    return { offset, checksums };
  }

  private write(bytes: Uint8Array): void {
    this.output.push(bytes);
    this.size += bytes.length;
  }
}

const withChecksum = (bytes: Uint8Array): Buffer => Buffer.concat([bytes, fourBytes(checksum(bytes))]);

function fourBytes(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** Numbers values that are equal as JSON. */
class Numbering<T> {
  readonly values: T[] = [];
  private readonly numbers = new Map<string, number>();

  add(value: T): number {
    const key = JSON.stringify(value);
    const number = this.numbers.get(key) ?? this.values.push(value) - 1;
    this.numbers.set(key, number);
    return number;
  }
}
