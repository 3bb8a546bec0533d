import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCodeAdvice } from '../agents/claude-code/retention.ts';
import { type Health, SOURCE_NAMES, type SourceName } from '../contract/memory.ts';
import { VERSION } from '../contract/version.ts';
import { BY_SESSION, HIDDEN } from '../index/corpus.ts';
import type { Place } from '../memory/discover.ts';
import type { Index } from '../memory/open.ts';
import { linesToKeepAdopted, type VanishedFolder, vanishedFolders } from '../moves/vanished.ts';
import { userSettingsPath } from '../project/settings.ts';
import { plural } from '../text/display.ts';
import { normalizeType } from '../text/spelling.ts';

export interface StoreReport {
  source: SourceName;
  status: 'ok' | 'partial' | 'failed' | 'absent' | 'off';
  count: number;
  places: Omit<Place, 'source'>[];
  /** What it holds that searches do not show, and why. */
  left_out: string[];
  /** How the agent's own settings make its history vanish or go unread. */
  advice: string[];
}

export interface DoctorData extends Health {
  version: string;
  node: string;
  home: string;
  project: { root: string; git: boolean; worktrees: string[]; former_paths: string[] };
  settings: {
    path: string;
    files: string[];
    personal: boolean;
    redact: boolean;
    exclude_types: string[];
    exclude_projects: string[];
    exclude_sessions: string[];
  };
  /** Folders that no longer exist, and whose sessions nothing shows to be this project's. */
  vanished: VanishedFolder[];
  /** The `former_paths` lines that keep a former folder here after the logs that showed the move are deleted. */
  adopted: string[];
  asking_sessions: string[];
  stores: StoreReport[];
  cache: CacheReport;
}

export interface CacheReport {
  /** `null` if the index is in memory only. */
  path: string | null;
  bytes: number;
  segments: number;
}

/** Everything that decides whether a memory is found. */
export function diagnose(index: Index): DoctorData {
  const { project, settings, environment, discovery, health } = index;
  const { personal, redact, excludeTypes } = settings;
  return {
    version: VERSION,
    node: process.versions.node,
    home: environment.home,
    project: {
      root: project.root,
      git: project.repository !== undefined,
      worktrees: project.roots.slice(1).filter((root) => !project.formerRoots.includes(root)),
      former_paths: project.formerRoots,
    },
    settings: {
      path: userSettingsPath(environment),
      files: index.settingsFiles,
      personal,
      redact,
      exclude_types: excludeTypes,
      exclude_projects: settings.excludeProjects,
      exclude_sessions: settings.excludeSessions,
    },
    vanished: vanishedFolders(index),
    adopted: linesToKeepAdopted(index),
    asking_sessions: [...discovery.asking],
    stores: SOURCE_NAMES.map((source) => storeReport(index, source)),
    cache: cacheReport(index),
    ...health,
  };
}

function storeReport(index: Index, source: SourceName): StoreReport {
  const { health, settings, discovery } = index;
  const count = health.sources.find((each) => each.source === source)?.count;
  return {
    source,
    status: judgeStore(index, source, count !== undefined),
    count: count ?? 0,
    places: discovery.places.filter((place) => place.source === source).map(({ source: _, ...place }) => place),
    left_out: leftOut(index, source),
    advice: source === 'claude-code' && !settings.off.includes(source) ? claudeCodeAdvice(index.environment) : [],
  };
}

function judgeStore(index: Index, source: SourceName, wasRead: boolean): StoreReport['status'] {
  if (index.settings.off.includes(source)) return 'off';
  if (index.health.errors.some((error) => error.source === source)) return wasRead ? 'partial' : 'failed';
  if (hasUnread(index, source)) return 'partial';
  return wasRead ? 'ok' : 'absent';
}

function hasUnread({ corpus, discovery, isUnfinished }: Index, source: SourceName): boolean {
  if (!isUnfinished) return false;
  const current = new Set(corpus.units.flatMap(({ key, unit, record }) => (record.stamp === unit.stamp ? key : [])));
  return discovery.units.some((each) => each.source === source && !current.has(each.key));
}

function leftOut({ corpus, settings, discovery }: Index, source: SourceName): string[] {
  const counts = new Map<string, number>();
  const add = (why: string, count = 1): void => void counts.set(why, (counts.get(why) ?? 0) + count);
  for (const unit of corpus.units.filter((each) => each.source === source)) {
    if (unit.record.withheld) add('personal (set "personal: true")', unit.record.withheld);
    for (const row of corpus.rowsOf(unit)) {
      const { type, session = '' } = corpus.facet(row);
      if (corpus.visibility[row] === BY_SESSION) {
        add(discovery.asking.has(session) ? 'of the asking session (use --session)' : 'copied from another session');
      } else if (corpus.visibility[row] === HIDDEN) {
        const isExcluded = settings.excludeTypes.includes(normalizeType(type));
        add(
          isExcluded
            ? `of type ${type} (see exclude_types)`
            : 'stored twice, taken back, or said in another repository',
        );
      }
    }
  }
  return [...counts].map(([why, count]) => `${plural(count, 'memory')}: ${why}`);
}

/** The cache folder in use: the user's own, unless writes have had to go to the temp folder. */
export function cacheReport({ cacheFolders, health }: Index): CacheReport {
  const isUnwritable = health.warnings.some(({ code }) => code === 'cache_unwritable');
  for (const { path } of isUnwritable ? cacheFolders.toReversed() : cacheFolders) {
    try {
      const names = readdirSync(path);
      const bytes = names.reduce(
        (sum, name) => sum + (statSync(join(path, name), { throwIfNoEntry: false })?.size ?? 0),
        0,
      );
      return { path, bytes, segments: names.filter((name) => name.endsWith('.seg')).length };
    } catch {
      // There is no cache in this folder.
    }
  }
  return { path: null, bytes: 0, segments: 0 };
}
