import { join, resolve } from 'node:path';
import { messageOf } from '../contract/errors.ts';
import type { SourceName } from '../contract/memory.ts';
import { configHome, type Environment, expandHome } from '../project/environment.ts';
import { exitCodeOf, Git } from '../project/git.ts';
import { ifReadable, isInside, isUnreadable, quietStat, relativePath } from '../project/paths.ts';
import { isVendored, type Project } from '../project/project.ts';
import { type Repository, readGitConfig, requireGitFolder } from '../project/repository.ts';
import type { Scan, Source } from '../sources/source.ts';
import { plural } from '../text/display.ts';
import { shortHash } from '../text/hash.ts';
import { readText } from './markdown/unit.ts';
import { type MarkdownFile, type Reporter, skip } from './markdown/walk.ts';
import { stampPaths } from './stamps.ts';

/** What is needed to find files in a repository. A `Scan` is one. */
export type FileSearch = Reporter & Pick<Scan, 'project' | 'environment' | 'cachedAsync' | 'keep'>;

/** A search that keeps no cache and reports nothing. */
export function quietSearch(project: Project, environment: Environment): FileSearch {
  const ignore = (): undefined => {};
  const cachedAsync: FileSearch['cachedAsync'] = (_key, _stamp, read) => read();
  return { project, environment, cachedAsync, keep: ignore, looked: ignore, warn: ignore, fail: ignore };
}

/** Agents and editors give this name to files that are one person's, even where git has not been told. */
const LOCAL_FILE = /\.local\.\w+$/i;

/** A test on a file's path from the top of the repository, with forward slashes. */
type PathTest = (path: string) => boolean;

/**
 * The project's files that pass a test, sorted, by their paths from its top. `key` names the test, and must change when
 * the test does. No file of a vendored folder or a submodule is among them.
 *
 * A tracked file is found at any depth, from a list that is cached until git's index changes. It may be missing on the
 * disk, or be a symlink. An untracked file is found if git does not ignore it and it lies near the top (see
 * `listNearbyFiles`). Where there is no git to ask, only the files near the top count.
 */
export async function findRepositoryFiles(scan: FileSearch, key: string, matches: PathTest): Promise<string[]> {
  const { project, environment } = scan;
  const nearby = project
    .nearbyFiles()
    .filter((path) => matches(path) && !LOCAL_FILE.test(path))
    .sort();
  const git = project.repository && Git.find(environment, project);
  if (!project.repository || !git) return dropIgnoredWithoutGit(project, nearby);
  // All worktrees share one cache.
  for (const root of project.roots) for (const list of ['tracked', 'ignored']) scan.keep(`${list} ${key} ${root}`);
  try {
    requireGitFolder(project.repository);
    const tracked = await findTracked(scan, key, matches);
    const known = new Set(tracked);
    const untracked = nearby.filter((path) => !known.has(path));
    if (!untracked.length) return tracked;
    const stamp = shortHash(...untracked, stampPaths(ignoreFiles(scan, project.repository, untracked)));
    const unignored = await scan.cachedAsync(`ignored ${key} ${project.root}`, stamp, () =>
      dropIgnored(git, untracked),
    );
    return [...tracked, ...unignored].sort();
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    const message = `Only files near the top of the repository were looked at, because ${messageOf(error)}`;
    scan.warn({ code: 'file_skipped', message, path: project.root });
    return dropIgnoredWithoutGit(project, nearby);
  }
}

/** The files that git tracks and that pass a test. Where there is no git to ask, none. */
export async function findTracked(scan: FileSearch, key: string, matches: PathTest): Promise<string[]> {
  const { repository, root } = scan.project;
  const git = repository && Git.find(scan.environment, scan.project);
  if (!repository || !git) return [];
  const index = join(repository.gitDir, 'index');
  if (!quietStat(index)) return [];
  return scan.cachedAsync(`tracked ${key} ${root}`, stampPaths([index]), () => listTracked(git, matches));
}

/**
 * Leaves out the person's private files, which git ignores, where the repository has led the way to them: by a symlink,
 * or by a setting if `isNamed`. What lies in a usual `place` of memory is read, ignored or not.
 */
