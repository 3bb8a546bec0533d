import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** `path` with its symlinks resolved as far as it exists, so that a deleted folder still has a place. */
export function realPath(path: string): string {
  const gone: string[] = [];
  for (let existing = resolve(path); ; existing = dirname(existing)) {
    try {
      return join(realpathSync.native(existing), ...gone);
    } catch {
      if (dirname(existing) === existing) return resolve(path);
      gone.unshift(basename(existing));
    }
  }
}

/** Whether `path` is `folder` or lies under it, by the names alone. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder.normalize('NFC'), path.normalize('NFC'));
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The way from `folder` to `path`, with forward slashes on every system. */
export const relativePath = (folder: string, path: string): string => relative(folder, path).split(sep).join('/');
