import { resolve } from 'node:path';
import type { Health } from '../contract/memory.ts';
import { wholeNumber } from '../contract/validation.ts';
import { refuseIfExcluded } from '../exclusions/exclusions.ts';
import { hideTurnedOff } from '../exclusions/turned-off.ts';
import { type CacheFolder, cacheFolders } from '../index/cache/folders.ts';
import { CacheReader } from '../index/cache/reader.ts';
import { chooseVersion, removeCachesWithExcludedText } from '../index/cache/version.ts';
import type { Corpus } from '../index/corpus.ts';
import type { Refreshed } from '../index/refresh.ts';
import { DamagedSegment } from '../index/segment/format.ts';
import { buildCorpus } from '../index/summaries.ts';
import { discoverPlaced, type Placed } from '../moves/placement.ts';
import type { RecallOptions } from '../project/environment.ts';
import { environmentOf } from '../project/environment.ts';
import { openProject } from '../project/project.ts';
import { loadSettings, userSettingsPath } from '../project/settings.ts';
import { type HookCall, skipAskingLog } from './asking.ts';
import type { Context, Discovery } from './discover.ts';
import { assessHealth, describeUnfinished } from './health.ts';
import { applyVisibility } from './visibility.ts';
import { isOfOtherWorktree } from './worktrees.ts';

/** A project's memory, as it is at this moment. */
export interface Index extends Context {
  corpus: Corpus;
  health: Health;
  discovery: Discovery;
  vanished: Placed['vanished'];
  settingsFiles: string[];
  cacheFolders: CacheFolder[];
  /** The units that this call had to read. */
  read: number;
  /** Its time ran out, so some memory is missing or out of date. `health` says so too. */
  isUnfinished: boolean;
}

export type OpenOptions = RecallOptions & { rebuild?: boolean; hook?: HookCall };

/** Brings the index up to date and lends it to `use`. If the cache proves damaged, it is mended and `use` runs again. */
export async function withIndex<T>(options: OpenOptions, use: (index: Index) => T | Promise<T>): Promise<T> {
  const deadline = computeDeadline(options);
  const environment = environmentOf(options.env ?? process.env);
  const project = openProject(resolve(options.project ?? '.'), environment);
  const { settings, files, warnings } = await loadSettings(project, environment);
  const base = { environment, project, settings, allProjects: options.allProjects ?? false };
  const folders = cacheFolders(environment, project, base.allProjects);
  warnings.push(...removeCachesWithExcludedText(folders, environment, settings));
  refuseIfExcluded(project, resolve(options.project ?? '.'), settings, userSettingsPath(environment));

  // One damaged segment is replaced. After a second the whole cache is, and after a third the disk is given up.
  for (const damaged = new Set<string>(); ; ) {
    const cache = new CacheReader(damaged.size > 2 ? [] : folders, chooseVersion(settings), damaged);
    if (options.rebuild || damaged.size > 1) cache.forget();
    try {
      const { context, discovery, vanished, isSurveyLeft } = await discoverPlaced(base, cache, deadline);
      if (options.hook) skipAskingLog(discovery, cache, options.hook);
      const refreshed =
        useCacheIfCurrent(discovery, cache, context) ?? (await reread(discovery, cache, context, deadline, options));
      const { corpus, errors, read, unread } = refreshed;
      const clashes = applyVisibility(corpus, discovery.asking, context);
      if (context.allProjects) await hideTurnedOff(corpus, discovery, context);
      const isUnfinished = unread > 0 || isSurveyLeft;
      const unfinished = isUnfinished ? [describeUnfinished(unread, discovery.units.length)] : [];
      const allWarnings = [...unfinished, ...warnings, ...refreshed.warnings, ...discovery.warnings, ...clashes];
      const health = assessHealth(corpus, [...discovery.errors, ...errors], allWarnings, environment);
      return await use({
        ...context,
        corpus,
        health,
        discovery,
        vanished,
        settingsFiles: files,
        cacheFolders: folders,
        read,
        isUnfinished,
      });
    } catch (error) {
      if (!(error instanceof DamagedSegment) || damaged.size > 2) throw error;
      damaged.add(error.segment);
    } finally {
      cache.close();
    }
  }
}

// The cached records, if nothing at all has changed. This is the usual call, and it takes no lock.
function useCacheIfCurrent(
  { units, kept, values }: Discovery,
  cache: CacheReader,
  context: Context,
): Refreshed | undefined {
  if (values.hasNew || cache.isObsolete) return undefined;
  const records = cache.ownRecords;
  for (const { key, unit } of units) {
    const record = records.get(key);
    if (record?.stamp !== unit.stamp || !record.totals || !cache.isWhole(record)) return undefined;
  }
  const others = records.size > units.length ? cache.listKeysNotIn(new Set(units.map(({ key }) => key))) : [];
  if (!others.every((key) => kept.has(key) || isOfOtherWorktree(key, context))) return undefined;
  const found = others.length ? new Map(records) : records;
  for (const key of others) found.delete(key);
  return { corpus: buildCorpus(units, found, cache), errors: [], warnings: [], read: 0, unread: 0 };
}

async function reread(
  found: Discovery,
  cache: CacheReader,
  context: Context,
  deadline: number,
  { hook, onProgress: progress = () => {} }: OpenOptions,
): Promise<Refreshed> {
  const { refresh } = await import('../index/refresh.ts');
  return refresh(found, cache, context, { deadline, waits: !hook, progress });
}

const computeDeadline = ({ maxIndexingMs }: RecallOptions): number =>
  maxIndexingMs === undefined ? Number.POSITIVE_INFINITY : Date.now() + wholeNumber('maxIndexingMs', maxIndexingMs, 0);
