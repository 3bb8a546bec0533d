// What a call would otherwise find out by visiting every row is worked out once for each unit, and kept in its record.

import type { FoundUnit } from '../memory/discover.ts';
import type { UnitRecord } from './cache/manifest.ts';
import type { CacheReader } from './cache/reader.ts';
import { Corpus } from './corpus.ts';
import { IdTable } from './id-table.ts';
import type { WholeNumbers } from './segment/columns.ts';
import type { Segment } from './segment/reader.ts';
import { sumRows } from './totals.ts';

/** The corpus of some units. Each of the records has its summary afterwards. */
export function buildCorpus(units: FoundUnit[], records: Map<string, UnitRecord>, cache: CacheReader): Corpus {
  const corpus = new Corpus(units, records, (name) => cache.segment(name) as Segment);
  summarize(corpus, records.values());
  return corpus;
}

// Gives `totals` to the records that lack them, and sets `sharesIds` on those and on all that have an id of theirs.
function summarize(corpus: Corpus, records: Iterable<UnitRecord>): void {
  const [fresh, known]: [UnitRecord[], UnitRecord[]] = [[], []];
  for (const record of records) (record.totals ? known : fresh).push(record);
  if (!fresh.length) return;
  const { idHash, piece } = corpus.columns;
  const rowsOfFresh = fresh.map((record) => corpus.listRows(record));
  const ids = new IdTable(
    idHash,
    rowsOfFresh.reduce((sum, { length }) => sum + length, 0),
  );
  const isShared = new Uint8Array(corpus.size);
  for (const rows of rowsOfFresh) claimIds(rows, piece, ids, isShared);
  for (const record of known) {
    for (const [segment, start, count] of record.spans) {
      if (findClaimed(corpus.firstRowOf(segment) + start, count, ids, isShared)) record.sharesIds = true;
    }
  }
  fresh.forEach((record, at) => {
    const rows = rowsOfFresh[at] as Int32Array;
    record.totals = sumRows(corpus, rows);
    record.sharesIds = rows.some((row) => isShared[row]) || undefined;
  });
}

function claimIds(rows: Int32Array, piece: WholeNumbers, ids: IdTable, isShared: Uint8Array): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const owner = (piece[row] as number) > 1 ? row : ids.claim(row);
    if (owner === row) continue;
    isShared[owner] = 1;
    isShared[row] = 1;
  }
}

function findClaimed(first: number, count: number, ids: IdTable, isShared: Uint8Array): boolean {
  let isFound = false;
  for (let row = first; row < first + count; row++) {
    const owner = ids.find(row);
    if (owner < 0) continue;
    isShared[owner] = 1;
    isFound = true;
  }
  return isFound;
}
