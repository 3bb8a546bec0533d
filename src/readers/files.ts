import { closeSync, type Dirent, fstatSync, openSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { isAbsent, isSystemError, messageOf, RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { SourceName } from '../contract/memory.ts';
import { ifReadable, quietStat } from '../project/paths.ts';
import type { Scan } from '../sources/source.ts';
import { decodeText } from '../text/decode.ts';
import { shortHash } from '../text/hash.ts';
import { readAt } from './jsonl/chunks.ts';
import { stampOf } from './stamps.ts';

/** The id of a memory whose store gives it none. `parts` must not change when other memories do. */
export const makeId = (source: SourceName, ...parts: (string | number)[]): string => `${source}-${shortHash(...parts)}`;

/** A folder's entries by name. An absent folder has none; one that cannot be listed is reported as well. */
export function listFolder(scan: Pick<Scan, 'fail'>, folder: string): Dirent[] {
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
export function statFile(scan: Pick<Scan, 'warn' | 'fail'>, path: string): Stats | undefined {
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
export function namesIn(scan: Pick<Scan, 'fail'>, folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (!isAbsent(error)) scan.fail(folder, error);
    return [];
  }
}

/** What `read` gives for a regular file, cached while the file is unchanged. It is plain JSON with no stored text. */
export function readCached<T>(scan: Scan, path: string, read: (path: string) => T): T | undefined {
  const stats = quietStat(path);
  return stats?.isFile() ? scan.cached(path, stampOf(stats), () => read(path)) : undefined;
}

/** Runs `use` on a file opened for reading. */
export function withFile<T>(path: string, use: (file: number, stats: Stats) => T): T {
  const file = openSync(path, 'r');
  try {
    return use(file, fstatSync(file));
  } finally {
    closeSync(file);
  }
}

/** The text in the last bytes of a file. */
export const readTail = (path: string, bytes: number): string =>
  withFile(path, (file, { size }) =>
    readAt(file, Buffer.alloc(Math.min(size, bytes)), Math.max(0, size - bytes)),
  ).toString();

/**
 * The value in a JSON file that a program wrote, or nothing if the file is empty or gone. It throws if the file is
 * broken.
 */
export function readJsonFile(path: string): unknown {
  try {
    const text = withFile(path, (file, { size }) => {
      if (size <= LIMITS.jsonBytes) return decodeText(readFileSync(file));
      const message = `${path} is larger than ${LIMITS.jsonBytes / 2 ** 20} MB, so it was not read. Move it away.`;
      throw new RecallError('LIMIT_EXCEEDED', message, { path, bytes: size, limit: LIMITS.jsonBytes });
    });
    return text.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    if (isAbsent(error)) return undefined;
    if (!(error instanceof SyntaxError || isSystemError(error))) throw error;
    // The parser's own message quotes the file, which may hold a secret.
    const cause = error instanceof SyntaxError ? 'it is cut short or is not JSON' : messageOf(error);
    const message = `Cannot read ${path} (${cause}). Restore it from a backup, or move it away.`;
    throw new RecallError('STORE_ERROR', message, { path });
  }
}

/** The same for a look ahead, where a file that cannot be read gives nothing. */
export const quietJsonFile = (path: string): unknown => ifReadable(() => readJsonFile(path));

/** Makes the ids of one file's items from what names each. Items with the same name are told apart by their order. */
export function idMaker(source: SourceName, file: string): (...name: string[]) => string {
  const counts = new Map<string, number>();
  return (...name) => {
    const first = makeId(source, file, ...name);
    const count = counts.get(first) ?? 0;
    counts.set(first, count + 1);
    return count === 0 ? first : makeId(source, first, count);
  };
}
