import { exitCodeOf, type Git } from '../../project/git.ts';
import type { Batch, Entry, Reference } from '../source.ts';
import type { Branch } from './branches.ts';
import { type Clone, type Commit, listCommits, readCommits } from './commits.ts';
import { commitId, subjectReference } from './id.ts';
import { MOST_COMMITS, type Stretch, toRevisionRange } from './stretches.ts';

/** Lines at the end of a message that say who or what handled the commit, and nothing about the change. */
const BOOKKEEPING = [
  /^(?:[\w-]+-(?:by|with|to|id)|cc):\s/i,
  /^(?!breaking-)\w+(?:-\w+)+:\s+\S+$/i,
  /^(?:\S{1,2} )?Generated (?:with|by) \[[^\]]+\]\(\S+\)$/,
  /^\(cherry picked from commit \w+\)$/,
  /^-*$/,
];

/** A subject that git or a forge wrote for a merge. */
const STOCK_MERGE = /^(?:Merged? (?:branch|remote|tag|commit|pull request|in |['"]|\S+ into \S+$|\w+:\/\/)|Merge$)/;
/** What git adds under it: comments, the files that had conflicts, and the subjects of the merged commits. */
const STOCK_MERGE_LINES = /^#(?:\s.*)?$|^(?:Conflicts:|\* .*:.*)\r?(?:\n(?:\t| {2}).*)+/gm;

const UPDATE_BOT =
  /^(?:dependabot|renovate|greenkeeper|depfu|snyk|pyup|scala.steward|pre-commit-ci)(?:.?bot\]?|-preview\[bot\])?$/i;
const UPDATE_BRANCH = /^Merge .*[ /'](?:dependabot|renovate)\//;
const BUMP = /\b(?:bump|update|upgrade)\b/i;

/** The memories of a stretch of history, newest first. */
export async function* readStretch(git: Git, stretch: Stretch, clone: Clone): AsyncIterable<Batch> {
  yield* readEntries(git, await listCommits(git, [`--max-count=${MOST_COMMITS}`, ...toRevisionRange(stretch)]), clone);
}

/** The memories of another branch's commits. They rename no file of this history, and revert only one another. */
export async function* readUnmerged(git: Git, { name, hashes }: Branch, clone: Clone): AsyncIterable<Batch> {
  const isOwn = ({ to }: Reference): boolean => hashes.some((hash) => commitId(hash).startsWith(to));
  function confine({ renames: _, succession, ...entry }: Entry): Entry {
    const supersedes = succession?.supersedes?.filter(isOwn);
    return { ...entry, branch: name, ...(supersedes?.length ? { succession: { supersedes } } : {}) };
  }
  for await (const { entries } of readEntries(git, hashes, clone)) yield { entries: entries.map(confine) };
}

async function* readEntries(git: Git, hashes: string[], clone: Clone): AsyncIterable<Batch> {
  for await (const commits of readCommits(git, hashes, clone)) {
    const entries: Entry[] = [];
    for (const commit of commits) {
      const entry = commitEntry(commit);
      if (!entry) continue;
      const supersedes = await findReverted(git, commit);
      entries.push(supersedes.length ? { ...entry, succession: { supersedes } } : entry);
    }
    yield { entries };
  }
}

/** The memory for a commit, or nothing for one that says nothing: a bare merge, or a bot's update of a dependency. */
function commitEntry(commit: Commit): Entry | undefined {
  const { hash, time, files, renames } = commit;
  const content = withoutBookkeeping(commit.message);
  const [subject = ''] = content.split(/\r?\n/, 1);
  const body = content.slice(subject.length);
  if (!content || isBareMerge(commit, subject, body) || isBotUpdate(commit, subject)) return undefined;
  return {
    id: commitId(hash),
    kind: 'commit',
    type: 'commit',
    scope: 'project',
    title: subject,
    content,
    time,
    files,
    ...(renames.length ? { renames } : {}),
  };
}

// Only the end is cut off, so what is left is one unbroken span of the message.
function withoutBookkeeping(message: string): string {
  const lines = message.trim().split('\n');
  const last = lines.findLastIndex((line, at) => at === 0 || !BOOKKEEPING.some((shape) => shape.test(line.trim())));
  return lines
    .slice(0, last + 1)
    .join('\n')
    .trimEnd();
}

const isBareMerge = ({ isMerge }: Commit, subject: string, body: string): boolean =>
  isMerge && STOCK_MERGE.test(subject) && !body.replace(STOCK_MERGE_LINES, '').trim();

// Coding agents commit as bots too, so a bot's name is not enough.
function isBotUpdate({ author, message, isMerge }: Commit, subject: string): boolean {
  if (UPDATE_BOT.test(author) || (isMerge && UPDATE_BRANCH.test(subject))) return true;
  const isBump = author.endsWith('[bot]') && /\bbump\b.* to v?\d/i.test(subject.slice(0, 500));
  return isBump || (BUMP.test(subject) && /^updated-dependencies:/m.test(message));
}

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
async function findReverted(git: Git, commit: Commit): Promise<Reference[]> {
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
    return await listCommits(git, [`--max-count=${MOST_OF_A_MERGE}`, merge, `^${mainline}`]);
  } catch (error) {
    const isUnknownCommit = exitCodeOf(error) === 128;
    if (isUnknownCommit) return [];
    throw error;
  }
}
