// Joins the columns of several segments.
import { type Column, type ColumnName, type Columns, createColumn } from './segment/columns.ts';
import type { Segment } from './segment/reader.ts';

/** A segment, and the numbers that its first row, traits and provenance have in the corpus. */
export interface Part {
  segment: Segment;
  base: number;
  firstTraits: number;
  firstProvenance: number;
}

/** The columns of all parts. Those that a search can do without are read when they are first used. */
export function readTable(parts: Part[], size: number): Columns {
  const rare: Partial<Columns> = {};
  function readOnce<Name extends ColumnName>(name: Name): Columns[Name] {
    rare[name] ??= read(name);
    return rare[name] as Columns[Name];
  }
  function read<Name extends ColumnName>(name: Name, shiftOf = (_: Part): number => 0): Columns[Name] {
    const largest = parts.reduce((most, part) => Math.max(most, part.segment.largestIn(name) + shiftOf(part)), 0);
    const column = createColumn(name, size, largest);
    for (const part of parts) {
      const { segment, base } = part;
      const own = segment.readColumn(name, column.subarray(base, base + segment.footer.count));
      if (shiftOf(part)) addToAll(own, shiftOf(part));
    }
    return column;
  }
  return {
    time: read('time'),
    textHash: read('textHash'),
    traits: read('traits', ({ firstTraits }) => firstTraits),
    provenance: read('provenance', ({ firstProvenance }) => firstProvenance),
    length: read('length'),
    piece: read('piece'),
    step: read('step'),
    cues: read('cues'),
    get idHash() {
      return readOnce('idHash');
    },
    get position() {
      return readOnce('position');
    },
  };
}

function addToAll(column: Column, amount: number): void {
  for (let row = 0, end = column.length; row < end; row++) (column[row] as number) += amount;
}
