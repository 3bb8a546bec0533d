import { setTimeout as pause } from 'node:timers/promises';
import { messageOf, RecallError } from '../../contract/errors.ts';
import type { Scan } from '../../sources/source.ts';
import { type Access, chooseAccess, isOpenHere, lacksIndex } from './access.ts';
import { type Backend, builtinBackend, programBackend } from './backends.ts';
import type { SqlRow } from './sql.ts';

/** The wait before each attempt. */
const PAUSES_MS = [0, 25, 25, 50, 100, 300];

const CLOSING_MS = 25;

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

/** Runs statements in one read transaction, and again if the owner wrote, opened or closed the database meanwhile. */
export async function query(scan: Scan, store: DatabaseFile, statements: string[]): Promise<SqlRow[][]> {
  for (const [attempt, wait] of PAUSES_MS.entries()) {
    try {
      if (wait > 0) await pause(wait);
      // An owner that is closing removes the index just before the log. Waiting saves a copy of the database.
      if (lacksIndex(store.file)) await pause(CLOSING_MS);
      const backend = chooseBackend(scan, store.file);
      const access = chooseAccess(store.file, scan.environment);
      const results = access && (await readOnce(backend, access, statements));
      if (results) return results;
    } catch (error) {
      if (attempt === PAUSES_MS.length - 1 || !mayPass(error)) throw databaseError(store, error);
    }
  }
  throw busyError(store);
}

function chooseBackend(scan: Scan, file: string): Backend {
  const isShared = isOpenHere(file);
  const backend = (isShared ? undefined : builtinBackend()) ?? programBackend(scan);
  if (backend) return backend;
  const [cause, remedy] = isShared
    ? ['this process has it open, so another must read it', 'run the recall command in place of the library']
    : [`Node ${process.versions.node} has no usable node:sqlite`, 'use Node 22.15 or later'];
  const message = `Cannot read ${file}: ${cause}, and no sqlite3 program is on the PATH outside the project. Install sqlite3, or ${remedy}.`;
  throw new RecallError('STORE_ERROR', message, { path: file });
}

/** A database file, and the name of the program that writes it. */
interface DatabaseFile {
  file: string;
  owner: string;
}

const LOCKED = /is locked|locking protocol/;
const DAMAGED = /not a database|malformed|corrupt/;
const INTERRUPTED = /readonly database/;
const OTHER_SCHEMA = /no such (?:table|column)/;

/** Whether the owner may have been opening, closing or recovering its log at that very moment. */
const mayPass = (error: unknown): boolean =>
  !(error instanceof RecallError) && /unable to open|readonly database|disk I\/O/.test(messageOf(error));

function busyError({ file, owner }: DatabaseFile): RecallError {
  const message = `${owner} is writing ${file}. Try again in a moment. If it was stopped while it wrote, start it once.`;
  return new RecallError('STORE_BUSY', message, { path: file });
}

function suggestRemedy(cause: string, owner: string): string {
  if (DAMAGED.test(cause)) return 'Restore it from a backup, or rebuild it with the .recover command of sqlite3.';
  if (INTERRUPTED.test(cause)) return `A write was interrupted: start ${owner} once, and it will repair the file.`;
  if (OTHER_SCHEMA.test(cause)) return `This is not a layout of ${owner} that is known here: update both programs.`;
  if (cause.includes('no such function')) return 'Install a newer sqlite3, or use Node 22.15 or later.';
  return 'Check that you may read it, and the -wal and -shm files beside it.';
}

/** The public form of what SQLite or the file system threw. */
export function databaseError({ file, owner }: DatabaseFile, error: unknown): RecallError {
  if (error instanceof RecallError) return error;
  if (LOCKED.test(messageOf(error))) return busyError({ file, owner });
  const cause = messageOf(error);
  return new RecallError('STORE_ERROR', `Cannot read ${file}: ${cause}. ${suggestRemedy(cause, owner)}`, {
    path: file,
  });
}
