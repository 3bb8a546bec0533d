import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { RecallError, systemCodeOf } from '../contract/errors.ts';

/** `path` with its symlinks resolved as far as it exists, so that a deleted folder still has a place. */
export function realPath(path: string): string {
  const whole = resolve(path);
  const existing = existingPart(whole);
  return ifReadable(() => join(realpathSync.native(existing), whole.slice(existing.length))) ?? whole;
}

/** The longest start of an absolute path that exists. It goes down from the top, since a stored path may be endless. */
export function existingPart(path: string): string {
  if (existsSync(path)) return path;
  let known = parse(path).root.length;
  for (
    let end = path.indexOf(sep, known);
    end > 0 && existsSync(path.slice(0, end));
    end = path.indexOf(sep, end + 1)
  ) {
    known = end;
  }
  return path.slice(0, known);
}

/** Whether `path` is `folder` or lies under it, by the names alone. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder.normalize('NFC'), path.normalize('NFC'));
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The way from `folder` to `path`, with forward slashes on every system. */
export const relativePath = (folder: string, path: string): string => relative(folder, path).split(sep).join('/');

/** What `read` gives, or nothing if its file cannot be read. It is for where trouble is not the caller's to report. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** Whether an error is the fault of a file or its path. Node refuses a path with a zero in it before the system sees it. */
export const isUnreadable = (error: unknown): boolean =>
  error instanceof RecallError ||
  (error instanceof Error && 'syscall' in error) ||
  systemCodeOf(error) === 'ERR_INVALID_ARG_VALUE';

/** The stats of whatever is at `path`. */
export const quietStat = (path: string): Stats | undefined =>
  ifReadable(() => statSync(path, { throwIfNoEntry: false }));

/** The text at `path`, if a plain file is there and can be read. */
export const readIfFile = (path: string): string | undefined =>
  quietStat(path)?.isFile() ? ifReadable(() => readFileSync(path, 'utf8')) : undefined;

/** When a file or folder was made, or 0 if that is not known. */
export const birthOf = (path: string): number => quietStat(path)?.birthtimeMs ?? 0;

/** The sorted names in a folder. */
export const quietList = (folder: string): string[] => ifReadable(() => readdirSync(folder).sort()) ?? [];
