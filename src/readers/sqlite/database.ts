import { type Stats, statSync } from 'node:fs';
import { realPath } from '../../project/paths.ts';
import type { Scan } from '../../sources/source.ts';
import { stampOf, statFile } from '../files.ts';
import type { SqlRow } from './sql.ts';

/** An SQLite file that another program owns. Nothing is opened until `query`, and nothing stays open after it. */
export interface Database {
  path: string;
  /** Where `path` leads. */
  file: string;
  /** The name of that program, for errors. */
  owner: string;
  /** Differs after every commit. */
  stamp: string;
  /** The rows of each statement, all from one state of the database. */
  query(...statements: string[]): Promise<SqlRow[][]>;
}

// A reader that runs as root makes SQLite `chown` the log, so its change time says nothing.
const logStamp = (stats: Stats | undefined): string => (stats ? stampOf({ ...stats, ctimeMs: stats.mtimeMs }) : '');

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
    file,
    owner,
    stamp: `${stampOf(stats)}/${logStamp(statSync(`${file}-wal`, { throwIfNoEntry: false }))}`,
    query: async (...statements) => (await import('./query.ts')).query(scan, { file, owner }, statements),
  };
}
