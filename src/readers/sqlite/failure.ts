import { messageOf, RecallError } from '../../contract/errors.ts';
import type { Warning } from '../../contract/memory.ts';
import { plural } from '../../text/display.ts';

/** A database file, and the name of the program that writes it. */
export interface DatabaseFile {
  file: string;
  owner: string;
}

const LOCKED = /is locked|locking protocol/;
const DAMAGED = /not a database|malformed|corrupt/;
const INTERRUPTED = /readonly database/;
const OTHER_SCHEMA = /no such (?:table|column)/;

export const isLocked = (error: unknown): boolean => LOCKED.test(messageOf(error));

/** Whether the owner may have been opening, closing or recovering its log at that very moment. */
export const mayPass = (error: unknown): boolean =>
  !(error instanceof RecallError) && /unable to open|readonly database|disk I\/O/.test(messageOf(error));

export function busyError({ file, owner }: DatabaseFile): RecallError {
  return new RecallError('STORE_BUSY', `${owner} is writing ${file}. Try again in a moment.`, { path: file });
}

export function noBackendError({ file }: DatabaseFile): RecallError {
  const message =
    `Cannot read ${file}: Node ${process.versions.node} has no usable node:sqlite, and no sqlite3 program is on the ` +
    'PATH outside the project. Install sqlite3, or use Node 22.15 or later.';
  return new RecallError('STORE_ERROR', message, { path: file });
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
  if (isLocked(error)) return busyError({ file, owner });
  const cause = messageOf(error);
  return new RecallError('STORE_ERROR', `Cannot read ${file}: ${cause}. ${suggestRemedy(cause, owner)}`, {
    path: file,
  });
}

/** The warning for a session's rows of broken JSON, if it has any. */
export function brokenRowWarnings(count: number, session: string, path: string): Warning[] {
  const message = `Skipped ${plural(count, 'row')} of broken JSON in session ${session} of ${path}.`;
  return count > 0 ? [{ code: 'rows_skipped', message, path, count }] : [];
}
