import { sep } from 'node:path';
import { quietStat } from '../../project/paths.ts';
import { plainRemote } from '../../project/remotes.ts';
import { namesIn } from '../../readers/files.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import { asFields, asString, asTime, extractTexts, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { stampOf } from '../../readers/stamps.ts';
import { isRecallWorker } from '../../sessions/earlier-recalls.ts';
import { findLog, type Header } from '../../sessions/folders.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { RepositorySigns, Scan } from '../../sources/source.ts';

export interface Rollout extends FoundSession {
  thread: Thread;
  store: SessionStore;
}

// Year, month and day.
const DEPTH = 3;

/**
 * A stat for each of 5,000 rollouts of other projects would double the time of a call. Past the newest so many, a
 * folder's own stamp vouches for those: Codex only appends to them, and editors replace a file, which changes it.
 */
const ALWAYS_CHECKED = 256;

/** The rollouts of a store that are asked for, oldest first. The others are counted. */
export function findRollouts(store: SessionStore): Rollout[] {
  const rollouts: Rollout[] = [];
  let count = 0;
  for (const [folder, names] of listFolders(store.scan, store.path, DEPTH)) {
    count += names.length;
    const known = count > ALWAYS_CHECKED ? readCachedPlacements(store.scan, folder, names) : [];
    for (const [at, name] of names.entries()) {
      const omission = known[at] && store.omissionOf(known[at]);
      if (omission && omission !== 'unplaced') store.omit(omission);
      else rollouts.push(...inspectRollout(store, folder + sep + name, name));
    }
  }
  return rollouts.reverse();
}

// Each folder with the names of its rollouts, newest first. Of a plain and a compressed one, the plain one is live.
function* listFolders(scan: Scan, folder: string, depth: number): Generator<[folder: string, names: string[]]> {
  const names = namesIn(scan, folder).reverse();
  const all = new Set(names);
  const isLive = (name: string): boolean =>
    name.endsWith('.jsonl') || (name.endsWith('.jsonl.zst') && !all.has(name.slice(0, -'.zst'.length)));
  yield [folder, names.filter(isLive)];
  for (const name of names)
    if (depth > 0 && !name.includes('.')) yield* listFolders(scan, folder + sep + name, depth - 1);
}

function readCachedPlacements(scan: Scan, folder: string, names: string[]): Partial<FoundSession>[] {
  const stats = quietStat(folder);
  if (!stats) return [];
  const stamp = `${stampOf(stats)} ${names.length}`;
  const place = (path: string): Header => (quietStat(path)?.isFile() ? readPlacement(path) : {});
  const placements = scan.cached(folder, stamp, () => names.map((name) => place(folder + sep + name)));
  return placements.map((placement) => ({ stamp, ...placement }));
}

function inspectRollout(store: SessionStore, path: string, name: string): Rollout[] {
  const log = findLog(store.scan, path, name, readPlacement);
  const omission = log && store.omissionOf(log);
  if (omission) store.omit(omission);
  if (!log || omission) return [];
  const thread = store.scan.cached(`${path}#thread`, log.stamp, () => readThread(path, name));
  const { id, created, remote, commit } = thread;
  return [{ ...log, id, created, remote, commit, thread, store }];
}

/** What a rollout's header and name say of it. */
interface Thread extends RepositorySigns {
  id: string;
  created?: number | undefined;
  /** The rollout's own id. It is the thread's, unless a revert began this file. */
  rollout: string;
  /** The rollout that holds this one's past, and the first line of it that is not part of that past. */
  base?: { rollout: string; endOrdinal: number } | undefined;
}

const THREAD_IN_NAME = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?([^_.]+)/;

/** The working directory of a rollout, or why it has none. */
function readPlacement(path: string): Header {
  let hasRecords = false;
  const placement = pickFromHead(path, (record): Header | undefined => {
    hasRecords = true;
    const directory = findDirectory(record);
    if (isSubagentHeader(record)) return { isSubagent: true, parent: findParent(asFields(record.payload)), directory };
    return directory ? { directory } : undefined;
  });
  return placement ?? { isUnreadable: !hasRecords };
}

/** Whether a record is the header of a subagent's thread, or of one of Codex's own. */
export function isSubagentHeader({ type, payload }: Fields): boolean {
  if (type !== 'session_meta') return false;
  const { source, thread_source } = asFields(payload);
  const { subagent, internal } = asFields(source);
  return subagent !== undefined || internal !== undefined || thread_source === 'subagent';
}

// Codex's own threads and recall workers get none, and so are not read.
function findParent(header: Fields): string | undefined {
  const { subagent, internal } = asFields(header.source);
  const spawn = asFields(asFields(subagent).thread_spawn);
  const isChore =
    internal !== undefined || (subagent !== undefined && subagent !== 'review' && !spawn.parent_thread_id);
  if (isChore || isRecallWorker({ role: header.agent_role, ...spawn })) return undefined;
  return asString(spawn.parent_thread_id ?? header.parent_thread_id);
}

// The oldest rollouts name their directory only in the context that they gave the model.
function findDirectory(record: Fields): string | undefined {
  const item = asFields(record.payload ?? record);
  const context = extractTexts(item.content).find((text) => text.trimStart().startsWith('<environment_context>'));
  if (!context) return asString(item.cwd);
  return asString((elementText(context, 'cwd') ?? /working directory: (.+)/.exec(context)?.[1])?.trim());
}

/** The thread that a rollout records. Its first header is its own; if that is lost, the file's name tells. */
function readThread(path: string, name: string): Thread {
  const first = pickFromHead(path, (record) => record) ?? {};
  const header = first.type === undefined ? first : asFields(first.type === 'session_meta' && first.payload);
  const id = asString(header.id) ?? THREAD_IN_NAME.exec(name)?.[1] ?? name;
  // A reverted thread's new file may repeat the thread's time in its header, but the line has the file's own.
  const created = asTime(first.timestamp) ?? asTime(header.timestamp);
  const { thread_id: rollout, end_ordinal_exclusive: endOrdinal } = asFields(header.history_base);
  const base = typeof rollout === 'string' && typeof endOrdinal === 'number' ? { rollout, endOrdinal } : undefined;
  const git = asFields(header.git);
  const url = asString(git.repository_url);
  const signs = { remote: url && plainRemote(url), commit: asString(git.commit_hash) };
  return { id, created, ...signs, rollout: /_([^_.]+)\.jsonl/.exec(name)?.[1] ?? id, base };
}

/**
 * A revert starts a new file for the thread. That file either copies the turns that were kept or points to them in
 * the old one. This gives, for each rollout that a revert replaced, the first ordinal that nothing goes on from.
 */
export function findRevertedEnds(threads: Thread[]): Map<Thread, number> {
  const latest = new Map<string, Thread>();
  for (const thread of threads.toSorted((a, b) => (a.created ?? 0) - (b.created ?? 0))) {
    if (thread.rollout !== thread.id) latest.set(thread.id, thread);
  }
  const replaced = threads.filter((thread) => (latest.get(thread.id) ?? thread).rollout !== thread.rollout);
  const ends = new Map(replaced.map((thread) => [thread, 0]));
  const live = new Set(threads.filter((thread) => !ends.has(thread)));
  for (const { base } of live) {
    const earlier = base && replaced.find(({ rollout }) => rollout === base.rollout);
    if (!earlier) continue;
    ends.set(earlier, Math.max(ends.get(earlier) ?? 0, base.endOrdinal));
    live.add(earlier);
  }
  return ends;
}
