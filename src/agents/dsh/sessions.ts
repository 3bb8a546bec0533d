import { sep } from 'node:path';
import { quietList, quietStat } from '../../project/paths.ts';
import { cacheKey, namesIn, stampOf, statFile } from '../../readers/files.ts';
import { foldersToOpen, withFolderDirectory } from '../../sessions/folders.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { readLogHeader } from './header.ts';
import { newestLog, toFolderName, unescapeName } from './names.ts';

/** Offers the sessions in every folder that may be this project's. */
export async function addSessions(store: SessionStore): Promise<void> {
  const { roots } = store.scan.project;
  const openings = roots.map((root) => toFolderName(root).slice(0, -2));
  const mayBeOurs = (name: string): boolean => openings.some((opening) => name.startsWith(opening));
  for (const name of await foldersToOpen(store, { mayBeOurs, readDirectories })) {
    const sessions = await findSessions(store.scan, store.path + sep + name);
    const root = roots.find((path) => toFolderName(path) === name);
    for (const session of withFolderDirectory(store, sessions, root)) {
      store.addLog(session, async () => (await import('./log.ts')).logAdapter(session.id));
    }
  }
}

// DSH makes a session's folder before its log, so a folder with no log yet names no directory and is not empty.
async function* readDirectories(folder: string): AsyncGenerator<string | undefined> {
  for (const name of quietList(folder)) {
    const path = [folder, name, newestLog(quietList(folder + sep + name))].join(sep);
    yield quietStat(path)?.isFile() ? (await readLogHeader(path)).directory : undefined;
  }
}

async function findSessions(scan: Scan, folder: string): Promise<FoundSession[]> {
  const found: FoundSession[] = [];
  for (const name of namesIn(scan, folder)) {
    const home = folder + sep + name;
    const log = newestLog(namesIn(scan, home));
    const path = home + sep + log;
    const stats = log && statFile(scan, path);
    if (!stats) continue;
    const stamp = stampOf(stats);
    const header = await scan.cachedAsync(cacheKey(path, stats), stamp, () => readLogHeader(path));
    found.push({ ...header, id: header.id ?? unescapeName(name), path, stamp });
  }
  return found;
}
