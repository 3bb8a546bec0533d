import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../../project/git.ts';
import { type Repository, readGitFile, readPointer, requireRefs } from '../../project/repository.ts';
import { sourceInGit } from '../../readers/repository-files.ts';
import { plural } from '../../text/display.ts';
import { shortHash } from '../../text/hash.ts';
import type { Batch, Scan, Source } from '../source.ts';
import {
  type Branch,
  type Branches,
  MOST_OF_BRANCH,
  MOST_OF_BRANCHES,
  readBranches,
  stampBranches,
} from './branches.ts';
import { type Clone, describeClone } from './commits.ts';
import { readStretch, readUnmerged } from './entry.ts';
import { cutHistory, MOST_COMMITS, type Stretch } from './stretches.ts';

/** How one worktree's history was last cut. */
interface History {
  clone: string;
  stretches: Stretch[];
}

/** The commits that are reachable from `HEAD`, and those that only another local branch holds. */
export const git: Source = sourceInGit('git', addHistory);

const historyKey = (root: string): string => `history ${root}`;
const stretchKey = ({ commonDir }: Repository, { top }: Stretch): string => `${top} ${commonDir}`;
const branchesKey = (root: string): string => `branches ${root}`;
const branchKey = ({ commonDir }: Repository, { name, hashes }: Branch): string =>
  `${shortHash(name, ...hashes)} ${commonDir}`;

async function addHistory(scan: Scan, repository: Repository): Promise<void> {
  const { root, commonDir: path } = repository;
  const ofOthers = keepOtherWorktrees(scan, repository);
  requireRefs(repository);
  const head = await findHead(scan, repository, () => requireGit(scan));
  if (!head) return scan.looked(path, 'absent', 'no commits yet');
  const program = requireGit(scan);
  const clone = describeClone(repository);
  const { stretches } = await scan.cachedAsync(
    historyKey(root),
    `${head} ${clone.stamp}`,
    async (): Promise<History> => {
      const earlier = [scan.keep<History>(historyKey(root)), ...ofOthers];
      const known = earlier.flatMap((history) => (history?.clone === clone.stamp ? history.stretches : []));
      return { clone: clone.stamp, stretches: await cutHistory(program, head, known) };
    },
  );
  for (const stretch of stretches) {
    const read = (): AsyncIterable<Batch> => readStretch(program, stretch, clone);
    scan.add({ key: stretchKey(repository, stretch), path, stamp: clone.stamp, directory: root, read });
  }
  reportExtent(scan, path, stretches, clone);
  await addBranches(scan, repository, head, clone);
}

async function addBranches(scan: Scan, repository: Repository, head: string, clone: Clone): Promise<void> {
  const { root, commonDir: path } = repository;
  const program = requireGit(scan);
  const stamp = shortHash(head, clone.stamp, stampBranches(scan, repository));
  const found = await scan.cachedAsync(branchesKey(root), stamp, () =>
    readBranches(program, head, clone, scan.keep<Branches>(branchesKey(root))),
  );
  const unmerged = listUnmerged(found);
  for (const branch of unmerged) {
    const read = (): AsyncIterable<Batch> => readUnmerged(program, branch, clone);
    const key = branchKey(repository, branch);
    scan.add({ key, path, stamp: clone.stamp, directory: root, unmergedBranch: branch.name, read });
  }
  const count = unmerged.flatMap(({ hashes }) => hashes).length;
  if (count)
    scan.looked(join(path, 'refs', 'heads'), 'found', `${plural(count, 'commit')} that only another branch holds`);
  if (!found.isCut) return;
  const message = `Of the commits that only other branches in ${path} hold, the newest ${MOST_OF_BRANCH} of each and ${MOST_OF_BRANCHES} of all are searched.`;
  scan.warn({ code: 'history_cut', message, path, count });
}

const listUnmerged = ({ branches, copies }: Branches): Branch[] =>
  branches
    .map(({ name, hashes }) => ({ name, hashes: hashes.filter((hash) => !copies[hash]) }))
    .filter(({ hashes }) => hashes.length);

// All worktrees share one cache, and would otherwise evict one another's branches on every call.
function keepOtherWorktrees(scan: Scan, repository: Repository): History[] {
  const others = scan.project.roots.filter((root) => root !== repository.root && existsSync(root));
  for (const root of others) scan.keep(headKey(root));
  for (const branches of others.flatMap((root) => scan.keep<Branches>(branchesKey(root)) ?? [])) {
    for (const branch of listUnmerged(branches)) scan.keep(branchKey(repository, branch));
  }
  const histories = others.flatMap((root) => scan.keep<History>(historyKey(root)) ?? []);
  for (const { stretches } of histories) for (const stretch of stretches) scan.keep(stretchKey(repository, stretch));
  return histories;
}

const requireGit = ({ environment, project }: Scan): Git => Git.require(environment, project, 'the commits');

const PARTIAL_CLONES = {
  nothing: [],
  blobs: ['a partial clone, so a file that was moved and edited at once is not seen as renamed'],
  trees: ['a clone without trees, so the files that commits changed are not known'],
};

function reportExtent(scan: Scan, path: string, stretches: Stretch[], { lacks, cutOff }: Clone): void {
  const count = stretches.reduce((sum, stretch) => sum + Math.min(stretch.count, MOST_COMMITS), 0);
  const details = [
    `${plural(count, 'commit')}, of which bare merges and bots' dependency updates are left out`,
    ...(cutOff.length ? ['a shallow clone, so older commits are missing'] : []),
    ...PARTIAL_CLONES[lacks],
  ];
  scan.looked(path, 'found', details.join('; '));
  if (!stretches.at(-1)?.base && stretches.every((stretch) => stretch.count <= MOST_COMMITS)) return;
  const message = `The history in ${path} is too long to read whole. Only its newest ${plural(count, 'commit')} are searched.`;
  scan.warn({ code: 'history_cut', message, path, count });
}

const HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
/** What a repository that keeps its refs in a reftable writes in place of its branch. */
const REFTABLE_STUB = 'refs/heads/.invalid';
/** As in git. */
const MOST_LINKS = 5;

/** The commit that is checked out, or nothing on a branch that has none yet. Only a changed reftable needs git. */
async function findHead(scan: Scan, repository: Repository, git: () => Git): Promise<string | undefined> {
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

const headKey = (root: string): string => `head ${root}`;
