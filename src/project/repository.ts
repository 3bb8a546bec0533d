import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { RecallError } from '../contract/errors.ts';
import { existingPart, ifReadable, quietStat, realPath } from './paths.ts';

/** A git checkout, found by reading `.git`: starting git would cost more than a whole search. */
export interface Repository {
  /** The top of this worktree. */
  root: string;
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
}

const LARGEST_POINTER = 8192;

/** The trimmed text of one of git's one-line files, if it is there. */
export function readPointer(path: string): string | undefined {
  const stats = quietStat(path);
  if (!stats?.isFile() || stats.size > LARGEST_POINTER) return undefined;
  return ifReadable(() => readFileSync(path, 'utf8').trim());
}

/** The text of one of git's longer files. It is empty if the file is absent, or is a pipe that could block a read. */
export const readGitFile = (path: string): string => (quietStat(path)?.isFile() ? readFileSync(path, 'utf8') : '');

/** The oldest line of the main checkout's reflog, which tells how this copy of the repository began. */
export const readFirstReflogLine = ({ commonDir }: Repository): string | undefined =>
  ifReadable(() => readGitFile(join(commonDir, 'logs', 'HEAD')).split('\n', 1)[0]) || undefined;

/** One line of a git configuration. `key` is spelled as `git config --list` does, as in `remote.origin.url`. */
interface GitSetting {
  key: string;
  value: string;
}

const SECTION = /^\[([^\s\]"]*)(?:\s+"([^"]*)")?\]/;
const SETTING = /^([\w-]+)\s*=([^"#;]*(?:"[^"]*"[^"#;]*)*)/;

/**
 * The settings in a git configuration file, read without starting git. Includes are not followed. Git ignores the case
 * of sections and keys, and allows quotes, comments and a key on its section's line.
 */
export function readGitConfig(path: string): GitSetting[] {
  let section = '';
  return readGitFile(path)
    .split('\n')
    .flatMap((line) => {
      const [header = '', name, subsection] = SECTION.exec(line.trim()) ?? [];
      if (name !== undefined) section = name.toLowerCase() + (subsection === undefined ? '' : `.${subsection}`);
      const [, key, value = ''] = SETTING.exec(line.trim().slice(header.length).trim()) ?? [];
      return key ? { key: `${section}.${key.toLowerCase()}`, value: value.trim().replaceAll('"', '') } : [];
    });
}

function readRepository(root: string): Repository | undefined {
  const marker = join(root, '.git');
  const stats = quietStat(marker);
  if (!stats) return undefined;
  const target = stats.isDirectory() ? marker : readPointer(marker)?.match(/^gitdir:\s*(.+)/)?.[1];
  if (!target) return undefined;
  const gitDir = realPath(resolve(root, target));
  const shared = readPointer(join(gitDir, 'commondir'));
  // A folder joins a repository only if that repository lists it; else any `.git` file could claim another's memory.
  const isWorktree = shared !== undefined && readWorktreePath(gitDir) === root;
  return { root, gitDir, commonDir: isWorktree ? realPath(resolve(gitDir, shared)) : gitDir };
}

function readWorktreePath(gitDir: string): string | undefined {
  const marker = readPointer(join(gitDir, 'gitdir'));
  return marker ? realPath(dirname(resolve(gitDir, marker))) : undefined;
}

/** The innermost repository around a real path. */
export function findRepository(folder: string): Repository | undefined {
  for (let at = existingPart(folder); ; at = dirname(at)) {
    const repository = readRepository(at);
    if (repository || dirname(at) === at) return repository;
  }
}

/** The branch that is checked out. There is none outside git, at a detached `HEAD`, or where refs are kept in a table. */
export const currentBranch = (repository: Repository | undefined): string | undefined =>
  repository && readPointer(join(repository.gitDir, 'HEAD'))?.match(/^ref:\s*refs\/heads\/(?!\.invalid$)(.+)/)?.[1];

/** The main checkout. A submodule, or a worktree of a bare repository, stands for itself. */
export const mainRootOf = ({ root, gitDir, commonDir }: Repository): string =>
  gitDir !== commonDir && basename(commonDir) === '.git' ? dirname(commonDir) : root;

/** Every linked worktree that git still lists, deleted ones included. */
export function linkedWorktrees({ commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  if (!quietStat(folder)?.isDirectory()) return [];
  return readdirSync(folder).flatMap((name) => readWorktreePath(join(folder, name)) ?? []);
}

// A linked worktree and its repository name each other by path, so moving either by hand breaks the link.

function brokenLinkError(root: string, cause: string): RecallError {
  const remedy = `If it or its main checkout was moved, run "git worktree repair ${root}" in the main checkout.`;
  return new RecallError('STORE_ERROR', `${root} is cut off from its repository: ${cause}. ${remedy}`);
}

/** Throws if the checkout's `.git` file leads nowhere. Git cannot run there. */
export function requireGitFolder({ root, gitDir }: Repository): void {
  if (!quietStat(gitDir)) throw brokenLinkError(root, `its .git file names ${gitDir}, which is not there`);
}

/** Throws if the refs are out of reach, which would otherwise look like a repository with no commits. */
export function requireRefs(repository: Repository): void {
  requireGitFolder(repository);
  const { root, gitDir, commonDir } = repository;
  const isUnlisted = gitDir === commonDir && quietStat(join(gitDir, 'commondir'));
  if (isUnlisted) throw brokenLinkError(root, 'the repository does not list this worktree');
}
