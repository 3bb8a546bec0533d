import { sep } from 'node:path';
import { quietStat } from '../../project/paths.ts';
import { cacheKey, namesIn, stampOf, statFile } from '../../readers/files.ts';
import type { FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { type Placement, readPlacement, readThread, SUBAGENT, type Thread, UNREADABLE } from './header.ts';

export interface Rollout extends FoundSession {
  thread: Thread;
  store: SessionStore;
}

interface Search {
  store: SessionStore;
  rollouts: Rollout[];
  /** How many more rollouts get a stat whoever's they are. */
  budget: number;
}

/** A folder's entries, newest first. */
interface Listing<File> {
  files: File[];
  folders: string[];
}

/**
 * A stat for each of thousands of other projects' rollouts would double the time of a call. Past this many, a
 * folder's own stamp vouches for those: Codex only appends to them, and editors replace a file, which changes it.
 */
const ALWAYS_CHECKED = 256;
// Year, month and day.
const DEPTH = 3;

/** The rollouts of a store that are asked for, oldest first. The others are counted. */
export async function findRollouts(store: SessionStore): Promise<Rollout[]> {
  const search: Search = { store, rollouts: [], budget: ALWAYS_CHECKED };
  await visit(search, store.path, DEPTH);
  return search.rollouts.reverse();
}

async function visit(search: Search, folder: string, depth: number): Promise<void> {
  const listing = search.budget > 0 ? list(search.store.scan, folder) : undefined;
  search.budget -= listing?.files.length ?? 0;
  const { files, folders } = listing && search.budget >= 0 ? listing : await dropForeignRollouts(search, folder);
  for (const name of files) await inspectRollout(search, folder + sep + name, name);
  if (depth > 0) for (const name of folders) await visit(search, folder + sep + name, depth - 1);
}

// Where a rollout is there both plain and compressed, the plain one is the live one.
function list(scan: Scan, folder: string): Listing<string> {
  const names = namesIn(scan, folder).reverse();
  const plain = new Set(names.filter((name) => name.endsWith('.jsonl')));
  const isRollout = (name: string): boolean =>
    plain.has(name) || (name.endsWith('.jsonl.zst') && !plain.has(name.slice(0, -'.zst'.length)));
  return { files: names.filter(isRollout), folders: names.filter((name) => !name.includes('.')) };
}

// A folder's listing without the rollouts that are known to be someone else's.
async function dropForeignRollouts({ store }: Search, folder: string): Promise<Listing<string>> {
  const { scan } = store;
  const stats = quietStat(folder);
  if (!stats) return list(scan, folder);
  const stamp = stampOf(stats);
  const known = await scan.cachedAsync(cacheKey(folder, stats), stamp, () => placeAll(scan, folder));
  const doubtful = new Set<number>();
  known.files.forEach((placement, at) => {
    const omission = store.omissionOf(placementToFacts(placement, stamp));
    if (omission && omission !== 'unplaced') store.omit(omission);
    else doubtful.add(at);
  });
  // An empty listing may be one that failed, which has to be reported again.
  if (known.files.length + known.folders.length === 0) return list(scan, folder);
  const files = doubtful.size > 0 ? list(scan, folder).files.filter((_, at) => doubtful.has(at)) : [];
  return { files, folders: known.folders };
}

async function placeAll(scan: Scan, folder: string): Promise<Listing<Placement>> {
  const { files, folders } = list({ ...scan, fail: () => {} }, folder);
  const placements: Placement[] = [];
  for (const path of files.map((name) => folder + sep + name)) {
    placements.push(quietStat(path)?.isFile() ? await readPlacement(path) : UNREADABLE);
  }
  return { files: placements, folders };
}

async function inspectRollout({ store, rollouts }: Search, path: string, name: string): Promise<void> {
  const { scan } = store;
  const stats = statFile(scan, path);
  if (!stats) return;
  const [key, stamp] = [cacheKey(path, stats), stampOf(stats)];
  const facts = placementToFacts(await scan.cachedAsync(key, stamp, () => readPlacement(path)), stamp);
  const omission = store.omissionOf(facts);
  if (omission) return store.omit(omission);
  const thread = await scan.cachedAsync(`${key}t`, stamp, () => readThread(path, name));
  const { id, created, remote, commit } = thread;
  rollouts.push({ ...facts, id, created, remote, commit, path, stamp, thread, store });
}

const placementToFacts = (placement: Placement, stamp: string): Partial<FoundSession> =>
  typeof placement === 'string'
    ? { directory: placement, stamp }
    : { isSubagent: placement === SUBAGENT, isUnreadable: placement === UNREADABLE };
