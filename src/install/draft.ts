import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isAbsent, messageOf, RecallError } from '../contract/errors.ts';
import { realPath } from '../project/paths.ts';

/** One file as it is and as it will be. `undefined` is no file. */
export interface Revision {
  /** The real path, so that a write goes through a symlink and leaves it in place. */
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

/** The disk with changes laid over it in memory. A whole plan is worked out here before anything is written. */
export interface Draft {
  read(path: string): Buffer | undefined;
  readText(path: string): string | undefined;
  /** `undefined` removes the file. */
  write(path: string, content: Buffer | string | undefined): void;
  /** The files that differ from the disk. */
  revisions(): Revision[];
  /** What the user should be told besides. */
  notes: Set<string>;
}

export function createDraft(): Draft {
  const files = new Map<string, Revision>();

  function open(named: string): Revision {
    const path = realPath(named);
    const known = files.get(path);
    if (known) return known;
    const before = readFromDisk(path);
    const revision = { path, before, after: before };
    files.set(path, revision);
    return revision;
  }

  return {
    read: (path) => open(path).after,
    readText(path) {
      const bytes = open(path).after;
      if (bytes && !isUtf8(bytes)) throw unusableFileError(path, 'it is not UTF-8 text');
      return bytes?.toString();
    },
    write(path, content) {
      open(path).after = typeof content === 'string' ? Buffer.from(content) : content;
    },
    revisions: () => [...files.values()].filter(({ before, after }) => !sameBytes(before, after)),
    notes: new Set(),
  };
}

export const sameBytes = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? one.equals(other) : one === other;

/** The error for a file that stops the installer before it has written anything. */
export const unusableFileError = (path: string, cause: string): RecallError =>
  new RecallError('VALIDATION_ERROR', `Cannot use ${path}: ${cause}. Nothing was changed. Mend it and run again.`, {
    path,
  });

/** The bytes at a real path, or nothing if a new file could be made there. */
export function readFromDisk(path: string): Buffer | undefined {
  try {
    if (!statSync(path).isFile()) throw new Error('it is not a regular file');
    return readFileSync(path);
  } catch (error) {
    if (!isAbsent(error)) throw unusableFileError(path, messageOf(error));
  }
  requireRoom(path);
  return undefined;
}

// In a real path, a symlink that is left leads nowhere.
function requireRoom(path: string): void {
  let stats: ReturnType<typeof lstatSync>;
  try {
    stats = lstatSync(path);
  } catch {
    if (dirname(path) !== path) requireRoom(dirname(path));
    return;
  }
  if (stats.isSymbolicLink()) throw unusableFileError(path, 'it is a symlink to nothing');
  if (!stats.isDirectory()) throw unusableFileError(path, 'it is a file where a folder is needed');
}
