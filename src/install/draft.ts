// Changes to files are first made in memory, and then written all together.
import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { isAbsent, isSystemError, messageOf, RecallError } from '../contract/errors.ts';
import { ifReadable, realPath } from '../project/paths.ts';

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

const sameBytes = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? one.equals(other) : one === other;

/** The error for a file that stops the installer before it has written anything. */
export const unusableFileError = (path: string, cause: string): RecallError =>
  new RecallError('VALIDATION_ERROR', `Cannot use ${path}: ${cause}. Nothing was changed. Mend it and run again.`, {
    path,
  });

/** The bytes at a real path, or nothing if a new file could be made there. */
function readFromDisk(path: string): Buffer | undefined {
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
  const stats = ifReadable(() => lstatSync(path));
  if (!stats) {
    if (dirname(path) !== path) requireRoom(dirname(path));
    return;
  }
  if (stats.isSymbolicLink()) throw unusableFileError(path, 'it is a symlink to nothing');
  if (!stats.isDirectory()) throw unusableFileError(path, 'it is a file where a folder is needed');
}

/** Writes all the revisions or, if one fails, none. */
export function commit(revisions: Revision[]): void {
  for (const revision of revisions) requireUnchanged(revision);
  const folders = missingFolders(revisions.map(({ path }) => dirname(path)));
  const done: Revision[] = [];
  for (const revision of revisions) {
    try {
      put(revision.path, revision.after);
      done.push(revision);
    } catch (error) {
      for (const { path, before } of done.reverse()) put(path, before);
      removeEmptyFolders(folders);
      const { path } = revision;
      const message = `Cannot write ${path} (${messageOf(error)}). Nothing was changed. Make it writable and run again.`;
      throw new RecallError('STORE_ERROR', message, { path });
    }
  }
}

/** Those of `folders` and their parents that do not exist yet. */
export function missingFolders(folders: string[]): string[] {
  const missing = new Set<string>();
  for (const folder of folders) {
    for (let at = folder; !existsSync(at) && dirname(at) !== at; at = dirname(at)) missing.add(at);
  }
  return [...missing];
}

/** Removes those of `folders` that hold nothing else, innermost first. */
export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((one, other) => other.length - one.length)) {
    try {
      rmdirSync(folder);
    } catch (error) {
      // It is gone, or someone else has put something in it.
      if (!isSystemError(error)) throw error;
    }
  }
}

// An agent may save its settings while the question is on the screen.
function requireUnchanged({ path, before }: Revision): void {
  if (sameBytes(readFromDisk(path), before)) return;
  const message = `${path} changed after the plan was made. Nothing was changed by this command. Run it again.`;
  throw new RecallError('STORE_BUSY', message, { path });
}

// Replaces a file in one step, keeping its mode and owner.
function put(path: string, content: Buffer | undefined): void {
  if (!content) {
    rmSync(path, { force: true });
    return;
  }
  const old = statSync(path, { throwIfNoEntry: false });
  if (old) accessSync(path, constants.W_OK);
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    const mode = old?.mode ?? (content.subarray(0, 2).toString() === '#!' ? 0o777 : 0o666);
    writeFileSync(temporary, content, { flag: 'wx', mode });
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    if (old) chmodSync(temporary, old.mode);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
