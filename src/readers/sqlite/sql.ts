import { groupBy } from '../../contract/groups.ts';

/** One result row. Every statement selects a single `json_array(…)`, so both back ends give the same values. */
export type SqlRow = unknown[];

/** A string as an SQL value. Hexadecimal leaves nothing for SQL or the `sqlite3` shell to interpret. */
export const literal = (text: string): string => `CAST(x'${Buffer.from(text).toString('hex')}' AS TEXT)`;

/** Strings as the list of an `IN`. */
export const literals = (texts: string[]): string => `(${texts.map(literal).join(',')})`;

/** An expression for the JSON list of two or more fields of a column, or NULL if the column holds broken JSON. */
export function selectJsonFields(column: string, ...fields: string[]): string {
  const paths = fields.map((field) => `'$.${field}'`).join(',');
  return `json(CASE WHEN json_valid(${column}) THEN json_extract(${column},${paths}) END)`;
}

// SQLite lets any column hold any type, so each value is checked as it is taken.
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asNumber = (value: unknown): number => (typeof value === 'number' ? value : 0);
/** A statement that gives nothing, in place of one for a table that this version of a store lacks. */
export const NO_ROWS = 'SELECT json_array() WHERE 0';

/** Rows by the value of one column. */
export const groupRows = (rows: SqlRow[], column: number): Map<unknown, SqlRow[]> =>
  groupBy(rows, (row) => row[column]);
