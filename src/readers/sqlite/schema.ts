import type { Database } from './database.ts';
import { databaseError } from './failure.ts';
import { asList, asText, literals } from './sql.ts';

/** The columns of each table that exists. */
export type Tables = Record<string, string[] | undefined>;

export interface Schema {
  tables: Tables;
  /** The file has no table at all: its owner has only just made it. */
  blank: boolean;
}

/** Looks for the named tables. A view or a virtual table, which could run for ever, does not count as one. */
export async function readSchema(database: Database, names: string[]): Promise<Schema> {
  const [found = [], anything = []] = await database.query(
    `SELECT json_array(t.name, json((SELECT json_group_array(c.name) FROM pragma_table_info(t.name) c)))
     FROM sqlite_master t WHERE t.type = 'table' AND t.rootpage > 0 AND t.name IN ${literals(names)}`,
    'SELECT json_array(1) FROM sqlite_master LIMIT 1',
  );
  const tables = Object.fromEntries(found.map(([name, columns]) => [asText(name), asList(columns).map(asText)]));
  return { tables, blank: anything.length === 0 };
}

/** A column's name, or `NULL` in a version of the store that lacks it. */
export const optionalColumn = (tables: Tables, table: string, column: string): string =>
  tables[table]?.includes(column) ? `${table}.${column}` : 'NULL';

/** Throws unless all these tables exist. */
export function requireTables({ path, owner }: Database, tables: Tables, names: string[]): void {
  const missing = names.find((name) => !tables[name]);
  if (missing) throw databaseError({ file: path, owner }, `no such table: ${missing}`);
}

/** An expression for the size of a column's value that any SQLite knows. It loads the value. */
export const loadedSize = (column: string): string => `length(CAST(${column} AS BLOB))`;

/** An expression for the size of a column's value. From SQLite 3.43 on, that is known without loading the value. */
export async function sizeExpression(database: Database, column: string): Promise<string> {
  const [rows] = await database.query('SELECT json_array(sqlite_version())');
  const [major = 0, minor = 0] = asText(rows?.[0]?.[0]).split('.').map(Number);
  return major > 3 || minor >= 43 ? `octet_length(${column})` : loadedSize(column);
}
