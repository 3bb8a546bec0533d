import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { invalid, messageOf } from '../contract/errors.ts';
import { type Environment, environmentOf, type RecallOptions } from './environment.ts';
import { ifReadable, isInside, realPath, relativePath } from './paths.ts';
import { findRepository, linkedWorktrees, mainRootOf, type Repository } from './repository.ts';

/** `inside` the project, in another `repository`, or `outside` both. */
type Whereabouts = 'inside' | 'repository' | 'outside';

/** A repository with its subdirectories, submodules and worktrees; outside git, one folder. All paths are real. */
export interface Project {
  /** The top of the current worktree. */
  root: string;
  mainRoot: string;
  /** The tops of all worktrees, and then the former roots. */
  roots: string[];
  /** The folders that the project has left, and whose history is all its own. */
  formerRoots: string[];
  /** Where a recorded working directory is today. Some folders move only for certain sessions. */
  today(directory: string, session?: string): string;
  /** Whether some sessions of this working directory have moved, although the folder as a whole has not. */
  hasMovedInPart(directory: string): boolean;
  /** Whether another project had this working directory when a session began there, or a memory was written. */
  wasOthers(directory: string, time: () => number): boolean;
  repository: Repository | undefined;
  /** Where a working directory that a store recorded lies. It may be a symlink, or deleted. */
  locate(directory: string): Whereabouts;
  /** The files near the top of the current worktree, ignored ones included. They are listed once. */
  nearbyFiles(): string[];
}

export function openProject(directory: string, environment: Environment): Project {
  const start = realPath(directory);
  requireFolder(start);
  const home = realPath(environment.home);
  const repository = findOwningRepository(start, home);
  const root = repository?.root ?? start;
  const mainRoot = repository ? mainRootOf(repository) : root;
  const roots = [...new Set([root, mainRoot, ...(repository ? linkedWorktrees(repository) : [])])];
  // Without git, the home folder or a drive would take in every loose project under it.
  const standsAlone = !repository && (root === home || root === dirname(root));
  const known = new Map<string, Whereabouts>();

  function whereabouts(path: string): Whereabouts {
    const around = findOwningRepository(path, home);
    if (around && repository && isRelated(around, repository)) return 'inside';
    const top = roots.find((folder) =>
      standsAlone || isInside(folder, home) ? folder === path : isInside(folder, path),
    );
    if (top && (!around || isInside(around.root, top))) return 'inside';
    return around ? 'repository' : 'outside';
  }

  function locate(recorded: string): Whereabouts {
    const found = known.get(recorded) ?? (isAbsolute(recorded) ? whereabouts(realPath(recorded)) : 'outside');
    known.set(recorded, found);
    return found;
  }

  let nearby: string[] | undefined;
  function nearbyFiles(): string[] {
    nearby ??= standsAlone ? listNearbyFiles(root, 1) : listNearbyFiles(root);
    return nearby;
  }

  const unmoved = {
    formerRoots: [],
    today: (recorded: string) => recorded,
    hasMovedInPart: () => false,
    wasOthers: () => false,
  };
  return { root, mainRoot, roots, repository, nearbyFiles, locate, ...unmoved };
}

/** The top of the innermost worktree around a real path, if there is one. */
export const rootAround = ({ roots }: Project, path: string): string | undefined =>
  roots.filter((root) => isInside(root, path)).sort((a, b) => b.length - a.length)[0];

/** The folder that names the project to which a recorded working directory belongs. */
export function projectRootOf(directory: string, home?: string): string {
  if (!isAbsolute(directory)) return directory;
  const path = realPath(directory);
  const repository = home ? findOwningRepository(path, realPath(home)) : findRepository(path);
  return repository ? mainRootOf(repository) : path;
}

/** The repository that a real path belongs to. One that keeps the home's dotfiles has no claim on the projects in it. */
function findOwningRepository(path: string, home: string): Repository | undefined {
  const repository = findRepository(path);
  if (!repository || !isInside(repository.root, home)) return repository;
  return path === repository.root || /^(?:$|\.[^./])/.test(relativePath(home, path)) ? repository : undefined;
}

// The same repository, or a submodule of one of its worktrees.
const isRelated = (other: Repository, { commonDir }: Repository): boolean =>
  other.commonDir === commonDir ||
  ['modules', 'worktrees'].some((name) => isInside(join(commonDir, name), other.commonDir));

function requireFolder(path: string): void {
  try {
    if (!statSync(path).isDirectory()) throw new Error('it is a file');
  } catch (error) {
    const message = `The project ${path} is not a folder that can be opened (${messageOf(error)}). Check --project.`;
    throw invalid(message, { path });
  }
}

/** Other people's code, and what tools keep for themselves. */
const VENDORED =
  /(?:^|\/)(?:\.git|node_modules|bower_components|jspm_packages|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|\.?venv|site-packages|Pods|Carthage|\.yarn|__pycache__)\//i;

const MOST_FOLDERS = 100;
const MOST_NAMES = 3000;
/** A folder with more subfolders, such as a monorepo's list of packages, is entered after all others. */
const CROWD = 30;

/** Whether a path, written with forward slashes, leads through a vendored folder. */
export const isVendored = (path: string): boolean => VENDORED.test(path);

/**
 * The files in the folders nearest to `root`, by their paths from it. The walk is bounded, so that every call can afford
 * it. It enters no symlink, no vendored folder and no other repository.
 */
export function listNearbyFiles(root: string, mostFolders = MOST_FOLDERS): string[] {
  const files: string[] = [];
  const first = [''];
  const later: string[] = [];
  for (let listed = 0; listed < mostFolders && files.length < MOST_NAMES; listed++) {
    const folder = first.shift() ?? later.shift();
    if (folder === undefined) break;
    // The walk passes many folders that hold no memory, so one that cannot be listed is no fault.
    const entries = ifReadable(() => readdirSync(`${root}/${folder}`, { withFileTypes: true })) ?? [];
    if (folder && entries.some(({ name }) => name === '.git')) continue;
    const subfolders: string[] = [];
    for (const entry of entries) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!isVendored(`${entry.name}/`)) subfolders.push(`${folder}${entry.name}/`);
    }
    const queue = subfolders.length > CROWD ? later : first;
    for (const subfolder of subfolders.sort()) queue.push(subfolder);
  }
  return files;
}

/** The first program of this name on the PATH that the project cannot have supplied. */
export function findProgram(name: string, environment: Environment, { roots }: Project): string | undefined {
  const { PATH, Path } = environment.variables;
  // The home folder or a drive, when it is the project, also holds the user's own programs.
  const untrusted = roots.filter((root) => root !== realPath(environment.home) && root !== dirname(root));
  const isTrusted = (path: string): boolean => !untrusted.some((root) => isInside(root, realPath(path)));
  return (PATH ?? Path ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find((path) => isProgram(path) && isTrusted(dirname(path)) && isTrusted(path));
}

function isProgram(path: string): boolean {
  const isRunnable = ifReadable(() => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  });
  return isRunnable ?? false;
}

/** The project that a call's options name, and the environment of that call. */
export function openAskedProject(options: Pick<RecallOptions, 'project' | 'env'>): {
  project: Project;
  environment: Environment;
} {
  const environment = environmentOf(options.env ?? process.env);
  return { project: openProject(resolve(options.project ?? '.'), environment), environment };
}
