import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { existingPart, realPath } from './paths.ts';
import { quietStat } from './quiet.ts';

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
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/** The text of one of git's longer files. It is empty if the file is absent, or is a pipe that could block a read. */
export const readGitFile = (path: string): string => (quietStat(path)?.isFile() ? readFileSync(path, 'utf8') : '');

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

/** The main checkout. A submodule, or a worktree of a bare repository, stands for itself. */
export const mainRootOf = ({ root, gitDir, commonDir }: Repository): string =>
  gitDir !== commonDir && basename(commonDir) === '.git' ? dirname(commonDir) : root;

/** Every linked worktree that git still lists, deleted ones included. */
export function linkedWorktrees({ commonDir }: Repository): string[] {
  const folder = join(commonDir, 'worktrees');
  if (!quietStat(folder)?.isDirectory()) return [];
  return readdirSync(folder).flatMap((name) => readWorktreePath(join(folder, name)) ?? []);
}
