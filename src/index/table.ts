import { addToGroup } from '../contract/groups.ts';
import { KEY_END } from './keys.ts';
import type { Facet, Provenance, Stored, Traits } from './row.ts';
import { type Columns, createColumns } from './segment/format.ts';
import { decodeOccurrences, type Occurrences } from './segment/postings.ts';
import type { Segment } from './segment/reader.ts';
import { numberKind } from './totals.ts';

/** A segment, and the number that its first row has in the table. */
interface Part {
  segment: Segment;
  base: number;
}

/**
 * Several segments as one table of rows, dead ones included. A row's number depends on how the cache grew, so nothing
 * that reaches an answer may.
 *
 * Every row has a value in every column, which is why the accessors cast.
 */
export class Table {
  readonly size: number;
  /** For loops over all rows. Other code calls the accessors. */
  readonly columns: Columns;
  /** A value may stand once for each segment. */
  readonly allTraits: Traits[] = [];
  readonly provenances: Provenance[] = [];
  /** The number of the kind of each of `allTraits`. */
  readonly kindByTraits: Uint8Array;
  private readonly parts = new Map<string, Part>();
  private readonly facets = new Map<number, Facet>();
  private readonly marksByTest = new Map<unknown, Uint8Array>();
  /** Where the terms that were listed stand. A rare one is then not looked for in every segment again. */
  private readonly partsByTerm = new Map<string, Part[]>();

  constructor(segments: Segment[]) {
    this.size = segments.reduce((sum, { footer }) => sum + footer.count, 0);
    this.columns = createColumns(this.size);
    let base = 0;
    for (const segment of segments) {
      const { count, traits, provenances } = segment.footer;
      this.parts.set(segment.name, { segment, base });
      segment.readColumns(this.columns, base);
      appendValues(this.allTraits, traits, this.columns.traits.subarray(base, base + count));
      appendValues(this.provenances, provenances, this.columns.provenance.subarray(base, base + count));
      base += count;
    }
    this.kindByTraits = new Uint8Array(this.allTraits.map(({ kind }) => numberKind(kind)));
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

  /** The words of a row's content. */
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

  /** Of the whole entry, as `textHash` is. */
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

  /** Quicker than `facet`, where the session does not matter. */
  traits(row: number): Traits {
    return this.allTraits[this.traitsNumber(row)] as Traits;
  }

  provenance(row: number): Provenance {
    return this.provenances[this.provenanceNumber(row)] as Provenance;
  }

  facet(row: number): Facet {
    const key = this.provenanceNumber(row) * this.allTraits.length + this.traitsNumber(row);
    let facet = this.facets.get(key);
    if (!facet) {
      facet = { ...this.traits(row), ...this.provenance(row) };
      this.facets.set(key, facet);
    }
    return facet;
  }

  stored(row: number): Stored {
    for (const { segment, base } of this.parts.values()) {
      if (row < base + segment.footer.count) return segment.stored(row - base);
    }
    throw new RangeError(`There is no row ${row}.`);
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

  /** The number that a segment's first row has here. */
  firstRowOf(segment: string): number {
    const part = this.parts.get(segment);
    if (!part) throw new RangeError(`There is no segment ${segment}.`);
    return part.base;
  }

  /** The keys that start with `prefix`, sorted. Some may occur in dead rows only. */
  keys(prefix: string): string[] {
    return this.terms(prefix).map((term) => term.slice(0, -KEY_END.length));
  }

  /** The terms that start with `prefix`, sorted. Some may occur in dead rows only. */
  terms(prefix: string): string[] {
    const found = new Map<string, Part[]>();
    for (const part of this.parts.values()) {
      for (const term of part.segment.terms(prefix)) addToGroup(found, term, part);
    }
    for (const [term, parts] of found) this.partsByTerm.set(term, parts);
    return [...found.keys()].sort();
  }

  /** Where a term occurs in the rows that are 1 in `rows`, sorted. */
  occurrences(term: string, rows: Uint8Array): Occurrences {
    const lists = (this.partsByTerm.get(term) ?? [...this.parts.values()]).flatMap(({ segment, base }) => {
      const bytes = segment.postings(term);
      return bytes ? { bytes, base } : [];
    });
    return decodeOccurrences(lists, rows);
  }

  /** The rows that may hold `text` as it is spelled; no other row does. */
  *rowsThatMayHold(text: string): Generator<number> {
    for (const { segment, base } of this.parts.values()) for (const row of segment.findLiteral(text)) yield base + row;
  }
}

// Adds one segment's values to those of all, and makes its column point at their new places.
function appendValues<T>(all: T[], own: T[], column: Uint32Array): void {
  const shift = all.length;
  for (const value of own) all.push(value);
  if (shift) for (let row = 0; row < column.length; row++) (column[row] as number) += shift;
}
