import type { Kind } from '../contract/memory.ts';
import type { FoundUnit } from '../memory/discover.ts';
import { countRecordRows, type UnitRecord } from './cache/manifest.ts';
import { KEY_END } from './keys.ts';
import type { Facet, Provenance, Stored, Traits } from './row.ts';
import { type Columns, createWholeNumbers, type WholeNumbers } from './segment/columns.ts';
import type { Occurrences } from './segment/format.ts';
import { IntList } from './segment/int-list.ts';
import { findLiteral } from './segment/literal.ts';
import { decodeOccurrences } from './segment/postings-reader.ts';
import type { Segment } from './segment/reader.ts';
import { type Part, readTable } from './table.ts';
import { numberKind, sumRows, type Totals } from './totals.ts';

/** A unit with its rows, which are `sequence[first]` up to `sequence[end - 1]`. */
export interface IndexedUnit extends FoundUnit {
  record: UnitRecord;
  first: number;
  end: number;
  /** Whether all its rows are `VISIBLE`. */
  isAllVisible: boolean;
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
  /** What `columns.traits` and `columns.provenance` point into. A value may stand once for each segment. */
  readonly allTraits: Traits[];
  readonly provenances: Provenance[];
  /** The number of the kind of each of `allTraits`. */
  readonly kindByTraits: Uint8Array;
  readonly units: IndexedUnit[] = [];
  /** The live rows, unit by unit, in reading order. */
  readonly sequence: Int32Array;
  /** Each live row's place in `sequence`, and its unit's place in `units`. */
  private readonly places: Int32Array;
  readonly unitIndex: WholeNumbers;
  /** Only `setVisibility` changes it. */
  readonly visibility: Uint8Array;
  /** New ids for rows whose own id is taken by another memory. */
  readonly renamed = new Map<number, string>();
  /** 1 for each row that some unit covers. */
  private readonly live: Uint8Array;
  private readonly parts: Part[] = [];
  private readonly bases = new Map<string, number>();
  private readonly facets = new Map<number, Facet>();
  private readonly marksByTest = new Map<unknown, Uint8Array>();
  /** Where the terms that were listed stand. A rare one is then not looked for in every segment again. */
  private readonly partsByTerm = new Map<string, Part[]>();
  private readonly decoded = new IntList();

  /** The rows of a record whose unit is not among `units` are dead. */
  constructor(units: FoundUnit[], records: Map<string, UnitRecord>, openSegment: (name: string) => Segment) {
    let [size, firstTraits, firstProvenance] = [0, 0, 0];
    records.forEach(({ spans }) => {
      for (const span of spans) {
        if (this.bases.has(span[0])) continue;
        const segment = openSegment(span[0]);
        this.bases.set(span[0], size);
        this.parts.push({ segment, base: size, firstTraits, firstProvenance });
        size += segment.footer.count;
        firstTraits += segment.footer.traits.length;
        firstProvenance += segment.footer.provenances.length;
      }
    });
    this.size = size;
    this.columns = readTable(this.parts, size);
    this.allTraits = this.parts.flatMap(({ segment }) => segment.footer.traits);
    this.provenances = this.parts.flatMap(({ segment }) => segment.footer.provenances);
    this.kindByTraits = new Uint8Array(this.allTraits.map(({ kind }) => numberKind(kind)));
    this.places = new Int32Array(size);
    this.unitIndex = createWholeNumbers(size, units.length);
    this.live = new Uint8Array(size);
    this.sequence = new Int32Array(size);
    let end = 0;
    for (const found of units) {
      const record = records.get(found.key);
      if (record) end = this.addUnit(found, record, end);
    }
    this.sequence = this.sequence.subarray(0, end);
    this.visibility = this.live.slice();
  }

  /** Epoch milliseconds, or `NaN`. */
  time(row: number): number {
    return this.columns.time[row] as number;
  }

  /** 0 for a whole entry; pieces count from 1. */
  piece(row: number): number {
    return this.columns.piece[row] as number;
  }

  /** A row's place in its exchange, from 0. */
  step(row: number): number {
    return this.columns.step[row] as number;
  }

