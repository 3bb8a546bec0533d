import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { isAbsent } from '../contract/errors.ts';
import type { SourceName } from '../contract/memory.ts';
import type { Scan } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';

const CLOCK_TICK_MS = 20;
const COARSE_CLOCK_TICK_MS = 2000;

/** The id of a memory whose store gives it none. `parts` must not change when other memories do. */
export const makeId = (source: SourceName, ...parts: (string | number)[]): string => `${source}-${shortHash(...parts)}`;

/**
 * A value that changes with a file. The change time catches edits that keep the size and the modification time.
 * A file changed within the clock's last tick could change again unseen, so its stamp matches no other.
 */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  const tick = ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : CLOCK_TICK_MS;
  const unsettled = Math.abs(Date.now() - ctimeMs) < tick ? `:${Math.random()}` : '';
  // Whole microseconds: integers turn into text much faster than fractions do.
  return `${size}:${Math.round(ctimeMs * 1000)}:${Math.round(ctimeMs - mtimeMs)}:${ino}${unsettled}`;
}

/** A folder's entries by name. An absent folder has none; one that cannot be listed is reported as well. */
export function listFolder(scan: Scan, folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    if (!isAbsent(error)) scan.fail(folder, error);
    return [];
  }
}

/** Whether an agent's folder is there. Where the agent is not installed, this one `stat` is all that it costs. */
export function isPresent(scan: Scan, folder: string): boolean {
  try {
    if (statSync(folder, { throwIfNoEntry: false })) return true;
  } catch (error) {
    if (!isAbsent(error)) scan.fail(folder, error);
  }
  scan.looked(folder, 'absent');
  return false;
}

/** The stats of a regular file. A pipe or a device, which could block a read, is skipped with a warning. */
export function statFile(scan: Scan, path: string): Stats | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isFile()) return stats;
    scan.warn({ code: 'file_skipped', message: `Skipped ${path}: it is not a regular file.`, path });
  } catch (error) {
    if (!isAbsent(error)) scan.fail(path, error);
  }
  return undefined;
}

/** The sorted names in a folder, which come faster than its entries. One that cannot be listed is reported. */
export function namesIn(scan: Scan, folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (!isAbsent(error)) scan.fail(folder, error);
    return [];
  }
}

/** A short key for a value cached from a file or folder. Hashing its path would cost half as much as its stat. */
export const cacheKey = (path: string, { ino }: Stats): string =>
  ino > 0 && Number.isSafeInteger(ino) ? `${ino}` : path;
