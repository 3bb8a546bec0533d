import type { UnitRecord } from './cache/manifest.ts';
import type { FoundUnit } from './discover.ts';
import { KEY_END } from './keys.ts';
import type { Facet, Stored } from './row.ts';
import { COLUMN_BYTES, COLUMN_NAMES, type Columns, columnsIn, type Occurrences } from './segment/format.ts';
import { decodePostings } from './segment/postings.ts';
import type { Segment } from './segment/reader.ts';

/** A unit with its rows, which are `sequence[first]` up to `sequence[end - 1]`. */
export interface IndexedUnit extends FoundUnit {
  record: UnitRecord;
  first: number;
  end: number;
}

/** How a row takes part. A dead row is `HIDDEN`. */
export const HIDDEN = 0;
export const VISIBLE = 1;
/** A turn of the asking session, or a copy in a fork: only a `session` filter brings it back. */
export const BY_SESSION = 2;

/**
 * All segments as one table of rows. A row's number depends on how the cache grew, so nothing that reaches an
 * answer may: order comes from `order`, and statistics from visible rows alone.
 */
export class Corpus {
  readonly size: number;
  readonly columns: Columns;
  readonly facets: Facet[] = [];
  readonly units: IndexedUnit[] = [];
  /** The live rows, unit by unit, in reading order. */
  readonly sequence: Int32Array;
  /** Each live row's place in `sequence`, and its unit's place in `units`. */
  readonly order: Int32Array;
  readonly unitIndex: Int32Array;
  readonly visibility: Uint8Array;
  /** New ids for rows whose own id is taken by another memory. */
  readonly renamed = new Map<number, string>();
  /** 1 for each row that some unit covers. */
  private readonly live: Uint8Array;
  private readonly parts: { segment: Segment; base: number }[] = [];

  constructor(units: FoundUnit[], records: Map<string, UnitRecord>, segmentOf: (name: string) => Segment) {
    const bases = new Map<string, number>();
    let size = 0;
    for (const { key } of units) {
      for (const span of records.get(key)?.spans ?? []) {
        if (bases.has(span[0])) continue;
        const segment = segmentOf(span[0]);
        bases.set(span[0], size);
        this.parts.push({ segment, base: size });
        size += segment.footer.count;
      }
    }
    this.size = size;
    this.columns = columnsIn(new ArrayBuffer(size * COLUMN_BYTES), size);
    for (const { segment, base } of this.parts) this.addColumns(segment, base);
    this.order = new Int32Array(size);
    this.unitIndex = new Int32Array(size);
    this.visibility = new Uint8Array(size);
    this.live = new Uint8Array(size);
    this.sequence = new Int32Array(size);
    for (const found of units) {
      const record = records.get(found.key);
      if (record) this.addUnit(found, record, bases);
    }
    this.sequence = this.sequence.subarray(0, this.units.at(-1)?.end ?? 0);
  }

  facet(row: number): Facet {
    return this.facets[this.columns.facet[row] as number] as Facet;
  }

  unit(row: number): IndexedUnit {
    return this.units[this.unitIndex[row] as number] as IndexedUnit;
  }

  rowsOf({ first, end }: IndexedUnit): Int32Array {
    return this.sequence.subarray(first, end);
  }

  stored(row: number): Stored {
    const { segment, base } = this.parts.findLast((part) => part.base <= row) as Corpus['parts'][number];
    return segment.stored(row - base);
  }

  /** The id of the whole entry to which a row belongs. */
  entryId(row: number, { id }: Stored = this.stored(row)): string {
    return this.renamed.get(row) ?? id;
  }

  /** The rows of the exchange to which a row belongs, in order. Outside a session, the pieces of its entry. */
  exchangeRows(row: number): Int32Array {
    const { sequence, columns } = this;
    let end = (this.order[row] as number) + 1;
    while (end < sequence.length && columns.step[sequence[end] as number] !== 0) end++;
    return sequence.subarray(this.exchangeStart(row), end);
  }

  /** The place in `sequence` at which a row's exchange starts. */
  exchangeStart(row: number): number {
    return (this.order[row] as number) - (this.columns.step[row] as number);
  }

  /** The live rows that have a key, hidden ones too, in reading order. */
  rowsWithKey(key: string): number[] {
    const found = this.occurrences(key + KEY_END, this.live);
    const rows = Array.from({ length: found.length / 2 }, (_, at) => found[at * 2] as number);
    return rows.sort((a, b) => (this.order[a] as number) - (this.order[b] as number));
  }

  /** The keys that start with `prefix`, sorted. Some may occur in dead rows only. */
  keys(prefix: string): string[] {
    return this.terms(prefix).map((term) => term.slice(0, -KEY_END.length));
  }

  /** The terms that start with `prefix`, sorted. Some may occur in dead rows only. */
  terms(prefix: string): string[] {
    return [...new Set(this.parts.flatMap(({ segment }) => segment.terms(prefix)))].sort();
  }

  /** Where a term occurs in the rows that are not 0 in `open`, sorted. */
  occurrences(term: string, open: Uint8Array): Occurrences {
    const parts = this.parts.flatMap(({ segment, base }) => {
      const bytes = segment.postings(term);
      return bytes ? { bytes, base } : [];
    });
    return decodePostings(parts, open);
  }

  /** The rows that may hold `text` as it is spelled; no other row does. */
  rowsNear(text: string): number[] {
    return this.parts.flatMap(({ segment, base }) => segment.rowsNear(text).map((row) => base + row));
  }

  /** The rows, hidden ones aside, that have this hash in a column. They come in reading order. */
  rowsWith(column: 'idHash' | 'textHash', hash: number): number[] {
    const hashes = this.columns[column];
    const rows: number[] = [];
    for (let row = hashes.indexOf(hash); row >= 0; row = hashes.indexOf(hash, row + 1)) {
      if (this.visibility[row] !== HIDDEN) rows.push(row);
    }
    return rows.sort((a, b) => (this.order[a] as number) - (this.order[b] as number));
  }

  private addColumns({ columns, footer }: Segment, base: number): void {
    for (const name of COLUMN_NAMES) this.columns[name].set(columns[name], base);
    const { facet } = this.columns;
    const known = this.facets.length;
    if (known) for (let row = base; row < base + footer.count; row++) (facet[row] as number) += known;
    for (const each of footer.facets) this.facets.push(each);
  }

  private addUnit({ key, source, unit }: FoundUnit, record: UnitRecord, bases: Map<string, number>): void {
    const { sequence, order, unitIndex, units } = this;
    const first = units.at(-1)?.end ?? 0;
    let end = first;
    for (const span of record.spans) {
      const start = (bases.get(span[0]) as number) + span[1];
      this.live.fill(1, start, start + span[2]);
      for (let row = start; row < start + span[2]; row++) {
        order[row] = end;
        unitIndex[row] = units.length;
        sequence[end++] = row;
      }
    }
    units.push({ key, source, unit, record, first, end });
  }
}
