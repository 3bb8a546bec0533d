// Beside its words, a row is indexed under keys: exact values by which other rows and filters find it.
import type { MadeCommit } from '../readers/source.ts';
import { shortHash } from '../text/hash.ts';
import type { Stored } from './row.ts';

/** No word starts with this, so keys and words share one dictionary. */
const MARK = '\x01';
/** Git abbreviates a hash to no fewer digits. */
const HASH_DIGITS = 7;

/** A key ends in this in the dictionary. */
export const KEY_END = ' ';

export const fileKey = (path: string): string => `${MARK}f${path}`;
export const renameKey = (to: string, from = ''): string => `${MARK}r${to}\0${from}`;
export const hashKey = (hash: string): string => `${MARK}h${hash.slice(0, HASH_DIGITS)}`;
export const subjectKey = (subject: string): string => `${MARK}s${shortHash(subject)}`;
export const planKey = (plan: string): string => `${MARK}p${plan}`;

/** The keys of a commit, on its own row and on the exchange that made it. */
export const commitKeys = ({ hash, subject }: MadeCommit): string[] => [
  ...(hash ? [hashKey(hash)] : []),
  subjectKey(subject),
];

/** The commit that a row is. Its id ends in the start of its hash. */
export const asCommit = ({ id, title = '' }: Stored): MadeCommit => ({
  hash: id.slice(id.indexOf('-') + 1),
  subject: title,
});

export function keysOf(stored: Stored, isCommit: boolean): string[] {
  const { files = [], renames = [], madeCommits = [], approvedPlan } = stored;
  return [
    ...files.map(fileKey),
    ...renames.map(([from, to]) => renameKey(to, from)),
    ...(isCommit ? [asCommit(stored)] : madeCommits).flatMap(commitKeys),
    ...(approvedPlan ? [planKey(approvedPlan)] : []),
  ];
}
