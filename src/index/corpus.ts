import type { Kind, SourceName } from '../contract/memory.ts';
import type { Unit } from '../sources/source.ts';
import { hashText } from '../text/hash.ts';
import type { UnitRecord } from './cache/manifest.ts';
import type { CacheReader } from './cache/reader.ts';
import { KEY_END } from './keys.ts';
import type { Provenance, Row, Stored } from './row.ts';
import { itemAt } from './segment/format.ts';
import { Table } from './table.ts';
import { addRow, createTotals, numberKind, type Totals } from './totals.ts';

/** A unit as it is handed to the index. */
export interface FoundUnit {
  /** Unique among all sources. */
  key: string;
  source: SourceName;
  unit: Unit;
  /** What was read of it before will do, even if it has changed since. */
  staysAsRead?: boolean;
  /** Gives the id under which a row of it is forgotten, if it is. */
  findForgotten?(row: Row): string | undefined;
}

/** A unit with its rows, which are `sequence[first]` up to `sequence[end - 1]`. */
export interface IndexedUnit extends FoundUnit {
  record: UnitRecord;
  first: number;
  end: number;
  /** Whether all its rows are `VISIBLE`. */
  isAllVisible: boolean;
  /** A program wrote the prompts of its session. */
  isAutomated?: boolean;
}

/** How a row takes part. A dead row is `HIDDEN`. */
export const HIDDEN = 0;
export const VISIBLE = 1;
/** A turn of the asking session, or a copy in a fork: only a `session` filter brings it back. */
export const BY_SESSION = 2;

/**
 * The table as one call sees it: which rows are live, in which units and order, and which of them may be shown.
 * An answer takes its order from `order`, and its statistics from visible rows alone.
 */
export class Corpus extends Table {
  readonly units: IndexedUnit[] = [];
  /** The live rows, unit by unit, in reading order. */
  readonly sequence: Int32Array;
  /** Each live row's `unitNumber`, for loops over all rows. */
  readonly unitIndex = new Int32Array(this.size);
  /** Only `setVisibility` changes it. */
  readonly visibility: Uint8Array;
  /** New ids for rows whose own id is taken by another memory. */
  readonly renamed = new Map<number, string>();
  /** Each live row's place in `sequence`. */
  private readonly places = new Int32Array(this.size);
  /** 1 for each row that some unit covers. */
  private readonly live = new Uint8Array(this.size);

  /** The rows of a record whose unit is not among `units` are dead. Each record has its summary afterwards. */
  constructor(units: FoundUnit[], records: Map<string, UnitRecord>, cache: CacheReader) {
    const names = new Set([...records.values()].flatMap(({ spans }) => spans.map(([segment]) => segment)));
    super([...names].map((name) => cache.segment(name)));
    this.sequence = new Int32Array(this.size);
    let end = 0;
    for (const found of units) {
      const record = records.get(found.key);
      if (record) end = this.addUnit(found, record, end);
    }
    this.sequence = this.sequence.subarray(0, end);
    this.visibility = this.live.slice();
    summarize(this, [...records.values()]);
  }

  /** A live row's place in `sequence`. */
  order(row: number): number {
    return this.places[row] as number;
  }

  /** The row at a place in `sequence`. */
  rowAt(place: number): number {
    return this.sequence[place] as number;
  }

  /** The place of a live row's unit in `units`. */
  unitNumber(row: number): number {
    return this.unitIndex[row] as number;
  }

  unit(row: number): IndexedUnit {
    return itemAt(this.units, this.unitNumber(row));
  }

  rowsOf({ first, end }: IndexedUnit): Int32Array {
    return this.sequence.subarray(first, end);
  }

  setVisibility(row: number, state: number): void {
    this.visibility[row] = state;
    if (state !== VISIBLE) this.unit(row).isAllVisible = false;
  }

  /** The id of the whole entry to which a row belongs. */
  entryId(row: number, { id }: Stored = this.stored(row)): string {
    return this.renamed.get(row) ?? id;
  }

  /** Gives a row's entry another id, for this call. */
  rename(row: number, id: string): void {
    for (const piece of piecesFrom(this, row)) {
      this.renamed.set(piece, id);
      this.columns.idHash[piece] = hashText(id);
    }
  }

