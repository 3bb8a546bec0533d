import { constants, copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError, messageOf, RecallError } from '../../contract/errors.ts';
import { type Environment, tempHome } from '../../project/environment.ts';

/** The queries of one call share a copy; a server does not keep it between calls. */
const IDLE_MS = 10_000;

interface Copy {
  state: string;
  folder: string;
  expiry: NodeJS.Timeout;
}

const copies = new Map<string, Copy>();

function discardCopy(file: string): void {
  const copy = copies.get(file);
  if (!copy) return;
  copies.delete(file);
  clearTimeout(copy.expiry);
  try {
    rmSync(copy.folder, { recursive: true, force: true });
  } catch (error) {
    // Windows refuses while a query has the copy open; the folder is private, and in the temp directory.
    if (!isSystemError(error)) throw error;
  }
}

process.once('exit', () => {
  for (const file of copies.keys()) discardCopy(file);
});

function makeCopy(file: string, state: string, environment: Environment): Copy {
  try {
    const folder = mkdtempSync(join(tempHome(environment), 'memory-recall-sqlite-'));
    const copy = { state, folder, expiry: setTimeout(discardCopy, IDLE_MS, file).unref() };
    copies.set(file, copy);
    for (const suffix of ['', '-wal']) {
      copyFileSync(file + suffix, join(folder, `copy${suffix}`), constants.COPYFILE_FICLONE);
    }
    return copy;
  } catch (error) {
    discardCopy(file);
    const message =
      `${file} has a -wal file but no -shm file, so it is read from a copy, which could not be made ` +
      `(${messageOf(error)}). Start the program that owns it once, or set TMPDIR to a folder with room.`;
    throw new RecallError('STORE_ERROR', message, { path: file });
  }
}

/** The path of a temporary copy of a database and its log, made again whenever `state` differs. */
export function privateCopy(file: string, state: string, environment: Environment): string {
  if (copies.get(file)?.state !== state) discardCopy(file);
  const copy = copies.get(file) ?? makeCopy(file, state, environment);
  copy.expiry.refresh();
  return join(copy.folder, 'copy');
}
