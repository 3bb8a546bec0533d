// What tells one repository from all others, its forks and the clones of its template included.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Git } from '../project/git.ts';
import { quietList } from '../project/paths.ts';
import { isSameRemote, ownRemotes, PARENT_REMOTES } from '../project/remotes.ts';
import { type Repository, readGitFile, readPointer } from '../project/repository.ts';
import { shortHash } from '../text/hash.ts';

export interface Identity {
  remotes: string[];
  /** The ids that opencode's family gives to this repository and to no other. */
  projectIds: string[];
  /** The ids that they left in this clone. Those are often its first commit, which forks share. */
  sharedIds: string[];
}

export interface OwnCommit {
  hash: string;
  subjectHash: string;
  /** It was made in this very clone, and not fetched. */
  isMadeHere: boolean;
}

/** Git never abbreviates a hash further. */
export const SHORTEST_HASH = 7;

/** Anything else could be an option or a revision to git. */
export const isHash = (text: string): boolean => text.length >= SHORTEST_HASH && /^[\da-f]{1,64}$/.test(text);

export function readIdentity(repository: Repository): Identity {
  const remotes = ownRemotes(repository);
  const idsIn = (...names: string[]): string[] =>
    names.flatMap((name) => readPointer(join(repository.commonDir, name)) || []);
  const hashed = remotes.map((remote) =>
    createHash('sha1')
      .update(`git-remote:${remote.replace(':', '/')}`)
      .digest('hex'),
  );
  return { remotes, projectIds: [...hashed, ...idsIn('mimocode-project-id')], sharedIds: idsIn('opencode', 'kilo') };
}

/**
 * The repository's own commits among those that these hashes may name. Commits that no branch holds any more count,
 * since rebases and squashes leave many. Those that came from another project do not.
 */
export async function findOwnCommits(git: Git, repository: Repository, hashes: string[]): Promise<OwnCommit[]> {
  if (hashes.length === 0) return [];
  // `--missing` keeps a partial clone from trying to fetch each hash that it lacks.
  const printed = await git.text(
    ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--format=%H %s', '--stdin', '--'],
    { input: hashes.map((hash) => `${hash}^{commit}\n`).join('') },
  );
  const found = [...printed.matchAll(/^([\da-f]{40,64}) (.*)/gm)];
  if (found.length === 0) return [];
  const reflog = readReflogs(repository);
  const madeHere = new Set(reflog.match(/(?<=^\w+ )\w+(?= [^\t\n]*\t(?:commit|cherry-pick|revert)\b)/gm));
  const commits = new Map(
    found.map(([, hash = '', subject = '']) => [
      hash,
      { hash, subjectHash: shortHash(subject.trim()), isMadeHere: madeHere.has(hash) },
    ]),
  );
  for (const revisions of borrowedRevisions(repository, reflog)) {
    for await (const borrowed of git.records(['rev-list', '--ignore-missing', ...revisions, '--'], '\n')) {
      for (const hash of borrowed) if (!madeHere.has(hash)) commits.delete(hash);
    }
  }
  return [...commits.values()];
}

export function readReflogs({ commonDir }: Repository): string {
  const worktrees = quietList(join(commonDir, 'worktrees')).map((name) => join(commonDir, 'worktrees', name));
  return [commonDir, ...worktrees].map((folder) => readGitFile(join(folder, 'logs', 'HEAD'))).join('');
}

// What a parent holds, what came with a clone of something other than today's origin, and what only other remotes hold.
function borrowedRevisions(repository: Repository, reflog: string): string[][] {
  const [, tip, url = ''] = /^\w+ ([\da-f]+) [^\t\n]*\tclone: from (.+)/.exec(reflog) ?? [];
  const isRepointed = tip && !ownRemotes(repository).some((remote) => isSameRemote(remote, url));
  return [
    [...PARENT_REMOTES.map((name) => `--remotes=${name}`), ...(isRepointed ? [tip] : [])],
    ['--remotes', '--not', 'HEAD', '--branches', '--remotes=origin'],
  ];
}

/** The files of the commit that is checked out, and the folders that hold them, each of those with a final slash. */
export async function listTree(git: Git): Promise<Set<string>> {
  const paths = new Set<string>();
  const head = await git.text(['rev-list', '-1', '--ignore-missing', 'HEAD', '--']);
  if (!head) return paths;
  for await (const files of git.records(['ls-tree', '-r', '-z', '--name-only', head], '\0')) {
    for (const file of files) {
      paths.add(file);
      for (let end = file.indexOf('/'); end > 0; end = file.indexOf('/', end + 1)) paths.add(file.slice(0, end + 1));
    }
  }
  return paths;
}
