// The commits that only other local branches hold.
import { join } from 'node:path';
import type { Git } from '../../project/git.ts';
import type { Repository } from '../../project/repository.ts';
import { listFolder } from '../../readers/files.ts';
import { stampPaths } from '../../readers/stamps.ts';
import type { Scan } from '../source.ts';
import { type Clone, type Commit, listCommits, readCommits } from './commits.ts';
import { type Copies, findCopies } from './copies.ts';

export interface Branch {
  name: string;
  /** Those that no earlier branch in the list has, newest first. */
  hashes: string[];
}

/** The other branches, as they stood beside one commit. */
export interface Branches {
  head: string;
  branches: Branch[];
  copies: Copies;
  /** Some commits were past the limits. */
  isCut: boolean;
}

/** How many of the newest commits are read: of one branch, and of all. */
export const MOST_OF_BRANCH = 200;
export const MOST_OF_BRANCHES = 2000;
/** How far git walks to find them, and to find their copies. */
const LONGEST_WALK = '--max-count=20000';

/** Programs keep their own data on these. */
const DATA_BRANCH = /^(?:entire\/|gitbutler\/|(?:gh-pages|git-annex|beads-sync)$)/;
const TRUNK = /^(?:main|master|trunk|develop)$/;

/** Differs whenever a branch has changed. Git writes a ref by renaming a file, which changes the folder that it is in. */
export function stampBranches(scan: Scan, { commonDir }: Repository): string {
  const withSubfolders = (folder: string): string[] => [
    folder,
    ...listFolder(scan, folder).flatMap((entry) =>
      entry.isDirectory() ? withSubfolders(join(folder, entry.name)) : [],
    ),
  ];
  const others = ['packed-refs', 'reftable'].map((name) => join(commonDir, name));
  return stampPaths([...withSubfolders(join(commonDir, 'refs', 'heads')), ...others]);
}

/** The branches beside `head`. One that is the same as in `earlier` is compared only with the commits that came since. */
export async function readBranches(git: Git, head: string, clone: Clone, earlier?: Branches): Promise<Branches> {
  const { branches, isCut } = await listBranches(git, head);
  const known = await findSettled(git, head, branches, earlier);
  const isCopied = ({ hashes }: Branch): boolean => hashes.every((hash) => earlier?.copies[hash]);
  const copies: Copies = {};
  for (const hash of known.flatMap(({ hashes }) => hashes))
    if (earlier?.copies[hash]) copies[hash] = earlier.copies[hash];
  const fresh = branches.filter((branch) => !known.includes(branch));
  const waiting = earlier?.head === head ? [] : known.filter((branch) => !isCopied(branch));
  const found = await Promise.all([
    compare(git, fresh, [head], clone),
    compare(git, waiting, [head, `^${earlier?.head}`], clone),
  ]);
  return { head, branches, copies: Object.assign(copies, ...found), isCut };
}

// The branches that have not moved, and whose copies are all still in this history.
async function findSettled(git: Git, head: string, branches: Branch[], earlier?: Branches): Promise<Branch[]> {
  if (!earlier || !branches.length) return [];
  const input = `${[...new Set(Object.values(earlier.copies)), `^${head}`].join('\n')}\n`;
  const lost = new Set((await git.text(['rev-list', '--ignore-missing', '--stdin'], { input })).split('\n'));
  const unmoved = new Set(earlier.branches.map(({ hashes }) => hashes.join()));
  return branches.filter(
    ({ hashes }) => unmoved.has(hashes.join()) && !hashes.some((hash) => lost.has(earlier.copies[hash] ?? hash)),
  );
}

async function compare(git: Git, branches: Branch[], range: string[], clone: Clone): Promise<Copies> {
  async function read(hashes: string[]): Promise<Commit[]> {
    const all: Commit[] = [];
    for await (const commits of readCommits(git, hashes, clone)) all.push(...commits);
    return all;
  }
  const own = await read(branches.flatMap(({ hashes }) => hashes));
  if (!own.length) return {};
  const since = `--max-age=${Math.min(...own.map(({ authorTime }) => authorTime || 0)) / 1000}`;
  const arrivals = await read(
    await listCommits(git, ['--ignore-missing', '--no-merges', LONGEST_WALK, since, ...range]),
  );
  const byHash = new Map(own.map((commit) => [commit.hash, commit]));
  const commits = branches.map(({ hashes }) => hashes.flatMap((hash) => byHash.get(hash) ?? []));
  return findCopies(git, commits, arrivals, clone);
}

async function listBranches(git: Git, head: string): Promise<Pick<Branches, 'branches' | 'isCut'>> {
  const refs = await git.text(['for-each-ref', '--format=%(objectname) %(refname:strip=2)', 'refs/heads']);
  const tips = refs
    .split('\n')
    .map((line) => line.split(' '))
    .flatMap(([tip = '', name]) => (name && tip !== head && !DATA_BRANCH.test(name) ? { tip, name } : []));
  if (!tips.length) return { branches: [], isCut: false };
  const input = `${[...tips.map(({ tip }) => tip), `^${head}`].join('\n')}\n`;
  const walked = await git.text(['rev-list', '--date-order', '--parents', LONGEST_WALK, '--stdin'], { input });
  const graph = walked.split('\n').map((line) => line.split(' '));
  const unclaimed = new Map(graph.map(([hash = '', ...parents], age) => [hash, { parents, age }]));
  const ages = new Map([...unclaimed].map(([hash, { age }]) => [hash, age]));
  const ageOf = (hash: string): number => ages.get(hash) ?? 0;
  // A commit that several branches hold goes by the one on which the others were built.
  tips.sort((a, b) => Number(TRUNK.test(b.name)) - Number(TRUNK.test(a.name)) || ageOf(b.tip) - ageOf(a.tip));
  const all = tips.map(({ tip, name }) => ({
    name,
    hashes: claim(tip, unclaimed).sort((a, b) => ageOf(a) - ageOf(b)),
  }));
  const newest = all.flatMap(({ hashes }) => hashes.slice(0, MOST_OF_BRANCH)).sort((a, b) => ageOf(a) - ageOf(b));
  const kept = new Set(newest.slice(0, MOST_OF_BRANCHES));
  const branches = all.map(({ name, hashes }) => ({ name, hashes: hashes.filter((hash) => kept.has(hash)) }));
  return {
    branches: branches.filter(({ hashes }) => hashes.length),
    isCut: all.some(({ hashes }) => hashes.some((hash) => !kept.has(hash))),
  };
}

// Takes the commits that a tip reaches out of `unclaimed`. The set grows as it is walked.
function claim(tip: string, unclaimed: Map<string, { parents: string[] }>): string[] {
  const reached = new Set([tip]);
  for (const hash of reached) for (const parent of unclaimed.get(hash)?.parents ?? []) reached.add(parent);
  return [...reached].filter((hash) => unclaimed.delete(hash));
}
