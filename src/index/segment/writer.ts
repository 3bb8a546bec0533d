import { deflateSync } from 'node:zlib';
import { ROLES } from '../../contract/roles.ts';
import { checksum } from '../../text/checksum.ts';
import { cuesOf } from '../../text/cues.ts';
import { listKeys } from '../keys.ts';
import type { Facet, Provenance, Row, Traits } from '../row.ts';
import { COLUMN_NAMES, type ColumnName, createColumn, findLargest, viewBytes } from './columns.ts';
import { formatBlock, formatLine, LONG_POSTINGS_BYTES } from './dictionary.ts';
import { type Blocks, CHECKSUM_BYTES, type Footer } from './format.ts';
import { PostingsWriter } from './postings-writer.ts';
import type { Vocabulary } from './vocabulary.ts';

const STORED_BLOCK_CHARACTERS = 16_000;
const DICTIONARY_BLOCK_TERMS = 96;
/** What a row costs beside its text, so that a segment of very short rows is bounded too. */
const ROW_WEIGHT = 64;

export const weighRow = ({ stored }: Pick<Row, 'stored'>): number => stored.content.length + ROW_WEIGHT;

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

type FacetNumbers = Record<'traits' | 'provenance', number>;

/** Turns rows into the bytes of one segment. */
export class SegmentWriter {
  private count = 0;
  private weight = 0;
  private readonly postings: PostingsWriter;
  private readonly values: Record<ColumnName, number>[] = [];
  private readonly traits = new Numbering<Traits>();
  private readonly provenances = new Numbering<Provenance>();
  private readonly facets = new Map<Facet, FacetNumbers>();
  private readonly stored: Blocks<number> = { firstKeys: [], offsets: [0] };
  private pending: string[] = [];
  private pendingCharacters = 0;
  private output = Buffer.allocUnsafe(0);
  private size = 0;

  constructor(vocabulary: Vocabulary) {
    this.postings = new PostingsWriter(vocabulary);
  }

  add({ facet, stored, time, idHash, textHash, position, piece, step }: Row): void {
    const length = this.postings.add(
      stored.content,
      stored.label,
      step === 0 ? listKeys(stored, facet.kind === 'commit') : [],
    );
    const cues = cuesOf(stored.content, ROLES[facet.role].isPersons === true);
    const { traits, provenance } = this.numberFacet(facet);
    this.values.push({ time, idHash, textHash, position, piece, step, length, cues, traits, provenance });
    const json = JSON.stringify(stored);
    this.pending.push(json);
    this.pendingCharacters += json.length;
    this.weight += weighRow({ stored });
    this.count++;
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
      ...this.writeTerms(),
      columns: this.writeColumns(),
    };
    this.writeNumber(this.writeChecked(Buffer.from(JSON.stringify(footer))));
    return this.output.subarray(0, this.size);
  }

  private numberFacet(facet: Facet): FacetNumbers {
    const known = this.facets.get(facet);
    if (known) return known;
    const { session, directory, ...shared } = facet;
    const numbers = { traits: this.traits.add(shared), provenance: this.provenances.add({ session, directory }) };
    this.facets.set(facet, numbers);
    return numbers;
  }

  private closeStoredBlock(): void {
    if (!this.pending.length) return;
    this.write(deflateSync(this.pending.join('\n'), { level: 1 }));
    this.stored.firstKeys.push(this.count - this.pending.length);
    this.stored.offsets.push(this.size);
    this.pending = [];
    this.pendingCharacters = 0;
  }

  private writeTerms(): Pick<Footer, 'dictionary' | 'dictionaryChecksum'> {
    const [firstKeys, blocks]: [string[], string[]] = [[], []];
    const short = new Uint8Array(DICTIONARY_BLOCK_TERMS * LONG_POSTINGS_BYTES);
    let [lines, termCount, shortSize] = ['', 0, 0];
    const closeBlock = (): void => {
      blocks.push(formatBlock(lines, this.size, shortSize));
      if (shortSize) this.writeChecked(short.subarray(0, shortSize));
      [lines, termCount, shortSize] = ['', 0, 0];
    };
    this.postings.finish((term, bytes, length) => {
      if (termCount === 0) firstKeys.push(term);
      if (length >= LONG_POSTINGS_BYTES) {
        lines += formatLine(term, shortSize, [this.size, length]);
        this.writeChecked(bytes.subarray(0, length));
      } else {
        for (let at = 0; at < length; at++) short[shortSize++] = bytes[at] as number;
        lines += formatLine(term, shortSize);
      }
      if (++termCount === DICTIONARY_BLOCK_TERMS) closeBlock();
    });
    if (termCount) closeBlock();
    const offsets = [this.size];
    for (const each of blocks) {
      this.writeChecked(Buffer.from(each));
      offsets.push(this.size);
    }
    return {
      dictionary: { firstKeys, offsets },
      dictionaryChecksum: checksum(this.output.subarray(offsets[0], this.size)),
    };
  }

  private writeColumns(): Footer['columns'] {
    return COLUMN_NAMES.map((name) => {
      const values = this.values.map((row) => row[name]);
      const largest = findLargest(name, values);
      const column = createColumn(name, this.count, largest);
      column.set(values);
      const [offset, bytes] = [this.size, viewBytes(column)];
      this.write(bytes);
      return [offset, checksum(bytes), largest];
    });
  }

  /** Gives the bytes that it wrote, the checksum included. */
  private writeChecked(bytes: Uint8Array): number {
    this.write(bytes);
    this.writeNumber(checksum(bytes));
    return bytes.length + CHECKSUM_BYTES;
  }

  private writeNumber(value: number): void {
    this.reserve(4);
    this.size = this.output.writeUInt32LE(value, this.size);
  }

  private write(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.output.set(bytes, this.size);
    this.size += bytes.length;
  }

  private reserve(length: number): void {
    if (this.size + length <= this.output.length) return;
    const larger = Buffer.allocUnsafe((this.size + length) * 2);
    this.output.copy(larger, 0, 0, this.size);
    this.output = larger;
  }
}