  /** The totals of a unit's `VISIBLE` rows. */
  sumVisible(unit: IndexedUnit): Totals {
    if (unit.isAllVisible && unit.record.totals) return unit.record.totals;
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

  /** The rows of the exchange to which a row belongs, in order. Outside a session, the pieces of its entry. */
  exchangeRows(row: number): Int32Array {
    let end = this.order(row) + 1;
    while (end < this.sequence.length && this.step(this.rowAt(end)) !== 0) end++;
    return this.sequence.subarray(this.exchangeStart(row), end);
  }

  /** The place in `sequence` at which a row's exchange starts. */
  exchangeStart(row: number): number {
    return this.order(row) - this.step(row);
  }

  /** The live rows, hidden ones too, whose provenance passes a test. They come in no order. */
  rowsFrom(test: (provenance: Provenance) => boolean): number[] {
    const passes = this.provenances.map(test);
    const rows: number[] = [];
    if (!passes.includes(true)) return rows;
    const { provenance } = this.columns;
    for (let row = 0; row < this.size; row++) if (passes[provenance[row] as number] && this.live[row]) rows.push(row);
    return rows;
  }

  /** The live rows that have a key, hidden ones too, in reading order. */
  rowsWithKey(key: string): number[] {
    const pairs = this.occurrences(key + KEY_END, this.live);
    return this.inOrder([...pairs.filter((_, at) => at % 2 === 0)]);
  }

  /** The rows, hidden ones aside, that have this hash in a column. They come in reading order. */
  rowsWith(column: 'idHash' | 'textHash', hash: number): number[] {
    const hashes = this.columns[column];
    const rows: number[] = [];
    for (let row = hashes.indexOf(hash); row >= 0; row = hashes.indexOf(hash, row + 1)) {
      if (this.visibility[row] !== HIDDEN) rows.push(row);
    }
    return this.inOrder(rows);
  }

  private inOrder(rows: number[]): number[] {
    return rows.sort((a, b) => this.order(a) - this.order(b));
  }

  // Gives the place in `sequence` that follows the unit.
  private addUnit({ key, source, unit }: FoundUnit, record: UnitRecord, first: number): number {
    const { sequence, places, live, unitIndex } = this;
    const number = this.units.length;
    let end = first;
    for (const [segment, start, count] of record.spans) {
      const firstRow = this.firstRowOf(segment) + start;
      for (let row = firstRow; row < firstRow + count; row++, end++) {
        sequence[end] = row;
        places[row] = end;
        unitIndex[row] = number;
        live[row] = 1;
      }
    }
    this.units.push({ key, source, unit, record, first, end, isAllVisible: true });
    return end;
  }
}

/** All the pieces of the entry to which a row belongs, in order. */
export function piecesFrom(corpus: Corpus, row: number): number[] {
  if (corpus.piece(row) === 0) return [row];
  const first = corpus.order(row) - corpus.piece(row) + 1;
  let end = first + 1;
  while (end < corpus.sequence.length && corpus.piece(corpus.rowAt(end)) === end - first + 1) end++;
  return [...corpus.sequence.subarray(first, end)];
}

// What a call would otherwise find out by visiting every row is worked out once for each unit, and kept in its record.
// This gives `totals` to the records that lack them, and sets `sharesIds` on those and on all that have an id of theirs.
function summarize(table: Table, records: UnitRecord[]): void {
  const fresh = records.filter(({ totals }) => !totals);
  if (!fresh.length) return;
  const owners = new Map<number, UnitRecord>();
  for (const record of [...fresh, ...records.filter(({ totals }) => totals)]) {
    const rows = listRows(table, record);
    for (const row of rows) {
      if (table.piece(row) > 1) continue;
      const owner = owners.get(table.idHash(row));
      if (owner) owner.sharesIds = record.sharesIds = true;
      else if (!record.totals) owners.set(table.idHash(row), record);
    }
    record.totals ??= sumRows(table, rows);
  }
}

function listRows(table: Table, { spans }: UnitRecord): number[] {
  const rows: number[] = [];
  for (const [segment, start, count] of spans) {
    const first = table.firstRowOf(segment) + start;
    for (let row = first; row < first + count; row++) rows.push(row);
  }
  return rows;
}

function sumRows(table: Table, rows: Iterable<number>): Totals {
  const totals = createTotals();
  for (const row of rows) addRow(totals, table.kindNumber(row), table.wordCount(row), table.step(row) === 0);
  return totals;
}
