import { join } from 'node:path';
import type { Health } from '../contract/memory.ts';
import type { Index } from '../memory/open.ts';
import type { RecallOptions } from '../project/environment.ts';
import { quietList, quietStat } from '../project/paths.ts';
import { oneLine, plural } from '../text/display.ts';
import { type Command, withHealth } from './command.ts';
import { paragraphs, problemLines, sourcesLine } from './format.ts';

export interface CacheReport {
  /** `null` if the index is in memory only. */
  path: string | null;
  bytes: number;
  segments: number;
}

interface IndexData extends Health {
  /** The files and database sessions that hold memory, and how many of them had to be read. */
  units: number;
  read: number;
  cache: CacheReport;
}

export const indexCommand: Command<{ rebuild?: boolean }, IndexData> = {
  name: 'index',
  summary: 'warm the cache; never required',
  flags: [['--rebuild', 'read everything again']],
  run: ({ rebuild }, options) => warm({ ...options, rebuild, maxIndexingMs: undefined }),
  text: (data, style) =>
    paragraphs(
      [`Read ${data.read} of ${data.units} files and sessions.`, sourcesLine(data), `Cache: ${cacheLine(data.cache)}`],
      problemLines(data, style),
    ),
};

export const warm = (options: RecallOptions & { rebuild?: boolean }): Promise<IndexData> =>
  withHealth(options, (index) => ({ units: index.corpus.units.length, read: index.read, cache: cacheReport(index) }));

/** The cache folder in use: the user's own, unless writes have had to go to the temp folder. */
export function cacheReport({ cacheFolders, health }: Index): CacheReport {
  const isUnwritable = health.warnings.some(({ code }) => code === 'cache_unwritable');
  const folder = (isUnwritable ? cacheFolders.toReversed() : cacheFolders).find(({ path }) => quietList(path).length);
  if (!folder) return { path: null, bytes: 0, segments: 0 };
  const names = quietList(folder.path);
  const bytes = names.reduce((sum, name) => sum + (quietStat(join(folder.path, name))?.size ?? 0), 0);
  return { path: folder.path, bytes, segments: names.filter((name) => name.endsWith('.seg')).length };
}

export function cacheLine({ path, bytes, segments }: CacheReport): string {
  if (!path) return 'none; everything is read on each call';
  const size = bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
  return `${oneLine(path)} (${size} in ${plural(segments, 'segment')}; safe to delete)`;
}
