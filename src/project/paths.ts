import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join, parse, relative, resolve, sep } from 'node:path';

/** `path` with its symlinks resolved as far as it exists, so that a deleted folder still has a place. */
export function realPath(path: string): string {
  const whole = resolve(path);
  const existing = existingPart(whole);
  try {
    return join(realpathSync.native(existing), whole.slice(existing.length));
  } catch {
    return whole;
  }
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
  // Most paths are plainly inside, and comparing their text is much quicker than working out the way between them.
  if (folder && path.startsWith(folder + sep) && !path.includes('..')) return true;
  const way = relative(folder.normalize('NFC'), path.normalize('NFC'));
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The way from `folder` to `path`, with forward slashes on every system. */
export const relativePath = (folder: string, path: string): string => relative(folder, path).split(sep).join('/');

// Looks at the file system where trouble is not this caller's to report: what cannot be read counts as absent.

/** The stats of whatever is at `path`. */
export function quietStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The sorted names in a folder. */
export function quietList(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
