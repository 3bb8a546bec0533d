// The notes of one person about one project. They lie outside the repository, in a folder with a record of whose it is.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isUnder, type Move } from '../../moves/moves.ts';
import { findArrival, readPlaces } from '../../moves/record.ts';
import { dataHome, type Environment } from '../../project/environment.ts';
import { isSameProject, parseFingerprint, takeFingerprint } from '../../project/fingerprint.ts';
import { quietList, quietStat, realPath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { quietJsonFile } from '../../readers/files.ts';
import type { FileSearch } from '../../readers/repository-files.ts';
import { shortHash } from '../../text/hash.ts';

const RECORD = 'project.json';

const privateHome = (environment: Environment): string => join(dataHome(environment), 'memory-recall', 'projects');

/** The project's folders of private notes. It has several only if notes were saved in two copies of it. */
export function findPrivateFolders({ project, environment, opening }: FileSearch, formerPaths: Move[]): string[] {
  const home = privateHome(environment);
  opening?.(home);
  const folders = quietList(home).map((name) => join(home, name));
  if (folders.length === 0) return [];
  const own = takeFingerprint(project);
  const arrival = findArrival(readPlaces(environment) ?? [], own) ?? 0;
  const hasMovedHere = (path: string): boolean =>
    formerPaths.some(({ from, to }) => isUnder(from, path) && realPath(to + path.slice(from.length)) === own.path);
  return folders.filter((folder) => {
    opening?.(join(folder, RECORD));
    const file = join(folder, RECORD);
    const owner = parseFingerprint(quietJsonFile(file));
    return isSameProject(owner, own, (quietStat(file)?.mtimeMs ?? 0) < arrival) || hasMovedHere(owner.path);
  });
}

/** Where a project's first private note goes. */
export function namePrivateFolder(project: Project, environment: Environment): string {
  const { path, inode = '' } = takeFingerprint(project);
  return join(
    privateHome(environment),
    `${basename(path).replace(/\W+/g, '-').slice(0, 32)}-${shortHash(path, inode)}`,
  );
}

/** Records in a folder of private notes what its project is known by today. */
export function recordOwner(folder: string, project: Project): void {
  writeFileSync(join(folder, RECORD), `${JSON.stringify(takeFingerprint(project), null, 2)}\n`, { mode: 0o600 });
}
