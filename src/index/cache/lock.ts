import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError, systemCodeOf } from '../../contract/errors.ts';
import { ifPossible, retryWhileBusy } from './folders.ts';

/** Lets one call index while the others wait for its work. It only saves effort: two writers do no harm. */
export interface Lock {
  /** Tells those who wait that the holder is still at work. */
  touch(): void;
  release(): void;
}

const LOCK_NAME = 'lock';
const POLL_MS = 30;
const TOUCH_MS = 1000;
const ABANDONED_MS = 10_000;

/** Waits for the folder's lock for as long as `keepsWaiting` says so. Throws if the folder cannot be written. */
export async function takeLock(folder: string, keepsWaiting: () => boolean): Promise<Lock | undefined> {
  const path = join(folder, LOCK_NAME);
  while (!create(path)) {
    if (isAbandoned(path)) rmSync(path, { force: true, recursive: true });
    else if (!keepsWaiting()) return undefined;
    else await new Promise((wake) => setTimeout(wake, POLL_MS * (0.5 + Math.random())));
  }
  let touched = Date.now();
  return {
    touch() {
      if (Date.now() - touched < TOUCH_MS) return;
      touched = Date.now();
      ifPossible(() => utimesSync(path, new Date(), new Date()));
    },
    release: () => void ifPossible(() => readHolder(path) === process.pid && rmSync(path)),
  };
}

function create(path: string): boolean {
  try {
    retryWhileBusy(() => writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 }));
    return true;
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return false;
    // A full disk can leave the file behind, empty.
    ifPossible(() => rmSync(path));
    throw error;
  }
}

const readHolder = (path: string): number => Number(readFileSync(path, 'utf8'));

function isAbandoned(path: string): boolean {
  try {
    if (Math.abs(Date.now() - statSync(path).mtimeMs) > ABANDONED_MS) return true;
    const holder = readHolder(path);
    // Signal 0 only asks whether the process exists.
    if (holder > 0) process.kill(holder, 0);
    return false;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return systemCodeOf(error) === 'ESRCH';
  }
}
