import { join } from 'node:path';
import type { Git } from '../../project/git.ts';
import { type Repository, readGitFile, readPointer } from '../../project/repository.ts';
import type { Scan } from '../source.ts';

const HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
/** What a repository that keeps its refs in a reftable writes in place of its branch. */
const REFTABLE_STUB = 'refs/heads/.invalid';
/** As in git. */
const MOST_LINKS = 5;

/** The commit that is checked out, or nothing on a branch that has none yet. Only a changed reftable needs git. */
export async function findHead(scan: Scan, repository: Repository, git: () => Git): Promise<string | undefined> {
  const { gitDir, commonDir } = repository;
  let value = readPointer(join(gitDir, 'HEAD'));
  for (let links = 0; value !== undefined && !HASH.test(value); links++) {
    const ref = /^ref:\s*(refs\/.+)$/.exec(value)?.[1];
    if (!ref || links === MOST_LINKS) throw new Error('HEAD names neither a commit nor a branch');
    if (ref === REFTABLE_STUB) return askForHead(scan, repository, git());
    value = readPointer(join(commonDir, ref)) ?? findPackedRef(commonDir, ref);
  }
  return value;
}

function findPackedRef(commonDir: string, ref: string): string | undefined {
  const refs = readGitFile(join(commonDir, 'packed-refs'));
  const end = refs.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : refs.slice(refs.lastIndexOf('\n', end) + 1, end);
}

// Every update of a reftable gives its list of tables a new name, so the lists tell when to ask again.
async function askForHead(scan: Scan, { root, gitDir, commonDir }: Repository, git: Git): Promise<string | undefined> {
  const tables = [gitDir, commonDir].map((folder) => readGitFile(join(folder, 'reftable', 'tables.list'))).join();
  const ask = (): Promise<string> => git.text(['rev-list', '-1', '--ignore-missing', 'HEAD', '--']);
  return (await scan.cachedAsync(headKey(root), tables, ask)) || undefined;
}

export const headKey = (root: string): string => `head ${root}`;
