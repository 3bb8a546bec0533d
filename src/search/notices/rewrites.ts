// Finds the later commit that undid a commit without `git revert`, by what it did to the same lines.
import { RecallError } from '../../contract/errors.ts';
import { addToGroup } from '../../contract/groups.ts';
import type { Memory, Notice } from '../../contract/memory.ts';
import { Git } from '../../project/git.ts';
import { describeClone, listCommits } from '../../sources/git/commits.ts';
import { commitId, hashInId } from '../../sources/git/id.ts';
import { addLine, type Patch, readPatches, wordsOf } from '../../sources/git/patches.ts';
import { localDay } from '../../text/display.ts';
import { findRow } from '../memory-of.ts';
import type { Searcher } from '../searcher.ts';

/** Notices are a courtesy: what git has not found by then stays unsaid. */
const PATIENCE_MS = 4000;
/** A memory lists no more, so a commit that changed this many files may have changed others. */
const MOST_FILES = 100;
/** How many of the next commits to the same files are read. */
const MOST_LATER = 200;

/** A checksum, a pinned commit or a binary file is replaced by every update, which undoes nothing. */
const HOLDS_HASH = /\b[\da-f]{40}/;

interface Rewrite {
  hash: string;
  partly: boolean;
}

/** A `superseded` notice for each of these commits that was rewritten. Where it cannot tell, there is none. */
export async function findRewriteNotices(memories: Memory[], searcher: Searcher): Promise<Map<Memory, Notice[]>> {
  const { corpus, environment, project } = searcher;
  const notices = new Map<Memory, Notice[]>();
  const commits = memories.filter(
    ({ kind, notices }) =>
      kind === 'commit' && !notices.some(({ code }) => code === 'superseded' || code === 'not_merged'),
  );
  // A partial clone lacks the old files.
  const isWhole = commits.length > 0 && project.repository && describeClone(project.repository).lacks === 'nothing';
  const git = isWhole && Git.find(environment, project);
  const deadline = Date.now() + PATIENCE_MS;
  for (const memory of commits) {
    if (!git || Date.now() >= deadline) break;
    const rewrite = await findRewrite(git, memory, deadline).catch((error: unknown) => {
      if (!(error instanceof RecallError)) throw error;
    });
    const row = rewrite && findRow(corpus, commitId(rewrite.hash))?.row;
    if (!rewrite || row === undefined) continue;
    const { partly } = rewrite;
    const by = corpus.entryId(row);
    const message = `${partly ? 'Most of its' : 'Its'} lines were rewritten by ${by} on ${localDay(corpus.time(row))}.`;
    notices.set(memory, [{ code: 'superseded', message, by, ...(partly ? { partly } : {}) }]);
  }
  return notices;
}

// More than half of the commit's lines must be undone, and one later commit must have undone at least half of those.
async function findRewrite(git: Git, { id, files = [] }: Memory, deadline: number): Promise<Rewrite | undefined> {
  if (!files.length || files.length >= MOST_FILES) return undefined;
  const timeLeft = (): { timeout: number } => ({ timeout: Math.max(1, deadline - Date.now()) });
  const range = ['--no-merges', '--topo-order', '--reverse', '--ancestry-path', `${hashInId(id)}..HEAD`];
  const later = await listCommits(git, range, { paths: files, ...timeLeft() });
  if (!later.length) return undefined;
  const own = await listCommits(git, ['-1', hashInId(id)], timeLeft());
  const patches = readPatches(git, [...own, ...later.slice(0, MOST_LATER)], { paths: files, ...timeLeft() });
  const lines = mainLines((await patches.next()).value?.[1] ?? new Map());
  const undone = await followLines(lines, patches);
  const [[hash, its] = ['', []]] = [...undone].sort(([, a], [, b]) => b.length - a.length);
  let gone = [...undone.values()].flat().length;
  if (gone * 2 <= lines.size || its.length * 2 < gone) return undefined;
  for await (const [, whole] of readPatches(git, [hash], timeLeft())) gone -= countMoved(its, lines, whole);
  return gone * 2 > lines.size ? { hash, partly: gone < lines.size } : undefined;
}

// The lines that a commit added or, where it did little but remove, those that it removed.
function mainLines(patch: Patch): Patch {
  const all = [...patch].filter(([line]) => !HOLDS_HASH.test(wordsOf(line)));
  const added = all.filter(([, times]) => times > 0);
  return new Map(added.length * 5 >= all.length ? added : all.filter(([, times]) => times < 0));
}

// The lines that each later commit undid, and that none brought back.
async function followLines(lines: Patch, later: AsyncIterable<[string, Patch]>): Promise<Map<string, string[]>> {
  const standing = new Map(lines);
  const undoers = new Map<string, string>();
  for await (const [hash, patch] of later) {
    for (const [line, times] of patch) {
      if (!lines.has(line)) continue;
      addLine(standing, line, times);
      if ((standing.get(line) ?? 0) * (lines.get(line) ?? 0) > 0) undoers.delete(line);
      else if (!undoers.has(line)) undoers.set(line, hash);
    }
  }
  const undone = new Map<string, string[]>();
  for (const [line, hash] of undoers) addToGroup(undone, hash, line);
  return undone;
}

// A line still stands if it went to another file, was wrapped anew, or only had words put around it.
function countMoved(undone: string[], lines: Patch, patch: Patch): number {
  const sign = Math.sign(lines.get(undone[0] ?? '') ?? 0);
  const written = ` ${[...patch].flatMap(([line, times]) => (times * sign > 0 ? wordsOf(line) : [])).join(' ')} `;
  return undone.filter((line) => written.includes(` ${wordsOf(line)} `)).length;
}
