import { join, resolve } from 'node:path';
import { messageOf, type RecallError } from '../contract/errors.ts';
import { configHome, expandHome } from '../project/environment.ts';
import { Git } from '../project/git.ts';
import { quietStat } from '../project/paths.ts';
import { isVendored } from '../project/project.ts';
import { type Repository, readGitFile } from '../project/repository.ts';
import type { Scan } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { requireGitFolder } from './broken-worktree.ts';
import { stampOf } from './files.ts';

/** A test on a file's path from the top of the repository, with forward slashes. */
export type PathTest = (path: string) => boolean;

/**
 * The project's files that pass a test, sorted, by their paths from its top. `key` names the test, and must change when
 * the test does. No file of a vendored folder or a submodule is among them.
 *
 * A tracked file is found at any depth, from a list that is cached until git's index changes. It may be missing on the
 * disk, or be a symlink. An untracked file is found if git does not ignore it and it lies near the top (see
 * `listNearbyFiles`). Where there is no git to ask, all the files near the top count, and no others.
 */
export async function findRepositoryFiles(scan: Scan, key: string, matches: PathTest): Promise<string[]> {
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
      ? await scan.cachedAsync(`tracked ${key} ${project.root}`, stampFile(index), () => listTracked(git, matches))
      : [];
    const known = new Set(tracked);
    const untracked = nearby.filter((path) => !known.has(path));
    if (!untracked.length) return tracked;
    const stamp = shortHash(...untracked, ...ignoreFiles(scan, project.repository, untracked).map(stampFile));
    const unignored = await scan.cachedAsync(`ignored ${key} ${project.root}`, stamp, () =>
      dropIgnored(git, untracked),
    );
    return [...tracked, ...unignored].sort();
  } catch (error) {
    const message = `Only files near the top of the repository were looked at, because ${messageOf(error)}`;
    scan.warn({ code: 'file_skipped', message, path: project.root });
    return nearby;
  }
}

function stampFile(path: string): string {
  const stats = quietStat(path);
  return stats?.isFile() ? stampOf(stats) : '';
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
  const output = await git
    .text(['check-ignore', '--no-index', '-z', '--stdin'], { input })
    .catch((error: RecallError) => {
      const isNoneIgnored = error.details?.exitCode === 1;
      if (isNoneIgnored) return '';
      throw error;
    });
  const ignored = new Set(output.split('\0'));
  return paths.filter((path) => !ignored.has(`./${path}`));
}

/** The files that decide whether git ignores these paths. */
function ignoreFiles({ environment }: Scan, { root, commonDir }: Repository, paths: string[]): string[] {
  const folders = paths.flatMap((path) => path.split('/').map((_, depth, names) => names.slice(0, depth).join('/')));
  const userFolder = join(configHome(environment), 'git');
  const configs = [join(commonDir, 'config'), join(environment.home, '.gitconfig'), join(userFolder, 'config')];
  const named = configs.flatMap(
    (path) => /^[ \t]*excludesfile[ \t]*=[ \t"]*([^"\r\n]+)/im.exec(readGitFile(path))?.[1] ?? [],
  );
  return [
    ...[...new Set(folders)].map((folder) => join(root, folder, '.gitignore')),
    join(commonDir, 'info', 'exclude'),
    join(userFolder, 'ignore'),
    ...configs,
    ...named.map((path) => resolve(root, expandHome(path.trim(), environment))),
  ];
}
