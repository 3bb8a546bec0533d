// Many hosts keep one folder of logs for each working directory, named after its path.
import { sep } from 'node:path';
import { quietList, quietStat } from '../project/paths.ts';
import { cacheKey, namesIn, stampOf, statFile } from '../readers/files.ts';
import type { Fields } from '../readers/jsonl/fields.ts';
import { pickFromHead } from '../readers/jsonl/lines.ts';
import type { Scan } from '../sources/source.ts';
import type { FoundSession, SessionStore } from './store.ts';

/** How one host names its folders, and how to tell whose a folder is. */
export interface FolderLayout {
  /** Whether a folder may be named for one of the project's roots, or for something under one. */
  mayBeOurs(name: string): boolean;
  /** The working directories that the logs in a folder name, one for each log. Only the first few are asked for. */
  readDirectories(folder: string, name: string): AsyncIterable<string | undefined> | Iterable<string | undefined>;
}

const SAMPLE_SIZE = 5;

/** The names of the folders in a store that may hold sessions which are asked for. The others are only counted. */
export async function foldersToOpen(store: SessionStore, layout: FolderLayout): Promise<string[]> {
  const { scan, path } = store;
  const chosen: string[] = [];
  for (const name of namesIn(scan, path)) {
    if (name.startsWith('.')) continue;
    if (scan.allProjects || layout.mayBeOurs(name) || (await isOursBySample(store, layout, name))) chosen.push(name);
    else store.omit('otherFolder');
  }
  return chosen;
}

// A folder with a foreign name is ours if it was named for a symlink or a former folder. One log tells, at the cost of one stat a call.
async function isOursBySample(store: SessionStore, layout: FolderLayout, name: string): Promise<boolean> {
  const folder = store.path + sep + name;
  const stats = quietStat(folder);
  if (!stats) return false;
  const stamp = stampOf(stats);
  const sample = await store.scan.cachedAsync(cacheKey(folder, stats), stamp, () =>
    findFirstDirectory(layout.readDirectories(folder, name)),
  );
  return sample !== null && (sample === '' || !store.omissionOf({ directory: sample, stamp }));
}

// `null` for a folder without logs, and '' if none of its first logs names a directory yet.
async function findFirstDirectory(directories: ReturnType<FolderLayout['readDirectories']>): Promise<string | null> {
  let tried = 0;
  for await (const directory of directories) if (directory || ++tried === SAMPLE_SIZE) return directory ?? '';
  return tried > 0 ? '' : null;
}

/**
 * The sessions of one folder, where those that name no directory have the folder's, so that a damaged log is reported.
 * `root` is the project's root for which the folder is named, if there is one.
 */
export function withFolderDirectory<T extends FoundSession>(store: SessionStore, sessions: T[], root?: string): T[] {
  const shared = root ?? sessions.find(({ directory }) => directory && store.wants(directory))?.directory;
  return sessions.map((session) => (session.directory ? session : { ...session, directory: shared }));
}

// Finding the logs whose first records say whose they are.

/** What the start of a log says of its session. It is cached as it is, so it holds no title or other stored text. */
export type Header = Partial<Omit<FoundSession, 'key' | 'path' | 'stamp' | 'title'>>;

/** Gives the header if this record is the one that holds it. */
export type PickHeader = (record: Fields) => Header | undefined;

const EXTENSION = '.jsonl';

/** The header of a JSONL log, which is empty if the log has none or cannot be read. */
export const readHeader = (path: string, pick: PickHeader): Header => pickFromHead(path, pick) ?? {};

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
