import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Health, Warning } from '../contract/memory.ts';
import { wholeNumber } from '../contract/validation.ts';
import { hashExclusions, refuseIfExcluded } from '../exclusions/exclusions.ts';
import { clearCaches, listForgotten } from '../exclusions/forgotten.ts';
import { findUnmatched } from '../exclusions/unmatched.ts';
import { type CacheFolder, cacheFolders } from '../index/cache/folders.ts';
import { removeCachesWithExcludedText } from '../index/cache/privacy.ts';
import { CacheReader } from '../index/cache/reader.ts';
import type { Corpus, FoundUnit } from '../index/corpus.ts';
import { refresh } from '../index/refresh.ts';
import { DamagedSegment } from '../index/segment/format.ts';
import type { RecallOptions } from '../project/environment.ts';
import { openAskedProject, rootAround } from '../project/project.ts';
import { loadSettings, userSettingsPath } from '../project/settings.ts';
import { type Context, type Discovery, storeError } from './discover.ts';
import { dateDocuments } from './document-dates.ts';
import { assessHealth, describeUnfinished } from './health.ts';
import { discoverPlaced, type Placed } from './placement.ts';
import { applyVisibility } from './visibility.ts';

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

/** A call from a hook. It never waits for another call that is indexing. */
interface HookCall {
  /** The asking session, and the path of its log, as far as the host names them. */
  session?: string | undefined;
  transcript?: string | undefined;
}

export type OpenOptions = RecallOptions & { rebuild?: boolean; hook?: HookCall };

/** Brings the index up to date and lends it to `use`. If the cache proves damaged, it is mended and `use` runs again. */
export async function withIndex<T>(options: OpenOptions, use: (index: Index) => T | Promise<T>): Promise<T> {
  const deadline = computeDeadline(options);
  const { project, environment } = openAskedProject(options);
  const { settings, files, warnings } = await loadSettings(project, environment);
  const base = { environment, project, settings, allProjects: options.allProjects ?? false };
  const folders = cacheFolders(environment, project, base.allProjects);
  const privacy = { redact: settings.redact, personal: settings.personal, exclusions: hashExclusions(settings) };
  warnings.push(...removeCachesWithExcludedText(folders, environment, privacy));
  const uncleared = clearCaches(folders, environment, listForgotten(settings, environment));
  const usable = folders.filter((folder) => uncleared.every(({ path }) => path !== folder.path));
  warnings.push(...uncleared);
  refuseIfExcluded(project, resolve(options.project ?? '.'), settings, userSettingsPath(environment));

  // One damaged segment is replaced. After a second the whole cache is, and after a third the disk is given up.
  for (const damaged = new Set<string>(); ; ) {
    const cache = new CacheReader(damaged.size > 2 ? [] : usable, privacy, damaged);
    if (options.rebuild || damaged.size > 1) cache.forget();
    try {
      const memory = await readMemory(base, cache, warnings, deadline, options);
      return await use({ ...memory, settingsFiles: files, cacheFolders: folders });
    } catch (error) {
      if (!(error instanceof DamagedSegment) || damaged.size > 2) throw error;
      damaged.add(error.segment);
    } finally {
      cache.close();
    }
  }
}

const computeDeadline = ({ maxIndexingMs }: RecallOptions): number =>
  maxIndexingMs === undefined ? Number.POSITIVE_INFINITY : Date.now() + wholeNumber('maxIndexingMs', maxIndexingMs, 0);

// Finds the units, indexes what has changed, and decides what this call may see.
async function readMemory(
  base: Context,
  cache: CacheReader,
  earlierWarnings: Warning[],
  deadline: number,
  { hook, onProgress: progress = () => {} }: OpenOptions,
): Promise<Omit<Index, 'settingsFiles' | 'cacheFolders'>> {
  const { context, discovery, vanished, isSurveyLeft } = await discoverPlaced(base, cache, deadline);
  if (hook) skipAskingLog(discovery, cache, hook);
  const { units, values, kept } = discovery;
  const keeps = (key: string): boolean => kept.has(key) || isOfOtherWorktree(key, context);
  const refreshed = await refresh({ units, values, keeps }, cache, { deadline, waits: !hook, progress });
  const { corpus, failures, read, unread } = refreshed;
  dateDocuments(corpus);
  const clashes = applyVisibility(corpus, discovery.asking, context);

  const isUnfinished = unread > 0 || isSurveyLeft;
  const unfinished = isUnfinished ? [describeUnfinished(unread, units.length)] : [];
  const warnings = [...unfinished, ...earlierWarnings, ...refreshed.warnings, ...discovery.warnings, ...clashes];
  warnings.push(...findUnmatched(context, discovery, corpus));
  const errors = failures.map(({ source, unit, error }) => storeError(source, unit.path, error, base.environment));
  const health = assessHealth(corpus, [...discovery.errors, ...errors], warnings, base.environment);
  return { ...context, corpus, health, discovery, vanished, read, isUnfinished };
}

/** A shorter id could stand in the key of another unit by chance. */
const SHORTEST_SESSION_ID = 8;
/** A source looks into a log that has grown at most this often, to learn whose it is. */
const VALUES_A_LOG = 2;

/** Takes the asking session's log as it was last read. It grows with every prompt, and searches leave it out anyway. */
function skipAskingLog(found: Discovery, cache: CacheReader, { session, transcript }: HookCall): void {
  if (session) found.asking.add(session);
  const id = session && session.length >= SHORTEST_SESSION_ID ? session : undefined;
  const isAsking = ({ key, unit }: FoundUnit): boolean => unit.path === transcript || (!!id && key.includes(id));
  if (!found.units.some(isAsking)) return;
  // So little is quicker to look into again than to save.
  found.values.hasNew &&=
    [...found.values.used].filter(([key, [stamp]]) => !cache.findValue(key, stamp)).length > VALUES_A_LOG;
  found.units = found.units.flatMap((each) => {
    if (!isAsking(each)) return each;
    return cache.recordsOf(each.key).length > 0 ? { ...each, staysAsRead: true } : [];
  });
}

/**
 * Whether a cached unit that this call did not find is a file of another worktree. All worktrees share one cache, and
 * would otherwise evict one another's notes on every call.
 */
function isOfOtherWorktree(key: string, { project, settings }: Context): boolean {
  const gap = key.indexOf(' ');
  const path = key.slice(gap + 1);
  const innermost = rootAround(project, path);
  const isOn = !settings.off.some((source) => source === key.slice(0, gap));
  return isOn && innermost !== undefined && innermost !== project.root && existsSync(path);
}
