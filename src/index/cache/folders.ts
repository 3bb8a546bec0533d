import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isSystemError, systemCodeOf } from '../../contract/errors.ts';
import { type Environment, tempHome, usualCacheFolder } from '../../project/environment.ts';
import { quietList, quietStat } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { shortHash } from '../../text/hash.ts';

/** A place for one project's cache. */
export interface CacheFolder {
  path: string;
  /** Whether what is in it can be believed. */
  isTrusted(): boolean;
  /** Creates it for its owner's eyes only. Gives false if it cannot be trusted, and throws if the system refuses. */
  create(): boolean;
}

/** The page that `recall view` leaves in a cache folder. */
export const PAGE_NAME = 'memory.html';

const makePrivate = (path: string): void => void mkdirSync(path, { recursive: true, mode: 0o700 });

/** The user's cache, then the folder under the temp directory that takes over when that cannot be written. */
export function cacheFolders(environment: Environment, project: Project, allProjects: boolean): CacheFolder[] {
  const readable = basename(project.mainRoot).replace(/\W+/g, '-').slice(0, 32);
  const name = allProjects ? 'all-projects' : `${readable}-${shortHash(project.mainRoot)}`;
  const main = resolve(environment.variables.RECALL_CACHE_DIR || usualCacheFolder(environment), name);
  const temp = resolve(tempHome(environment), `memory-recall-${process.getuid?.() ?? 'cache'}`);
  return [
    {
      path: main,
      isTrusted: () => true,
      create() {
        makePrivate(main);
        return true;
      },
    },
    {
      path: join(temp, name),
      isTrusted: () => isPrivate(temp),
      create() {
        makePrivate(temp);
        if (!isPrivate(temp)) return false;
        makePrivate(join(temp, name));
        return true;
      },
    },
  ];
}

// Anyone can create a name in the temp directory, and could feed memories to a cache there or read them from it.
function isPrivate(path: string): boolean {
  const stats = ifPossible(() => lstatSync(path));
  const user = process.getuid?.();
  return !!stats?.isDirectory() && (user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0));
}

/** Runs a step on the cache's files that can be done without. If the system refuses it, it gives nothing. */
export function ifPossible<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** Replaces a file in one step, for its owner's eyes only. */
export function replaceFile(path: string, text: string, { flush = false } = {}): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
  makePrivate(dirname(path));
  try {
    writeFileSync(draft, text, { flush, mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The same for a value as JSON, unless the system refuses. */
export const saveIfPossible = (path: string, value: unknown): void =>
  ifPossible(() => replaceFile(path, `${JSON.stringify(value)}\n`));

/** The milliseconds since a file or folder last changed. One that is not there is as old as can be. */
export const ageOf = (path: string): number => Date.now() - (quietStat(path)?.mtimeMs ?? 0);

export const removeIfPossible = (path: string): void =>
  ifPossible(() => rmSync(path, { recursive: true, force: true }));

/** Removes all in a folder that has not changed for this many milliseconds. */
export function removeOlder(folder: string, age: number): void {
  for (const path of quietList(folder).map((name) => join(folder, name))) if (ageOf(path) > age) removeIfPossible(path);
}

const TRIES = process.platform === 'win32' ? 10 : 1;
const PAUSE_MS = 20;

/** Runs a file operation. Windows refuses one while another call has the file open, so there it is tried again. */
export function retryWhileBusy(operation: () => void): void {
  for (let left = TRIES - 1; left > 0; left--) {
    try {
      operation();
      return;
    } catch (error) {
      if (!['EPERM', 'EBUSY'].includes(systemCodeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
  operation();
}
