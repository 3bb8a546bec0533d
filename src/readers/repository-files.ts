import { join, resolve } from 'node:path';
import { messageOf } from '../contract/errors.ts';
import type { SourceName } from '../contract/memory.ts';
import { configHome, type Environment, expandHome } from '../project/environment.ts';
import { exitCodeOf, Git } from '../project/git.ts';
import { isUnreadable, quietStat } from '../project/paths.ts';
import { isVendored, type Project } from '../project/project.ts';
import { type Repository, readGitConfig, requireGitFolder } from '../project/repository.ts';
import type { Scan, Source } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import type { Reporter } from './markdown/walk.ts';
import { stampPaths } from './stamps.ts';

/** What is needed to find files in a repository. A `Scan` is one. */
export type FileSearch = Reporter & Pick<Scan, 'project' | 'environment' | 'cachedAsync' | 'keep'>;

/** A search that keeps no cache and reports nothing. */
export function quietSearch(project: Project, environment: Environment): FileSearch {
  const ignore = (): undefined => {};
  const cachedAsync: FileSearch['cachedAsync'] = (_key, _stamp, read) => read();
  return { project, environment, cachedAsync, keep: ignore, looked: ignore, warn: ignore, fail: ignore };
}

/** A test on a file's path from the top of the repository, with forward slashes. */
type PathTest = (path: string) => boolean;

/**
 * The project's files that pass a test, sorted, by their paths from its top. `key` names the test, and must change when
 * the test does. No file of a vendored folder or a submodule is among them.
 *
 * A tracked file is found at any depth, from a list that is cached until git's index changes. It may be missing on the
 * disk, or be a symlink. An untracked file is found if git does not ignore it and it lies near the top (see
 * `listNearbyFiles`). Where there is no git to ask, all the files near the top count, and no others.
 */
export async function findRepositoryFiles(scan: FileSearch, key: string, matches: PathTest): Promise<string[]> {
  const { project, environment } = scan;
  const nearby = project.nearbyFiles().filter(matches).sort();
  const git = project.repository && Git.find(environment, project);
  if (!project.repository || !git) return nearby;
  // All worktrees share one cache.
  for (const root of project.roots) for (const list of ['tracked', 'ignored']) scan.keep(`${list} ${key} ${root}`);
  try {
    requireGitFolder(project.repository);
    const index = join(project.repository.gitDir, 'index');
    const tracked = quietStat(index)
      ? await scan.cachedAsync(`tracked ${key} ${project.root}`, stampPaths([index]), () => listTracked(git, matches))
      : [];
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
    return nearby;
  }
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
