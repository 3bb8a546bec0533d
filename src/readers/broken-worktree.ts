// A linked worktree and its repository name each other by path, so moving either by hand breaks the link.
import { join } from 'node:path';
import { RecallError } from '../contract/errors.ts';
import { quietStat } from '../project/paths.ts';
import type { Repository } from '../project/repository.ts';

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