  wordCount(row: number): number {
    return this.columns.length[row] as number;
  }

  /** The bits of `text/cues.ts`. */
  cues(row: number): number {
    return this.columns.cues[row] as number;
  }

  /** Where a row's entry stands in its unit. */
  position(row: number): number {
    return this.columns.position[row] as number;
  }

  idHash(row: number): number {
    return this.columns.idHash[row] as number;
  }

  textHash(row: number): number {
    return this.columns.textHash[row] as number;
  }

  /** A row's place in `allTraits`. */
  traitsNumber(row: number): number {
    return this.columns.traits[row] as number;
  }

  /** A row's place in `provenances`. */
  provenanceNumber(row: number): number {
    return this.columns.provenance[row] as number;
  }

  /** The place of a row's kind in `KINDS`. */
  kindNumber(row: number): number {
    return this.kindByTraits[this.traitsNumber(row)] as number;
  }

  /** The place of a live row's unit in `units`. */
  unitNumber(row: number): number {
    return this.unitIndex[row] as number;
  }

  /** A live row's place in `sequence`. */
  order(row: number): number {
    return this.places[row] as number;
  }

  /** The row at a place in `sequence`. */
  rowAt(place: number): number {
    return this.sequence[place] as number;
  }

  /** Quicker than `facet`, where the session does not matter. */
  traits(row: number): Traits {
    return this.allTraits[this.columns.traits[row] as number] as Traits;
  }

  /** 1 for each of `allTraits` that passes a test. The answer is kept for the same function. */
  markTraits(test: (traits: Traits) => boolean): Uint8Array {
    let marks = this.marksByTest.get(test);
    if (!marks) {
      marks = new Uint8Array(this.allTraits.map((traits) => Number(test(traits))));
      this.marksByTest.set(test, marks);
    }
    return marks;
  }

  provenance(row: number): Provenance {
    return this.provenances[this.columns.provenance[row] as number] as Provenance;
  }

  facet(row: number): Facet {
    const key = (this.columns.provenance[row] as number) * this.allTraits.length + (this.columns.traits[row] as number);
    let facet = this.facets.get(key);
    if (!facet) {
      facet = { ...this.traits(row), ...this.provenance(row) };
      this.facets.set(key, facet);
    }
    return facet;
  }

  setVisibility(row: number, state: number): void {
    this.visibility[row] = state;
    if (state !== VISIBLE) this.unit(row).isAllVisible = false;
  }

  /** The totals of a unit's `VISIBLE` rows. */
  sumVisible(unit: IndexedUnit): Totals {
    if (unit.isAllVisible) return unit.record.totals as Totals;
    return sumRows(
      this,
      this.rowsOf(unit).filter((row) => this.visibility[row] === VISIBLE),
    );
  }

  /** The units that have a row of this kind, hidden or not. */
  unitsWithKind(kind: Kind): IndexedUnit[] {
    const number = numberKind(kind);
    return this.units.filter(({ record }) => record.totals?.[number]);
  }

  /** The live rows, hidden ones too, whose provenance passes a test. They come in no order. */
  rowsFrom(test: (provenance: Provenance) => boolean): number[] {
    const rows: number[] = [];
    for (const { segment, base, firstProvenance } of this.parts) {
      const column = this.columns.provenance.subarray(base, base + segment.footer.count);
      segment.footer.provenances.forEach((provenance, at) => {
        if (!test(provenance)) return;
        const number = firstProvenance + at;
        for (let row = column.indexOf(number); row >= 0; row = column.indexOf(number, row + 1)) {
          if (this.live[base + row]) rows.push(base + row);
        }
      });
    }
    return rows;
  }

  /** The number that a segment's first row has here. */
  firstRowOf(segment: string): number {
    return this.bases.get(segment) as number;
  }

  /** The rows of any of the records, live or not. */
  listRows(record: UnitRecord): Int32Array {
    const rows = new Int32Array(countRecordRows(record));
    let size = 0;
    for (const [segment, start, count] of record.spans) {
      const first = this.firstRowOf(segment) + start;
      for (let row = first; row < first + count; row++) rows[size++] = row;
    }
    return rows;
  }

