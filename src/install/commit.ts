import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, RecallError } from '../contract/errors.ts';
import { type Revision, readFromDisk, sameBytes } from './draft.ts';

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
    for (let at = folder; !fs.existsSync(at) && dirname(at) !== at; at = dirname(at)) missing.add(at);
  }
  return [...missing];
}

/** Removes those of `folders` that hold nothing else, innermost first. */
export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((one, other) => other.length - one.length)) {
    try {
      fs.rmdirSync(folder);
    } catch {
      // It is gone, or someone else has put something in it.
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
    fs.rmSync(path, { force: true });
    return;
  }
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old) fs.accessSync(path, fs.constants.W_OK);
  fs.mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    const mode = old?.mode ?? (content.subarray(0, 2).toString() === '#!' ? 0o777 : 0o666);
    fs.writeFileSync(temporary, content, { flag: 'wx', mode });
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    if (old) fs.chmodSync(temporary, old.mode);
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
