import { dirname, isAbsolute, join } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { ifReadable, quietList, quietStat, realPath } from '../../project/paths.ts';
import { projectRootOf } from '../../project/project.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { isWithin } from '../../readers/markdown/walk.ts';
import type { MemoryFolder } from '../../readers/memory-folder.ts';
import type { LogFolder } from '../../sessions/folders.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { guessFullFolderName, isNamedFor } from './slug.ts';

/** The auto-memory folders that are asked for. */
export function findMemoryStores(
  store: SessionStore,
  config: string,
  folders: LogFolder<FoundSession>[],
): MemoryFolder[] {
  const { scan } = store;
  const withMemory = folders.filter(({ path }) => quietStat(join(path, 'memory')));
  const stores = withMemory.flatMap((folder) => findMemoryFolder(store, folder) ?? []);
  if (!withMemory.some(({ root }) => root)) {
    scan.looked(join(config, 'projects', guessFullFolderName(scan.project.mainRoot), 'memory'), 'absent');
  }
  const named = namedMemoryFolder(scan, config);
  return named ? [...stores, { ...named, directory: named.confinedTo, strangers: [] }] : stores;
}

function findMemoryFolder({ scan, wants }: SessionStore, folder: LogFolder<FoundSession>): MemoryFolder | undefined {
  const path = join(folder.path, 'memory');
  const transcripts = folder.sessions.flatMap(({ id, directory, isSubagent }) =>
    directory && !isSubagent ? { id, directory } : [],
  );
  const recorded = transcripts.find(({ directory }) => wants(directory))?.directory;
  if (scan.allProjects) {
    // Once its transcripts have expired, only the folder's name is left to name the project.
    return { path, directory: recorded ?? folder.root ?? transcripts[0]?.directory ?? folder.name, strangers: [] };
  }
  const directory = folder.root ?? recorded;
  if (!directory) return undefined;
  const strangers = transcripts.filter((each) => !wants(each.directory) && isNamedFor(folder.name, each.directory));
  const rival = strangers[0]?.directory ?? (folder.root ? undefined : findNeighbourRepository(scan, folder.name));
  if (rival && !(folder.root && recorded)) {
    scan.looked(path, 'skipped', `it is the memory of ${rival}, whose folder has the same name`);
    return undefined;
  }
  return { path, directory, strangers: strangers.map(({ id }) => id) };
}

// Memory is kept by repository, so in the folder of `shop/two` it is that of a neighbour `shop-two`, if there is one.
function findNeighbourRepository({ project }: Scan, name: string): string | undefined {
  const neighbours = project.roots.flatMap((root) => quietList(dirname(root)).map((each) => join(dirname(root), each)));
  return neighbours.find((path) => isNamedFor(name, path) && project.locate(projectRootOf(path)) !== 'inside');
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
