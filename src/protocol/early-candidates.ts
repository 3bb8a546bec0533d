// A round that ran out of time lists candidates from a part of the memory. By `select` more is indexed, and the same
// searches give other lists. So such a round notes what it showed: those ids stay valid, and the report stays partial.
import type { Warning } from '../contract/memory.ts';
import { RecentValues } from '../index/cache/values.ts';
import { UNFINISHED } from '../memory/health.ts';
import { findRow, idOfRow } from '../search/memory-of.ts';
import type { Searcher } from '../search/searcher.ts';
import { shortHash } from '../text/hash.ts';
import type { Candidates } from './picks.ts';
import type { RecallRequest, SearchMatch } from './types.ts';

type Shown = [id: string, matches: SearchMatch[]][];

const KEPT_MS = 3_600_000;

/** By the searches of `explore`. It is `null` once they have run on all the memory. */
const ROUNDS = new RecentValues<Shown | null>(
  'early-candidates',
  KEPT_MS,
  (shown) => shown === null || Array.isArray(shown),
);

const makeKey = ({ explore }: RecallRequest): string => shortHash(JSON.stringify(explore));

export const LISTED_EARLY: Warning = {
  code: UNFINISHED,
  message: 'The candidates were listed before all memory was indexed. A new recall searches all of it.',
};

/** Notes a round's candidates if indexing is unfinished. An `explore` of all the memory cancels an earlier note. */
export function noteRound(
  { corpus, cacheFolders, isUnfinished }: Searcher,
  request: RecallRequest,
  step: 'explore' | 'validate',
  listed: Candidates,
): void {
  const key = makeKey(request);
  const earlier = ROUNDS.find(cacheFolders, key);
  if (isUnfinished) {
    const shown: Shown = [...listed].map(([row, matches]) => [idOfRow(corpus, row), matches]);
    ROUNDS.save(cacheFolders, key, [...new Map([...(earlier ?? []), ...shown])]);
  } else if (earlier && step === 'explore') ROUNDS.save(cacheFolders, key, null);
}

/** What this recall's rounds showed before indexing had finished, or nothing if they saw all the memory. */
export function findEarlyCandidates(
  { corpus, cacheFolders }: Searcher,
  request: RecallRequest,
): Candidates | undefined {
  const shown = ROUNDS.find(cacheFolders, makeKey(request));
  if (!shown) return undefined;
  const candidates: Candidates = new Map();
  for (const [id, matches] of shown) {
    const row = findRow(corpus, id)?.row;
    if (row !== undefined) candidates.set(row, matches);
  }
  return candidates;
}
