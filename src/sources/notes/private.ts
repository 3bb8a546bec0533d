// The notes of one person about one project. They lie outside the repository, in a folder with a record of whose it is.
import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Move } from '../../moves/moves.ts';
import { dataHome, type Environment } from '../../project/environment.ts';
import { ifReadable, quietList, quietStat, realPath } from '../../project/paths.ts';
import type { Project } from '../../project/project.ts';
import { isOtherProject, ownRemotes } from '../../project/remotes.ts';
import { readGitFile } from '../../project/repository.ts';
import { quietJsonFile } from '../../readers/files.ts';
import { asArray, asFields, asString } from '../../readers/jsonl/fields.ts';
import type { FileSearch } from '../../readers/repository-files.ts';
import { shortHash } from '../../text/hash.ts';

const RECORD = 'project.json';

/** What a project is known by once its folder has another path. Nothing that a repository commits can set these. */
interface Owner {
  path: string;
  /** The number and birth of its git folder, or of itself outside git. A move on one disk keeps both. */
  inode: string | undefined;
  /** A hash of the first line of its reflog, which a move to another disk keeps. */
  reflog: string | undefined;
  remotes: string[];
}

const privateHome = (environment: Environment): string => join(dataHome(environment), 'memory-recall', 'projects');

/** The project's folders of private notes. It has several only if notes were saved in two copies of it. */
export function findPrivateFolders({ project, environment, opening }: FileSearch, formerPaths: Move[]): string[] {
  const home = privateHome(environment);
  opening?.(home);
  const folders = quietList(home).map((name) => join(home, name));
  if (folders.length === 0) return [];
  const own = describeOwner(project);
  const hasMovedHere = (path: string): boolean =>
    formerPaths.some(({ from, to }) => path.startsWith(from) && realPath(to + path.slice(from.length)) === own.path);
  return folders.filter((folder) => {
    opening?.(join(folder, RECORD));
    const owner = readOwner(folder);
    return isSameProject(owner, own) || hasMovedHere(owner.path);
  });
}

/** Where a project's first private note goes. */
export function namePrivateFolder(project: Project, environment: Environment): string {
  const { path, inode = '' } = describeOwner(project);
  return join(
    privateHome(environment),
    `${basename(path).replace(/\W+/g, '-').slice(0, 32)}-${shortHash(path, inode)}`,
  );
}

/** Records in a folder of private notes what its project is known by today. */
export function recordOwner(folder: string, project: Project): void {
  writeFileSync(join(folder, RECORD), `${JSON.stringify(describeOwner(project), null, 2)}\n`, { mode: 0o600 });
}

function isSameProject(recorded: Owner, own: Owner): boolean {
  if (own.inode && own.inode === recorded.inode) return true;
  const areBothKnown = own.remotes.length > 0 && recorded.remotes.length > 0;
  // A new clone may have taken the old one's place, and so may another project.
  if (recorded.path === own.path)
    return !areBothKnown || !own.remotes.every((each) => isOtherProject(each, recorded.remotes));
  const isAlike =
    (own.reflog && own.reflog === recorded.reflog) || own.remotes.some((each) => recorded.remotes.includes(each));
  return isAlike && !existsSync(recorded.path);
}

function describeOwner({ mainRoot, repository }: Project): Owner {
  const stats = quietStat(repository?.commonDir ?? mainRoot);
  const reflog = repository && ifReadable(() => readGitFile(join(repository.commonDir, 'logs', 'HEAD')));
  return {
    path: mainRoot,
    // Without its birth, the number could be that of a folder which was deleted.
    inode: stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : undefined,
    reflog: reflog ? shortHash(...reflog.split('\n', 1)) : undefined,
    remotes: (repository && ifReadable(() => ownRemotes(repository))) ?? [],
  };
}

function readOwner(folder: string): Owner {
  const { path, inode, reflog, remotes } = asFields(quietJsonFile(join(folder, RECORD)));
  return {
    path: asString(path) ?? '',
    inode: asString(inode),
    reflog: asString(reflog),
    remotes: asArray(remotes).map(String),
  };
}
