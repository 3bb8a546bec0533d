import { deflateSync } from 'node:zlib';
import { checksum } from '../../text/checksum.ts';
import { cuesOf } from '../../text/cues.ts';
import { ROLES } from '../../tuning/weights.ts';
import { keysOf } from '../keys.ts';
import type { Facet, Row } from '../row.ts';
import {
  COLUMN_BYTES,
  COLUMN_NAMES,
  type Columns,
  columnsIn,
  type DictionaryBlock,
  type Extent,
  type Footer,
} from './format.ts';
import { PostingsWriter } from './postings.ts';
import type { Vocabulary } from './vocabulary.ts';

const STORED_BLOCK_CHARACTERS = 16_000;
const DICTIONARY_BLOCK_TERMS = 96;
/** What a row costs beside its text, so that a segment of very short rows is bounded too. */
const ROW_WEIGHT = 64;

/** Turns rows into the bytes of one segment. */
export class SegmentWriter {
  count = 0;
  weight = 0;
  private readonly postings: PostingsWriter;
  private readonly values: Record<keyof Columns, number>[] = [];
  private readonly facets: Facet[] = [];
  private readonly facetIds = new Map<string, number>();
  private readonly storedBlocks: Footer['stored'] = [];
  private pending: string[] = [];
  private pendingCharacters = 0;
  private readonly output: Uint8Array[] = [];
  private offset = 0;

  constructor(vocabulary: Vocabulary) {
    this.postings = new PostingsWriter(vocabulary);
  }

  /** Adds a row and gives its number. */
  add({ facet, stored, time, idHash, textHash, position, piece, step }: Row): number {
    const length = this.postings.add(
      stored.content,
      stored.label,
      step === 0 ? keysOf(stored, facet.kind === 'commit') : [],
    );
    const cues = cuesOf(stored.content, ROLES[facet.role].isPersons === true);
    this.values.push({ time, idHash, textHash, position, piece, step, length, cues, facet: this.facetId(facet) });
    const json = JSON.stringify(stored);
    this.pending.push(json);
    this.pendingCharacters += json.length;
    this.weight += stored.content.length + ROW_WEIGHT;
    this.count++;
    if (this.pendingCharacters >= STORED_BLOCK_CHARACTERS) this.closeStoredBlock();
    return this.count - 1;
  }

  finish(): Buffer {
    this.closeStoredBlock();
    const { count, weight, facets, storedBlocks: stored } = this;
    const footer: Footer = {
      count,
      weight,
      facets,
      stored,
      dictionary: this.writeTerms(),
      columns: this.writeColumns(),
    };
    const [, length] = this.writeDeflated(JSON.stringify(footer));
    const trailer = Buffer.alloc(4);
    trailer.writeUInt32LE(length);
    return Buffer.concat([...this.output, trailer]);
  }

  private facetId(facet: Facet): number {
    const key = JSON.stringify(facet);
    const id = this.facetIds.get(key) ?? this.facets.push(facet) - 1;
    this.facetIds.set(key, id);
    return id;
  }

  private closeStoredBlock(): void {
    if (!this.pending.length) return;
    this.storedBlocks.push([this.count - this.pending.length, ...this.writeDeflated(this.pending.join('\n'))]);
    this.pending = [];
    this.pendingCharacters = 0;
  }

  private writeTerms(): Footer['dictionary'] {
    const { terms, lengths, bytes } = this.postings.finish();
    const [base] = this.write(bytes);
    const dictionary: Footer['dictionary'] = [];
    let done = 0;
    for (let at = 0; at < terms.length; at += DICTIONARY_BLOCK_TERMS) {
      const end = at + DICTIONARY_BLOCK_TERMS;
      const block: DictionaryBlock = {
        offset: base + done,
        terms: terms.slice(at, end),
        lengths: lengths.slice(at, end),
        checksums: [],
      };
      for (const length of block.lengths) {
        block.checksums.push(checksum(bytes.subarray(done, done + length)));
        done += length;
      }
      dictionary.push([terms[at] as string, ...this.writeDeflated(JSON.stringify(block))]);
    }
    return dictionary;
  }

  private writeColumns(): Footer['columns'] {
    const bytes = new Uint8Array(this.count * COLUMN_BYTES);
    const columns = columnsIn(bytes.buffer, this.count);
    for (const name of COLUMN_NAMES) columns[name].set(this.values.map((values) => values[name]));
    return [...this.write(bytes), checksum(bytes)];
  }

  private writeDeflated(text: string): Extent {
    // Copied, because zlib hands back a slice of a larger buffer.
    return this.write(new Uint8Array(deflateSync(text, { level: 1 })));
  }

  private write(bytes: Uint8Array): Extent {
    this.output.push(bytes);
    this.offset += bytes.length;
    return [this.offset - bytes.length, bytes.length];
  }
}
