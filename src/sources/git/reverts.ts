import type { RecallError } from '../../contract/errors.ts';
import type { Git } from '../../project/git.ts';
import type { Reference } from '../source.ts';
import type { Commit } from './commits.ts';
import { commitId, subjectReference } from './id.ts';

const HASH = String.raw`\b[0-9a-f]{7,64}\b`;
const REVERTS = new RegExp(
  String.raw`^This (partially |partly )?reverts commits?\s+((?:${HASH}(?:,?\s+(?:and\s+)?)?)+)`,
  'gim',
);
const REVERTS_MERGE = new RegExp(
  String.raw`^This reverts commit (${HASH}), reversing\s+changes made to (${HASH})`,
  'm',
);
const QUOTED_SUBJECT = /^(Revert|Reapply) "(.+)"(?: \(#\d+\))?\r?(?:\n|$)/;
const MOST_OF_A_MERGE = 1000;

/** The commits that a commit undoes. A rebase or squash changes the hash that a revert quotes, so subjects are given too. */
export async function findReverted(git: Git, commit: Commit): Promise<Reference[]> {
  const { message } = commit;
  if (!/revert/i.test(message)) return [];
  const named = [...message.matchAll(REVERTS)].flatMap(([, partly, list = '']) =>
    (list.toLowerCase().match(/[0-9a-f]{7,}/g) ?? []).map((hash) => ({
      to: commitId(hash),
      ...(partly ? { partly: true } : {}),
    })),
  );
  const merged = (await findMerged(git, commit)).map(commitId);
  return [...named, ...[...merged, ...quotedSubjects(message).map(subjectReference)].map((to) => ({ to }))];
}

function quotedSubjects(message: string): string[] {
  const [, verb, subject] = QUOTED_SUBJECT.exec(message) ?? [];
  if (!subject) return [];
  if (verb === 'Reapply') return [`Revert "${subject}"`];
  // GitHub quotes a pull request's title, and its squashed commit has the number after that.
  const number = /^Reverts \S*(#\d+)/m.exec(message)?.[1];
  return number ? [subject, `${subject} (${number})`] : [subject];
}

// To revert a merge is to undo all the commits that it brought in.
async function findMerged(git: Git, { hash, message }: Commit): Promise<string[]> {
  const [, merge, mainline] = REVERTS_MERGE.exec(message) ?? [];
  if (!merge) return [];
  try {
    const isOutsideHistory = await git.text(['rev-list', '-1', merge, `^${hash}`, '--']);
    if (isOutsideHistory) return [];
    const hashes = await git.text(['rev-list', `--max-count=${MOST_OF_A_MERGE}`, merge, `^${mainline}`, '--']);
    return hashes.split('\n').filter(Boolean);
  } catch (error) {
    const isUnknownCommit = (error as RecallError).details?.exitCode === 128;
    if (isUnknownCommit) return [];
    throw error;
  }
}
