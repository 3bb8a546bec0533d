import { dirname, join } from 'node:path';
import { quietList } from '../../project/paths.ts';
import { projectRootOf } from '../../project/project.ts';
import type { MemoryFolder } from '../../readers/memory-folder.ts';
import type { Scan } from '../../sources/source.ts';
import { findOwningDirectory, type ProjectFolder } from './folders.ts';
import { namedMemoryFolder } from './memory-setting.ts';
import { guessFullFolderName, isNamedFor } from './slug.ts';

/** The auto-memory folders that are asked for. */
export function findMemoryStores(scan: Scan, config: string, folders: ProjectFolder[]): MemoryFolder[] {
  const stores = folders.flatMap((folder) => (folder.hasMemory && findMemoryFolder(scan, folder)) || []);
  if (!folders.some(({ root, hasMemory }) => root && hasMemory)) {
    scan.looked(join(config, 'projects', guessFullFolderName(scan.project.mainRoot), 'memory'), 'absent');
  }
  const named = namedMemoryFolder(scan, config);
  return named ? [...stores, { ...named, directory: named.confinedTo, strangers: [] }] : stores;
}

function findMemoryFolder(scan: Scan, folder: ProjectFolder): MemoryFolder | undefined {
  const path = join(folder.path, 'memory');
  const recorded = folder.transcripts.find(({ wanted }) => wanted)?.directory;
  // Once its transcripts have expired, only the folder's name is left to name the project.
  if (scan.allProjects)
    return {
      path,
      directory: recorded ?? folder.root ?? (folder.transcripts[0]?.directory || folder.name),
      strangers: [],
    };
  const directory = findOwningDirectory(folder);
  if (!directory) return undefined;
  const strangers = folder.transcripts.filter((each) => !each.wanted && isNamedFor(folder.name, each.directory));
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
