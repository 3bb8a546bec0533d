import { dirname, isAbsolute, join } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { ifReadable, quietList, quietStat, realPath } from '../../project/paths.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { isWithin } from '../../readers/markdown/walk.ts';
import type { MemoryFolder } from '../../readers/memory-folder.ts';
import type { LogFolder } from '../../sessions/folders.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import type { TypedSessions } from './prompt-history.ts';
import { guessFullFolderName, isNamedFor, toFolderName } from './slug.ts';

/** The auto-memory folders that are asked for. */
export function findMemoryStores(
  store: SessionStore,
  config: string,
  folders: LogFolder<FoundSession>[],
  typed: TypedSessions,
): MemoryFolder[] {
  const { scan } = store;
  const withMemory = folders.filter(({ path }) => quietStat(join(path, 'memory')));
  const stores = withMemory.flatMap((folder) => findMemoryFolder(store, folder, typed) ?? []);
  if (!withMemory.some(({ root }) => root)) {
    scan.looked(join(config, 'projects', guessFullFolderName(scan.project.mainRoot), 'memory'), 'absent');
  }
  const named = namedMemoryFolder(scan, config);
  return named ? [...stores, { ...named, directory: named.confinedTo }] : stores;
}

/** A session that may have written to a memory folder. */
interface Writer {
  id: string;
  directory: string;
  start: number;
  /** Its transcript, until that is deleted. */
  path?: string;
}

function findMemoryFolder(
  store: SessionStore,
  folder: LogFolder<FoundSession>,
  typed: TypedSessions,
): MemoryFolder | undefined {
  const { scan } = store;
  const path = join(folder.path, 'memory');
  const writers = listWriters(folder, typed);
  const isOwn = ({ directory }: Pick<Writer, 'directory'>): boolean =>
    store.wants(directory) || scan.project.hasMovedInPart(directory);
  const own = writers.filter(isOwn);
  if (scan.allProjects) {
    // Once its sessions are forgotten, only the folder's name is left to name the project.
    return { path, directory: own[0]?.directory ?? folder.root ?? writers[0]?.directory ?? folder.name };
  }
  const directory = folder.root ?? own[0]?.directory;
  if (!directory) return undefined;
  const others = writers.filter((each) => !isOwn(each) && isNamedFor(folder.name, each.directory));
  const rival =
    others[0]?.directory ??
    findNamesakes(folder.name, folder.root ?? scan.project.mainRoot).find((each) => !isOwn({ directory: each }));
  if (!rival) return { path, directory };
  // Memory is kept by repository, so in the folder of `shop/two` it is that of a neighbour `shop-two`, if there is one.
  if (!folder.root || own.length === 0) {
    scan.looked(path, 'skipped', `it may be the memory of ${rival}, whose folder has the same name`);
    return undefined;
  }
  const hadBegun = (some: Writer[], time: number): Writer[] => some.filter(({ start }) => start <= time);
  const wasRunning = (some: Writer[], time: number): boolean =>
    hadBegun(some, time).some((each) => each.path && time <= (quietStat(each.path)?.mtimeMs ?? 0));
  const isOwnTime = (time: number): boolean =>
    hadBegun(others, time).length > 0
      ? wasRunning(own, time) && !wasRunning(others, time)
      : hadBegun(own, time).length > 0;
  const sessions = new Map([...own, ...others].map((each) => [each.id, isOwn(each)]));
  return { path, directory, sharing: { sessions, isOwnTime } };
}

// The history of prompts outlives the transcripts.
function listWriters({ name, sessions }: LogFolder<FoundSession>, typed: TypedSessions): Writer[] {
  return [
    ...sessions.flatMap(({ id, directory, created = 0, path, isSubagent }) =>
      directory && !isSubagent ? { id, directory, start: created, path } : [],
    ),
    ...Object.entries(typed)
      .filter(([directory]) => isNamedFor(name, directory))
      .flatMap(([directory, byId]) => Object.entries(byId).map(([id, [start]]) => ({ id, directory, start }))),
  ];
}

// The folders near `root` that give this name. All letters outside ASCII give a dash, so any level with one may differ.
function findNamesakes(name: string, root: string): string[] {
  const search = (folder: string): string[] =>
    quietList(folder)
      .map((each) => join(folder, each))
      .flatMap((path) =>
        isNamedFor(name, path) ? path : name.startsWith(`${toFolderName(path)}-`) ? search(path) : [],
      );
  return search(dirname(root.replace(/(?<=\P{ASCII}).*/su, ''))).filter((path) => quietStat(path)?.isDirectory());
}

/** A folder that `autoMemoryDirectory` names. One that the repository names is confined to it. */
interface NamedFolder {
  path: string;
  confinedTo?: string;
}

const LARGEST_SETTINGS = 1024 * 1024;

/** The folder that the strongest settings name for auto-memory, if any does. */
function namedMemoryFolder(scan: Scan, config: string): NamedFolder | undefined {
  const { root } = scan.project;
  for (const name of ['settings.local.json', 'settings.json']) {
    const file = join(root, '.claude', name);
    // In the home folder, the project's settings are the user's own.
    const path = file === join(config, name) ? undefined : readMemorySetting(scan, file, root);
    if (path && isWithin(root, realPath(path))) return { path, confinedTo: root };
    if (path) scan.looked(path, 'skipped', explainRefusal(file));
  }
  const path = readMemorySetting(scan, join(config, 'settings.json'));
  return path ? { path } : undefined;
}

const explainRefusal = (file: string): string =>
  `${file} names it as autoMemoryDirectory, but a repository's settings may not lead out of it. ` +
  'To read it, add it to `paths` in your own settings';

function readMemorySetting(scan: Scan, file: string, confinedTo?: string): string | undefined {
  const stats = quietStat(file);
  if (!stats?.isFile() || stats.size > LARGEST_SETTINGS) return undefined;
  if (confinedTo && !isWithin(confinedTo, realPath(file))) return undefined;
  const text = ifReadable(() => readText(file));
  if (text === undefined)
    scan.looked(file, 'skipped', 'it cannot be read, so an autoMemoryDirectory in it is not followed');
  const path = expandHome(asString(parseFields(text ?? '')?.autoMemoryDirectory) ?? '', scan.environment);
  return isAbsolute(path) ? path : undefined;
}
