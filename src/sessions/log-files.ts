// Finding the logs whose first records say whose they are.
import { sep } from 'node:path';
import { quietList, quietStat } from '../project/paths.ts';
import { cacheKey, namesIn, stampOf, statFile } from '../readers/files.ts';
import { plainChunks } from '../readers/jsonl/chunks.ts';
import type { Fields } from '../readers/jsonl/fields.ts';
import { pickFromHead } from '../readers/jsonl/head.ts';
import type { Scan } from '../sources/source.ts';
import type { FoundSession } from './store.ts';

/** What the start of a log says of its session. It is cached as it is, so it holds no title or other stored text. */
export type Header = Partial<Omit<FoundSession, 'key' | 'path' | 'stamp' | 'title'>>;

/** Gives the header if this record is the one that holds it. */
export type PickHeader = (record: Fields) => Header | undefined;

const EXTENSION = '.jsonl';

/** The header of a JSONL log, which is empty if the log has none or cannot be read. */
export const readHeader = (path: string, pick: PickHeader): Header => pickFromHead(path, plainChunks, pick) ?? {};

/** The sessions of the JSONL logs that lie directly in a folder. One whose header has no id goes by its file's name. */
export function findLogs(scan: Scan, folder: string, pick: PickHeader): FoundSession[] {
  return namesIn(scan, folder).flatMap((name) => {
    const path = folder + sep + name;
    const stats = name.endsWith(EXTENSION) && statFile(scan, path);
    if (!stats) return [];
    const stamp = stampOf(stats);
    const header = scan.cached(cacheKey(path, stats), stamp, () => readHeader(path, pick));
    return { ...header, id: header.id ?? name.slice(0, -EXTENSION.length), path, stamp };
  });
}

/** The working directory of each of those logs, for `FolderLayout`. */
export function* directoriesOfLogs(folder: string, pick: PickHeader): Generator<string | undefined> {
  for (const path of quietList(folder).map((name) => folder + sep + name)) {
    if (path.endsWith(EXTENSION) && quietStat(path)?.isFile()) yield readHeader(path, pick).directory;
  }
}

/** Of the files that differ only in ending with `.json` or `.jsonl`, the latter is the live one. */
export function liveJsonFiles(names: string[]): string[] {
  const all = new Set(names);
  return names.filter((name) => name.endsWith(EXTENSION) || (name.endsWith('.json') && !all.has(`${name}l`)));
}
