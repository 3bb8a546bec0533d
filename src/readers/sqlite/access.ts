import { accessSync, closeSync, constants, existsSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Environment } from '../../project/environment.ts';
import { privateCopy } from './copy.ts';

/** A way to open a database that creates no file beside it. */
export interface Access {
  uri: string;
  /** Pragmas that must come before the first read. */
  pragmas: string;
  /** Whether what was read can be believed. A read that takes no locks is void if a writer came by. */
  held(): boolean;
}

const MAGIC = 'SQLite format 3\0';
const READ_VERSION_AT = 19;
const WAL_VERSION = 2;
const UNLOCKED_VFS = process.platform === 'win32' ? 'win32-none' : 'unix-none';

function usesLog(file: string): boolean {
  const header = Buffer.alloc(READ_VERSION_AT + 1);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  if (header.toString('latin1', 0, MAGIC.length) !== MAGIC) throw new Error('file is not a database');
  return header[READ_VERSION_AT] === WAL_VERSION;
}

// SQLite would wait for ever on a pipe.
function statRegular(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`${path} is not a regular file`);
  return stats;
}

const stampFiles = (paths: string[]): string =>
  paths
    .map(statRegular)
    .map((stats) => stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`)
    .join();

function watchForChange(...paths: string[]): () => boolean {
  const before = stampFiles(paths);
  return () => stampFiles(paths) === before;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

const makeUri = (file: string, ...options: string[]): string =>
  `${pathToFileURL(file).href.replace(/^file:\/\/(?!\/)/, 'file:////')}?${['mode=ro', ...options].join('&')}`;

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

export const lacksIndex = (file: string): boolean => existsSync(`${file}-wal`) && !existsSync(`${file}-shm`);

/** Chooses by the files that lie beside the database now. A plain read-only open would create the missing ones. */
export function chooseAccess(file: string, environment: Environment): Access {
  const unchanged = watchForChange(file);
  const logged = usesLog(file);
  const [log, index] = ['-wal', '-shm', '-journal'].map((suffix) => statRegular(file + suffix));
  if (log && index) return { uri: makeUri(file, 'readonly_shm=1'), pragmas: '', held: () => true };
  if (log?.size) return withoutIndex(file, environment);
  // A writer that starts now fills a new log, and spoils this read only by a checkpoint into the main file.
  if (logged) return { uri: makeUri(file, 'immutable=1'), pragmas: '', held: unchanged };
  return { uri: makeUri(file), pragmas: '', held: () => true };
}
