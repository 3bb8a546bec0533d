import { closeSync, fstatSync, openSync, type Stats } from 'node:fs';
import { checksum } from '../../text/checksum.ts';
import { readAt } from './chunks.ts';
import type { Place } from './lines.ts';
import type { Tally } from './tally.ts';

/** All that is known of a file up to some line. */
export interface Progress<State> {
  state: State;
  tally: Tally;
  /** The rank of the title so far. The index has its text, which a resumed read gives only if it changes. */
  titleRank: number;
}

export interface Cursor<State = unknown> extends Place, Progress<State> {
  /** The file's size, change time and inode when it was opened. */
  inode: number;
  size: number;
  changed: number;
  sum: number;
}

const END_BYTES = 16 * 1024 * 1024;
const STEP_BYTES = 256 * 1024;

let scratch: Buffer | undefined;

/** A cursor that later reading does not alter. */
export function cursorAt<State>(file: number, stats: Stats, place: Place, progress: Progress<State>): Cursor<State> {
  const copy: Progress<State> = JSON.parse(JSON.stringify(progress));
  return {
    ...copy,
    ...place,
    size: stats.size,
    changed: stats.ctimeMs,
    inode: stats.ino,
    sum: sumBefore(file, place.offset),
  };
}

/** Whether a file is as it was when the cursor was made, or has only grown. */
export function canResume(path: string, cursor: Cursor): boolean {
  try {
    return withFile(path, (file, { size, ctimeMs, ino }) => {
      const untouched = size === cursor.size && ctimeMs === cursor.changed;
      const hasGrown = size > cursor.size && ino === cursor.inode;
      return (untouched || hasGrown) && sumBefore(file, cursor.offset) === cursor.sum;
    });
  } catch {
    // Reading from the start reports what is wrong.
    return false;
  }
}

/** Runs `use` on a file opened for reading. */
export function withFile<T>(path: string, use: (file: number, stats: Stats) => T): T {
  const file = openSync(path, 'r');
  try {
    return use(file, fstatSync(file));
  } finally {
    closeSync(file);
  }
}

// Only both ends of a long file are summed, so that an append costs the same at any size.
function sumBefore(file: number, offset: number): number {
  const head = Math.min(offset, END_BYTES);
  return sumRange(file, Math.max(head, offset - END_BYTES), offset, sumRange(file, 0, head, 0));
}

function sumRange(file: number, start: number, end: number, seed: number): number {
  scratch ??= Buffer.allocUnsafeSlow(STEP_BYTES);
  let sum = seed;
  for (let at = start; at < end; at += STEP_BYTES) sum = checksum(readAt(file, scratch.subarray(0, end - at), at), sum);
  return sum;
}