export async function withoutPrivateFiles(
  scan: FileSearch,
  place: string,
  files: MarkdownFile[],
  isNamed = false,
): Promise<MarkdownFile[]> {
  const { root } = scan.project;
  const led = files.filter(({ path, real }) => isInside(root, real) && (isNamed || real !== path));
  if (led.length === 0) return files;
  const nameOf = ({ real }: MarkdownFile): string => relativePath(root, real);
  const shared = new Set(await listShared(scan, place, led.map(nameOf)));
  const hidden = new Set(led.filter((file) => !shared.has(nameOf(file))));
  if (hidden.size > 0) {
    const remedy = 'To read such a file, name it under `paths` in your own settings';
    skip(scan, place, `it leads to ${plural(hidden.size, 'file')} that git ignores or that is local. ${remedy}`);
  }
  return files.filter((file) => !hidden.has(file));
}

// Where git is there and fails, nothing shows that a file is shared.
async function listShared(scan: FileSearch, place: string, paths: string[]): Promise<string[]> {
  const { project, environment } = scan;
  const { repository } = project;
  const git = repository && Git.find(environment, project);
  const plain = paths.filter((path) => !LOCAL_FILE.test(path));
  if (!repository || !git) return dropIgnoredWithoutGit(project, plain);
  const stamp = shortHash(
    ...paths,
    stampPaths([join(repository.gitDir, 'index'), ...ignoreFiles(scan, repository, paths)]),
  );
  const wanted = new Set(paths);
  const read = async (): Promise<string[]> => [
    ...(await listTracked(git, (path) => wanted.has(path))),
    ...(await dropIgnored(git, plain)),
  ];
  return scan.cachedAsync(`shared ${place}`, stamp, read).catch((error: unknown) => {
    if (!isUnreadable(error)) throw error;
    scan.fail(place, error);
    return [];
  });
}

async function listTracked(git: Git, matches: PathTest): Promise<string[]> {
  // A file that has a conflict is listed once for each side.
  const found = new Set<string>();
  for await (const paths of git.records(['ls-files', '-z'], '\0')) {
    for (const path of paths) if (matches(path) && !isVendored(path)) found.add(path);
  }
  return [...found].sort();
}

async function dropIgnored(git: Git, paths: string[]): Promise<string[]> {
  // Without `./`, git would read a leading colon as an instruction.
  const input = paths.map((path) => `./${path}\0`).join('');
  const output = await git.text(['check-ignore', '--no-index', '-z', '--stdin'], { input }).catch((error: unknown) => {
    const isNoneIgnored = exitCodeOf(error) === 1;
    if (isNoneIgnored) return '';
    throw error;
  });
  const ignored = new Set(output.split('\0'));
  return paths.filter((path) => !ignored.has(`./${path}`));
}

// Only the `.gitignore` at the top is read.
async function dropIgnoredWithoutGit({ root }: Project, paths: string[]): Promise<string[]> {
  const rules = paths.length > 0 && ifReadable(() => readText(join(root, '.gitignore')));
  if (!rules) return paths;
  const { default: ignore } = await import('ignore');
  return ignore({ allowRelativePaths: true }).add(rules).filter(paths);
}

/** The files that decide whether git ignores these paths. */
function ignoreFiles({ environment }: FileSearch, { root, commonDir }: Repository, paths: string[]): string[] {
  const folders = paths.flatMap((path) => path.split('/').map((_, depth, names) => names.slice(0, depth).join('/')));
  const userFolder = join(configHome(environment), 'git');
  const configs = [join(commonDir, 'config'), join(environment.home, '.gitconfig'), join(userFolder, 'config')];
  const named = configs.flatMap(readGitConfig).filter(({ key }) => key === 'core.excludesfile');
  return [
    ...[...new Set(folders)].map((folder) => join(root, folder, '.gitignore')),
    join(commonDir, 'info', 'exclude'),
    join(userFolder, 'ignore'),
    ...configs,
    ...named.map(({ value }) => resolve(root, expandHome(value, environment))),
  ];
}

/** A source that is kept in git's own folder. `add` is called only where there is a repository. */
export const sourceInGit = (name: SourceName, add: (scan: Scan, repository: Repository) => Promise<void>): Source => ({
  name,
  perProject: true,
  async discover(scan) {
    const { repository, root } = scan.project;
    if (repository) await add(scan, repository).catch((error: unknown) => scan.fail(repository.commonDir, error));
    else scan.looked(join(root, '.git'), 'absent');
  },
});
