// A squash, a rebase or a cherry-pick copies a branch's work under new hashes. Git keeps no record of that.

import { addToGroup } from '../../contract/groups.ts';
import type { Git } from '../../project/git.ts';
import type { Clone, Commit } from './commits.ts';
import { addLine, type Patch, readPatches } from './patches.ts';

/** A copy has this share of the original's lines. The rest may have met a conflict, or a reviewer. */
const COPIED_SHARE = 0.75;

/** For each commit of a branch that was copied, the hash of the copy. */
export type Copies = Record<string, string>;

/** Finds the copies among `arrivals`. Each branch is given as its commits, newest first. */
export async function findCopies(git: Git, branches: Commit[][], arrivals: Commit[], clone: Clone): Promise<Copies> {
  const bySignature = new Map(arrivals.map((commit) => [signatureOf(commit), commit.hash]));
  const copies: Copies = {};
  for (const commit of branches.flat()) {
    const copy = bySignature.get(signatureOf(commit));
    if (copy) copies[commit.hash] = copy;
  }
  const open = branches.filter((commits) => commits.some(({ hash }) => !copies[hash]));
  const { originals, candidates } = pairByFiles(open.flat(), arrivals);
  const suspects = open.filter((commits) => commits.some((commit) => originals.has(commit)));
  const options = { lacksContents: clone.lacks !== 'nothing' };
  const patches = new Map<string, Patch>();
  for await (const [hash, patch] of readPatches(git, hashesOf(suspects.flat()), options)) patches.set(hash, patch);
  for (const commits of suspects) keepTellingLines(commits.flatMap(({ hash }) => patches.get(hash) ?? []));
  for await (const [copy, patch] of readPatches(git, [...candidates.keys()], options)) {
    for (const { hash } of candidates.get(copy) ?? []) if (holds(patch, patches.get(hash))) copies[hash] ??= copy;
  }
  for (const commits of suspects) followNeighbours(hashesOf(commits), patches, copies);
  return copies;
}

const hashesOf = (commits: Commit[]): string[] => commits.map(({ hash }) => hash);

// A rebase keeps all of these, even where a conflict changed the lines.
const signatureOf = ({ authorTime, message, files }: Commit): string =>
  [authorTime, message.split('\n', 1)[0], ...files].join('\n');

// Patches are dear. They are read only where a commit that came later changed at least half of a commit's files.
function pairByFiles(
  commits: Commit[],
  arrivals: Commit[],
): { originals: Set<Commit>; candidates: Map<string, Commit[]> } {
  const byFile = new Map<string, Commit[]>();
  for (const commit of commits) for (const file of commit.files) addToGroup(byFile, file, commit);
  const candidates = new Map<string, Commit[]>();
  for (const { hash, files, time } of arrivals) {
    const shared = new Map<Commit, number>();
    for (const commit of files.flatMap((file) => byFile.get(file) ?? []))
      shared.set(commit, (shared.get(commit) ?? 0) + 1);
    const alike = [...shared].filter(
      ([commit, count]) => count * 2 >= commit.files.length && time >= commit.authorTime,
    );
    if (alike.length)
      candidates.set(
        hash,
        alike.map(([commit]) => commit),
      );
  }
  return { originals: new Set([...candidates.values()].flat()), candidates };
}

// Leaves in each patch of a branch the lines that would show in a copy. One that another commit of the branch took back
// is not in a squashed commit. Two rival changes remove the same lines, so those count only where none was added.
function keepTellingLines(patches: Patch[]): void {
  const whole: Patch = new Map();
  for (const patch of patches) for (const [line, times] of patch) addLine(whole, line, times);
  for (const patch of patches) {
    const adds = [...patch.values()].some((times) => times > 0);
    for (const [line, times] of patch) if (!whole.has(line) || (adds && times < 0)) patch.delete(line);
  }
}

function holds(copy: Patch, original: Patch = new Map()): boolean {
  const held = [...original].filter(([line, times]) => (copy.get(line) ?? 0) * times > 0);
  return held.length > 0 && held.length >= original.size * COPIED_SHARE;
}

// A commit of which no line lasted, such as a first draft or a merge, went where the work after it went, or else before it.
function followNeighbours(hashes: string[], patches: Map<string, Patch>, copies: Copies): void {
  const hasLines = (hash: string): boolean => Boolean(patches.get(hash)?.size);
  let leader = hashes.find(hasLines);
  for (const hash of hashes) {
    if (hasLines(hash)) leader = hash;
    const copy = leader && copies[leader];
    if (copy) copies[hash] ??= copy;
  }
}
