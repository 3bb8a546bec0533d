// What leads from a memory to others: the files of its exchange, and the commits that the exchange made.

import { DAY_MS } from '../contract/limits.ts';
import { type Corpus, HIDDEN } from '../index/corpus.ts';
import { asCommit, commitKeys, hashKey, pullRequestKey, subjectKey } from '../index/keys.ts';
import type { Links } from '../index/row.ts';
import { isOtherProject, ownRemotes } from '../project/remotes.ts';
import type { MadeCommit } from '../sources/source.ts';

/** A commit that was rebased or squashed this long after the talk is still taken to be the same work. */
const LATEST_LANDING_MS = 60 * DAY_MS;
/** Clocks differ a little, and git keeps whole seconds. */
const EARLIEST_LANDING_MS = -DAY_MS;

/** The links of a row's exchange or commit. */
export const linksOf = (corpus: Corpus, row: number): Links => corpus.stored(corpus.rowAt(corpus.exchangeStart(row)));

/** The rows of the commits that a row's exchange made and that are in this history. */
export function landedCommits(corpus: Corpus, row: number): number[] {
  const { madeCommits = [] } = linksOf(corpus, row);
  return [...new Set(madeCommits.flatMap((made) => findCommit(corpus, made, corpus.time(row)) ?? []))];
}

function findCommit(corpus: Corpus, { hash, subject, pullRequest }: MadeCommit, time: number): number | undefined {
  const commitsWith = (key: string): number[] =>
    corpus.rowsWithKey(key).filter((row) => corpus.facet(row).kind === 'commit' && corpus.visibility[row] !== HIDDEN);
  const isMerged = (row: number): boolean => !corpus.unit(row).unit.unmergedBranch;
  const delay = (row: number): number => corpus.time(row) - time;
  const nearestFirst = (key: string): number[] =>
    commitsWith(key)
      .filter((row) => isMerged(row) && delay(row) >= EARLIEST_LANDING_MS)
      .sort((a, b) => Math.abs(delay(a)) - Math.abs(delay(b)));
  if (pullRequest) {
    return nearestFirst(pullRequestKey(pullRequest.number)).find((row) => isOfRemote(corpus, row, pullRequest.remote));
  }
  const isSame = (row: number): boolean => {
    const { hash: own = '' } = asCommit(corpus.stored(row));
    return own.startsWith(hash?.slice(0, own.length) ?? '');
  };
  const same = hash ? commitsWith(hashKey(hash)).find(isSame) : undefined;
  if (same !== undefined) return isMerged(same) ? same : undefined;
  // A rebase or a squash changes the hash, and often keeps the subject.
  return nearestFirst(subjectKey(subject)).find((row) => delay(row) <= LATEST_LANDING_MS);
}

// Each repository numbers its own pull requests. A clone that names no forge cannot tell whose one is.
function isOfRemote(corpus: Corpus, commit: number, remote = ''): boolean {
  const own = ownRemotes({ commonDir: corpus.unit(commit).unit.path }).filter((each) => !each.startsWith(':'));
  return !own.length || !isOtherProject(remote, own);
}

/** The first rows of the exchanges that made a commit. */
export function findExchangesOfCommit(corpus: Corpus, commit: number): number[] {
  const rows = new Set(commitKeys(asCommit(corpus.stored(commit))).flatMap((key) => corpus.rowsWithKey(key)));
  return [...rows].filter((row) => corpus.facet(row).kind !== 'commit' && landedCommits(corpus, row).includes(commit));
}