  unit(row: number): IndexedUnit {
    return this.units[this.unitIndex[row] as number] as IndexedUnit;
  }

  rowsOf({ first, end }: IndexedUnit): Int32Array {
    return this.sequence.subarray(first, end);
  }

  stored(row: number): Stored {
    const { segment, base } = this.parts.findLast((part) => part.base <= row) as Part;
    return segment.stored(row - base);
  }

  /** The id of the whole entry to which a row belongs. */
  entryId(row: number, { id }: Stored = this.stored(row)): string {
    return this.renamed.get(row) ?? id;
  }

  /** The rows of the exchange to which a row belongs, in order. Outside a session, the pieces of its entry. */
  exchangeRows(row: number): Int32Array {
    const { sequence, columns } = this;
    let end = this.order(row) + 1;
    while (end < sequence.length && columns.step[sequence[end] as number] !== 0) end++;
    return sequence.subarray(this.exchangeStart(row), end);
  }

  /** The place in `sequence` at which a row's exchange starts. */
  exchangeStart(row: number): number {
    return this.order(row) - (this.columns.step[row] as number);
  }

  /** The live rows that have a key, hidden ones too, in reading order. */
  rowsWithKey(key: string): number[] {
    const found = this.occurrences(key + KEY_END, this.live);
    const rows = Array.from({ length: found.length / 2 }, (_, at) => found[at * 2] as number);
    return rows.sort((a, b) => this.order(a) - this.order(b));
  }

  /** The keys that start with `prefix`, sorted. Some may occur in dead rows only. */
  keys(prefix: string): string[] {
    return this.terms(prefix).map((term) => term.slice(0, -KEY_END.length));
  }

  /** The terms that start with `prefix`, sorted. Some may occur in dead rows only. */
  terms(prefix: string): string[] {
    const found = new Map<string, Part[]>();
    for (const part of this.parts) {
      for (const term of part.segment.terms(prefix)) {
        const holders = found.get(term);
        if (holders) holders.push(part);
        else found.set(term, [part]);
      }
    }
    for (const [term, parts] of found) this.partsByTerm.set(term, parts);
    return [...found.keys()].sort();
  }

  /** Where a term occurs in the rows that are 1 in `rows`, sorted. */
  occurrences(term: string, rows: Uint8Array): Occurrences {
    const { decoded } = this;
    decoded.size = 0;
    for (const { segment, base } of this.partsByTerm.get(term) ?? this.parts) {
      const bytes = segment.postings(term);
      if (bytes) decodeOccurrences({ bytes, base }, rows, decoded);
    }
    return decoded.values.slice(0, decoded.size);
  }

  /** The rows that may hold `text` as it is spelled; no other row does. */
  *rowsThatMayHold(text: string): Generator<number> {
    for (const { segment, base } of this.parts) for (const row of findLiteral(segment, text)) yield base + row;
  }

  /** The rows, hidden ones aside, that have this hash in a column. They come in reading order. */
  rowsWith(column: 'idHash' | 'textHash', hash: number): number[] {
    const hashes = this.columns[column];
    const rows: number[] = [];
    for (let row = hashes.indexOf(hash); row >= 0; row = hashes.indexOf(hash, row + 1)) {
      if (this.visibility[row] !== HIDDEN) rows.push(row);
    }
    return rows.sort((a, b) => this.order(a) - this.order(b));
  }

  private addUnit({ key, source, unit }: FoundUnit, record: UnitRecord, first: number): number {
    let end = first;
    for (const span of record.spans) {
      this.numberRun(this.firstRowOf(span[0]) + span[1], end, span[2]);
      end += span[2];
    }
    this.units.push({ key, source, unit, record, first, end, isAllVisible: true });
    return end;
  }

  // Each loop over all rows is a small function of its own, which V8 optimises soonest.
  private numberRun(firstRow: number, firstPlace: number, count: number): void {
    const { sequence, places, live, unitIndex } = this;
    const unit = this.units.length;
    for (let row = firstRow, place = firstPlace; row < firstRow + count; row++, place++) {
      sequence[place] = row;
      places[row] = place;
      unitIndex[row] = unit;
      live[row] = 1;
    }
  }
}
