import { closeSync, fstatSync, openSync, type Stats } from 'node:fs';
import { checksum } from '../../text/checksum.ts';
import { readAt } from './chunks.ts';
import type { LineBoundary } from './lines.ts';
import type { LineCounts } from './tally.ts';

/** A line at which a later read can start. */
export interface Checkpoint extends LineBoundary {
  /** The line itself. In a compressed frame, the nearest place from which bytes can be read lies some lines before. */
  firstLine: number;
  /** How the lines before it fared. */
  tally: LineCounts;
  state: unknown;
}

/** What tells a file that has only grown from one that was rewritten. */
export interface FileVersion {
  inode: number;
  size: number;
  changed: number;
  sum: number;
}

export type Cursor = Checkpoint & FileVersion;

const END_BYTES = 16 * 1024 * 1024;
const STEP_BYTES = 256 * 1024;

let scratch: Buffer | undefined;

export function fileVersion(file: number, { size, ctimeMs, ino }: Stats): FileVersion {
  return { size, changed: ctimeMs, inode: ino, sum: sumBefore(file, size) };
}

/** Whether a file is as it was when the cursor was made, or has only grown. */
export function canResume(path: string, cursor: FileVersion): boolean {
  try {
    return withFile(path, (file, { size, ctimeMs, ino }) => {
      const untouched = size === cursor.size && ctimeMs === cursor.changed;
      const hasGrown = size > cursor.size && ino === cursor.inode;
      return (untouched || hasGrown) && sumBefore(file, cursor.size) === cursor.sum;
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
  for (let at = start; at < end; at += STEP_BYTES) {
    sum = (Math.imul(sum, 31) + checksum(readAt(file, scratch.subarray(0, end - at), at))) | 0;
  }
  return sum;
}
