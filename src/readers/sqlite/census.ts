// Shows that a table has lost no row, without reading its rows.
import { asNumber, type SqlRow } from './sql.ts';

/** A table's number of rows, and the row id and `id` of its last row. */
export type Census = [count: number, lastRowId: number, lastId: unknown];

/** The statement for a table's census, and for what has become of an earlier one. */
export function censusQuery(table: string, earlier?: Census): string {
  const last = `(SELECT max(rowid) FROM ${table})`;
  const earlierLast = earlier?.[1] ?? last;
  const idAt = (rowId: string | number): string => `(SELECT hex(id) FROM ${table} WHERE rowid = ${rowId})`;
  return `SELECT json_array((SELECT count(*) FROM ${table}), ${last}, ${idAt(last)},
    (SELECT count(*) FROM ${table} WHERE rowid > ${earlierLast}), ${idAt(earlierLast)})`;
}

export const toCensus = ([count, lastRowId, lastId]: SqlRow): Census => [asNumber(count), asNumber(lastRowId), lastId];

/** SQLite gives a row id out again only after the last row was deleted. While that stands, new rows come after it. */
export const hasLostNoRow = ([count, , lastId]: Census, [countNow, , , added, idNow]: SqlRow): boolean =>
  idNow === lastId && asNumber(countNow) - asNumber(added) === count;
