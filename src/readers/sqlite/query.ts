import { setTimeout as pause } from 'node:timers/promises';
import type { Scan } from '../../sources/source.ts';
import { type Access, chooseAccess, lacksIndex } from './access.ts';
import { builtinBackend } from './builtin.ts';
import { busyError, type DatabaseFile, databaseError, mayPass, noBackendError } from './failure.ts';
import { programBackend } from './program.ts';
import type { Backend, SqlRow } from './sql.ts';

const ATTEMPTS = 4;
const PAUSE_MS = 25;
// `trusted_schema` must stay on: Kilo indexes `json_extract`, and without it an older SQLite calls that file malformed.
const SETUP = 'PRAGMA busy_timeout=500; PRAGMA temp_store=MEMORY; BEGIN;';

// Gives nothing if a writer spoiled the read, which can also look like a damaged file.
async function readOnce(backend: Backend, access: Access, statements: string[]): Promise<SqlRow[][] | undefined> {
  try {
    const results = await backend(access.uri, access.pragmas + SETUP, statements);
    return access.held() ? results : undefined;
  } catch (error) {
    if (access.held()) throw error;
    return undefined;
  }
}

/** Runs statements in one read transaction, and again if the owner opened or closed the database meanwhile. */
export async function query(scan: Scan, store: DatabaseFile, statements: string[]): Promise<SqlRow[][]> {
  const backend = builtinBackend() ?? (await programBackend(scan));
  if (!backend) throw noBackendError(store);
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      // An owner that is closing removes the index just before the log. Waiting saves a copy of the database.
      if (lacksIndex(store.file)) await pause(PAUSE_MS);
      const results = await readOnce(backend, chooseAccess(store.file, scan.environment), statements);
      if (results) return results;
    } catch (error) {
      if (attempt === ATTEMPTS || !mayPass(error)) throw databaseError(store, error);
    }
    await pause(PAUSE_MS);
  }
  throw busyError(store);
}
