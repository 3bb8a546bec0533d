import { posix } from 'node:path';

/** Ties a session's own spelling of paths to the repository: its working directory, and the way there from the top. */
export interface Anchor {
  directory: string;
  /** Empty at the top of the repository. */
  fromRoot: string;
}

// Where agents and people keep worktrees inside a repository. Once one is removed, only its name shows what it was.
export const INNER_WORKTREE = /^(?:\.[\w-]+\/worktrees|\.worktrees)\/[^/]+\//;
const ABSOLUTE = /^(?:\/|[A-Za-z]:\/)/;

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** An edited file's path from the top of the repository, or nothing if it lies outside. */
export function pathInRepository(
  file: string,
  workingDirectory: string | undefined,
  anchor: Anchor,
): string | undefined {
  const written = withSlashes(file);
  const whole = ABSOLUTE.test(written)
    ? written
    : posix.join(withSlashes(workingDirectory ?? anchor.directory), written);
  const path = posix.join(anchor.fromRoot, posix.relative(`/${withSlashes(anchor.directory)}`, `/${whole}`));
  return /^(?:\.\.?|\.git)(?:\/|$)/.test(path) ? undefined : path.replace(INNER_WORKTREE, '');
}
