// How to open another program's database so that it gains no file beside it, and its owner never has to wait.
import { accessSync, constants, existsSync, fstatSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isSystemError } from '../../contract/errors.ts';
import type { Environment } from '../../project/environment.ts';
import { ifReadable, quietList } from '../../project/paths.ts';
import { withFile } from '../files.ts';
import { readAt } from '../jsonl/chunks.ts';
import { privateCopy } from './copy.ts';

export interface Access {
  uri: string;
  /** Pragmas that must come before the first read. */
  pragmas: string;
  /** Whether what was read can be believed. A read that takes no locks is void if a writer came by. */
  held(): boolean;
}

const UNLOCKED_VFS = process.platform === 'win32' ? 'win32-none' : 'unix-none';

/**
 * Chooses by the files that lie beside the database now. A plain read-only open would create the missing ones.
 * There is no way in while a commit is half written.
 */
export function chooseAccess(file: string, environment: Environment): Access | undefined {
  const isUnchanged = watchForChange(file);
  const [log, index] = ['-wal', '-shm', '-journal'].map((suffix) => statRegular(file + suffix));
  if (log && index) return { uri: makeUri(file, 'readonly_shm=1'), pragmas: '', held: () => true };
  if (log?.size) return isOpenHere(file) ? undefined : withoutIndex(file, environment);
  // No lock is taken, since even a reader's lock makes a writer with a rollback journal fail.
  const held = (): boolean => !isHalfWritten(file) && isUnchanged();
  return held() ? { uri: makeUri(file, 'immutable=1'), pragmas: '', held } : undefined;
}

export const lacksIndex = (file: string): boolean => existsSync(`${file}-wal`) && !existsSync(`${file}-shm`);

/**
 * Whether this process has the database open, as an agent has that calls the library. Nothing here may then open it or
 * its index: on Linux and macOS, a process loses all its locks on a file when any part of it closes that file.
 */
export function isOpenHere(file: string): boolean {
  const { dev, ino } = statSync(file);
  return quietList('/dev/fd').some((descriptor) => {
    const open = ifReadable(() => fstatSync(Number(descriptor)));
    return open?.ino === ino && open.dev === dev;
  });
}

export const readStart = (path: string, bytes: number): Buffer | undefined =>
  ifReadable(() => withFile(path, (file) => readAt(file, Buffer.alloc(bytes), 0)));

// A rollback journal starts with a zero, except from just before its writer changes the database until the commit ends.
const isHalfWritten = (file: string): boolean => Boolean(readStart(`${file}-journal`, 1)?.[0]);

// A log without its index. SQLite builds the index in a new `-shm` file or, with no locks, in memory; but such a
// connection may delete the log as it closes, so it is used only where it cannot.
function withoutIndex(file: string, environment: Environment): Access {
  const files = [file, `${file}-wal`];
  const held = watchForChange(...files);
  if (isWritable(dirname(file))) {
    return { uri: makeUri(privateCopy(file, stampFiles(files), environment)), pragmas: '', held };
  }
  return { uri: makeUri(file, `vfs=${UNLOCKED_VFS}`), pragmas: 'PRAGMA locking_mode=EXCLUSIVE;', held };
}

const makeUri = (file: string, ...options: string[]): string =>
  `${pathToFileURL(file).href.replace(/^file:\/\/(?!\/)/, 'file:////')}?${['mode=ro', ...options].join('&')}`;

function watchForChange(...paths: string[]): () => boolean {
  const before = stampFiles(paths);
  return () => stampFiles(paths) === before;
}

const stampFiles = (paths: string[]): string =>
  paths
    .map(statRegular)
    .map((stats) => stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`)
    .join();

// SQLite would wait for ever on a pipe.
function statRegular(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`${path} is not a regular file`);
  return stats;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    if (isSystemError(error)) return false;
    throw error;
  }
}
