// Gemini CLI keeps a folder for each working directory, under a name that does not tell which.
import { join, sep } from 'node:path';
import { quietStat } from '../../project/paths.ts';
import { namesIn, quietJsonFile, stampOf } from '../../readers/files.ts';
import { asFields, asString } from '../../readers/jsonl/fields.ts';
import { readText } from '../../readers/markdown/unit.ts';
import type { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';

export interface ProjectFolder {
  path: string;
  directory: string | undefined;
}

/** Folders' names with their working directories. */
type Names = [name: string, directory: string][];

const HASH = /^[\da-f]{64}$/;

/** The folders under `tmp/` that are asked for. The others are counted. */
export async function findProjectFolders(store: SessionStore, root: string): Promise<ProjectFolder[]> {
  const { scan } = store;
  // `bin` holds programs that Gemini CLI has downloaded.
  const names = namesIn(scan, store.path).filter((name) => !name.startsWith('.') && name !== 'bin');
  const registered = readCachedFile(scan, join(root, 'projects.json'), readRegistry) ?? [];
  const hashed = names.some((name) => HASH.test(name)) ? await readCachedHashes(scan, root, registered) : [];
  const directories = new Map([...registered, ...hashed]);
  return names.flatMap((name) => {
    const path = store.path + sep + name;
    const directory = directories.get(name) ?? readCachedFile(scan, `${path}${sep}.project_root`, readMarker);
    if (!store.omissionOf({ directory })) return { path, directory };
    store.omit('otherFolder');
    return [];
  });
}

function readCachedFile<T>(scan: Scan, path: string, read: (path: string) => T): T | undefined {
  const stats = quietStat(path);
  return stats?.isFile() ? scan.cached(path, stampOf(stats), () => read(path)) : undefined;
}

const readRegistry = (path: string): Names =>
  Object.entries(asFields(asFields(quietJsonFile(path)).projects)).map(([directory, name]) => [
    asString(name) ?? '',
    directory,
  ]);

function readMarker(path: string): string | undefined {
  try {
    return asString(readText(path).trim());
  } catch {
    return undefined;
  }
}

// Older versions named a folder by the SHA-256 of its directory, so only a directory that is known can be matched.
function readCachedHashes(scan: Scan, root: string, registered: Names): Promise<Names> {
  const directories = [
    ...scan.project.roots.toSorted(),
    ...scan.settings.excludeProjects,
    ...registered.map(([, directory]) => directory),
  ];
  return scan.cachedAsync(`hashes ${root}`, shortHash(directories.join('\0')), async () => {
    const { createHash } = await import('node:crypto');
    return directories.map((directory) => [createHash('sha256').update(directory).digest('hex'), directory]);
  });
}
