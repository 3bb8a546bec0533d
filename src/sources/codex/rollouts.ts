import { readdirSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { isAbsent } from '../../contract/errors.ts';
import { checksum, shortHash } from '../../text/hash.ts';
import { stampOf, statFile } from '../files.ts';
import type { Census } from '../jsonl/places.ts';
import type { Wanted } from '../jsonl/wanted.ts';
import type { Scan } from '../source.ts';
import { type Placement, placementOf, SUBAGENT, threadOf, UNPLACED, UNREADABLE } from './header.ts';
import type { Thread } from './rollout.ts';

export interface Rollout {
  path: string;
  stamp: string;
  thread: Thread;
  directory: string | undefined;
}

interface File {
  path: string;
  name: string;
  stats: Stats;
}

// Thousands of rollouts may be other projects'. They are placed in groups, which keeps the memo small and
// has a change read only its own group's headers again.
const GROUP_SIZE = 32;
// Year, month and day.
const DEPTH = 3;
const SETTLED_MS = 2000;

/** The rollouts under `folder` that are asked for. The others are counted. */
export async function findRollouts(scan: Scan, folder: string, wanted: Wanted, census: Census): Promise<Rollout[]> {
  const rollouts: Rollout[] = [];
  for (const group of groupsUnder(scan, folder, DEPTH)) {
    const key = shortHash(group[0]?.path ?? '');
    const placements = await scan.peekAsync(key, groupStamp(group), () => placeAll(group));
    for (const [index, file] of group.entries()) {
      const placement = placements[index] ?? UNREADABLE;
      const verdict = judge(scan, placement, wanted);
      census[verdict]++;
      if (verdict === 'taken') rollouts.push(await rolloutOf(scan, file, placement));
    }
  }
  return rollouts;
}

// An unreadable rollout may be this project's, so it is taken and its error shows.
function judge(scan: Scan, placement: Placement, wanted: Wanted): keyof Census {
  if (placement === SUBAGENT) return 'subagents';
  if (placement === UNPLACED) return scan.allProjects ? 'taken' : 'unplaced';
  return placement === UNREADABLE || wanted(placement) ? 'taken' : 'others';
}

async function placeAll(group: File[]): Promise<Placement[]> {
  const placements: Placement[] = [];
  for (const { path } of group) placements.push(await placementOf(path));
  return placements;
}

async function rolloutOf(scan: Scan, { path, name, stats }: File, placement: Placement): Promise<Rollout> {
  const stamp = stampOf(stats);
  const thread = await scan.peekAsync(shortHash(path, 'thread'), stamp, () => threadOf(path, name));
  return { path, stamp, thread, directory: typeof placement === 'string' ? placement : undefined };
}

function* groupsUnder(scan: Scan, folder: string, depth: number): Generator<File[]> {
  const names = namesIn(scan, folder);
  let group: File[] = [];
  for (const name of names) {
    const path = folder + sep + name;
    if (name.endsWith('.jsonl') || (name.endsWith('.jsonl.zst') && !names.has(name.slice(0, -4)))) {
      const stats = statFile(scan, path);
      if (stats) group.push({ path, name, stats });
    } else if (depth > 0 && !name.includes('.')) yield* groupsUnder(scan, path, depth - 1);
    if (group.length < GROUP_SIZE) continue;
    yield group;
    group = [];
  }
  if (group.length > 0) yield group;
}

function namesIn(scan: Scan, folder: string): Set<string> {
  try {
    return new Set(readdirSync(folder).sort());
  } catch (error) {
    if (!isAbsent(error)) scan.fail(folder, error);
    return new Set();
  }
}

// Mixes the numbers as they are: a string for each file would cost a good part of its stat.
function groupStamp(group: File[]): string {
  const settled = Date.now() - SETTLED_MS;
  const numbers = new Float64Array(group.length * 3);
  let recent = '';
  for (const [index, { stats }] of group.entries()) {
    numbers[index * 3] = stats.size;
    numbers[index * 3 + 1] = stats.ctimeMs;
    numbers[index * 3 + 2] = stats.ino;
    // A fresh file could change again within the clock's tick, which `stampOf` allows for.
    if (stats.ctimeMs > settled) recent += stampOf(stats);
  }
  return checksum(new Uint8Array(numbers.buffer)).toString(36) + (recent && shortHash(recent));
}
