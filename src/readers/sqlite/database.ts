import { quietStat, realPath } from '../../project/paths.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { statFile } from '../files.ts';
import { asArray } from '../jsonl/fields.ts';
import { stampOf } from '../stamps.ts';
import { isOpenHere, readStart } from './access.ts';
import { databaseError, query } from './query.ts';
import { asText, literals, type SqlRow } from './sql.ts';

/** An SQLite file that another program owns. Nothing is opened until `query`, and nothing stays open after it. */
export interface Database {
  path: string;

  /** The name of that program, for errors. */
  owner: string;
  /** Differs after every commit. */
  stamp: string;
  /** The rows of each statement, all from one state of the database. */
  query(...statements: string[]): Promise<SqlRow[][]>;
}

/** The database at `path`, if one is there. */
export function findDatabase(scan: Scan, path: string, owner: string): Database | undefined {
  const stats = statFile(scan, path);
  if (!stats?.size) {
    scan.looked(path, stats ? 'skipped' : 'absent', stats && 'the file is empty');
    return undefined;
  }
  // SQLite keeps the log beside the file that a symlink leads to.
  const file = realPath(path);
  return {
    path,
    owner,
    stamp: `${stampOf(stats)}/${stampLog(file)}`,
    query: (...statements) => query(scan, { file, owner }, statements),
  };
}

/** The two copies of the header of a log's index. Readers write only to what comes after them. */
const INDEX_HEADER_BYTES = 96;

// A commit is written to the log, then flushed, and only then shown to readers by the header of the log's index.
function stampLog(file: string): string {
  const log = quietStat(`${file}-wal`);
  if (!log) return '';
  // With the header out of reach, no stamp can vouch for anything.
  if (isOpenHere(file)) return String(Math.random());
  const header = quietStat(`${file}-shm`)?.isFile() ? readStart(`${file}-shm`, INDEX_HEADER_BYTES) : undefined;
  // A reader that runs as root makes SQLite `chown` the log, so its change time says nothing.
  return `${stampOf({ ...log, ctimeMs: log.mtimeMs })}/${shortHash(header?.toString('hex') ?? '')}`;
}

/** The columns of each table that exists. */
export type Tables = Record<string, string[] | undefined>;

interface Schema {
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
  const tables = Object.fromEntries(found.map(([name, columns]) => [asText(name), asArray(columns).map(asText)]));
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
