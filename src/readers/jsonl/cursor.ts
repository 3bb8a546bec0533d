import type { Stats } from 'node:fs';
import { ifReadable } from '../../project/paths.ts';
import { checksum } from '../../text/checksum.ts';
import { withFile } from '../files.ts';
import { plainChunks } from './chunks.ts';
import type { LineBoundary } from './lines.ts';
import type { LineCounts } from './tally.ts';

/** A line at which a later read can start. */
export interface Checkpoint<State> extends LineBoundary {
  /** The line itself. In a compressed frame, the nearest place from which bytes can be read lies some lines before. */
  firstLine: number;
  /** How the lines before it fared. */
  tally: LineCounts;
  state: State;
}

/** What tells a file that has only grown from one that was rewritten. */
export interface FileVersion {
  inode: number;
  size: number;
  changed: number;
  sum: number;
}

export interface Cursor<State> extends Checkpoint<State>, FileVersion {
  /** The unit's variant when it was read. */
  variant?: string | undefined;
}

const END_BYTES = 16 * 1024 * 1024;
export function fileVersion(file: number, { size, ctimeMs, ino }: Stats): FileVersion {
  return { size, changed: ctimeMs, inode: ino, sum: sumBefore(file, size) };
}

/** Whether a file is as it was when the cursor was made, or has only grown. Reading one that cannot be opened says why. */
export function canResume(path: string, cursor: FileVersion): boolean {
  function isContinued(file: number, { size, ctimeMs, ino }: Stats): boolean {
    const isUntouched = size === cursor.size && ctimeMs === cursor.changed;
    const hasGrown = size > cursor.size && ino === cursor.inode;
    return (isUntouched || hasGrown) && sumBefore(file, cursor.size) === cursor.sum;
  }
  return ifReadable(() => withFile(path, isContinued)) ?? false;
}

// Only both ends of a long file are summed, so that an append costs the same at any size.
function sumBefore(file: number, offset: number): number {
  const head = Math.min(offset, END_BYTES);
  return sumRange(file, Math.max(head, offset - END_BYTES), offset, sumRange(file, 0, head, 0));
}

function sumRange(file: number, start: number, end: number, seed: number): number {
  let sum = seed;
  for (const { bytes } of plainChunks(file, start, end)) sum = (Math.imul(sum, 31) + checksum(bytes)) | 0;
  return sum;
}
