// Many hosts keep one folder of logs for each working directory, named after its path.
import { sep } from 'node:path';
import { quietStat } from '../project/paths.ts';
import { cacheKey, namesIn, stampOf } from '../readers/files.ts';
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
