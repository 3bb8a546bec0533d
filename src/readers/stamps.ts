// What tells that a file has changed, without reading it.
import type { Stats } from 'node:fs';
import { quietStat } from '../project/paths.ts';

const CLOCK_TICK_MS = 20;
const COARSE_CLOCK_TICK_MS = 2000;

/**
 * A value that changes with a file. The change time catches edits that keep the size and the modification time.
 * A file changed within the clock's last tick could change again unseen, so its stamp matches no other.
 */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  const tick = ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : CLOCK_TICK_MS;
  const unsettled = Math.abs(Date.now() - ctimeMs) < tick ? `:${Math.random()}` : '';
  // Whole microseconds: integers turn into text much faster than fractions do.
  return `${size}:${Math.round(ctimeMs * 1000)}:${Math.round(ctimeMs - mtimeMs)}:${ino}${unsettled}`;
}

/** The stamp of a file or folder. It is empty if none is there. */
export function stampPath(path: string): string {
  const stats = quietStat(path);
  return stats ? stampOf(stats) : '';
}

/** Differs whenever one of these files or folders has changed. It is empty if none is there. */
export const stampPaths = (paths: string[]): string => paths.map(stampPath).filter(Boolean).join();
