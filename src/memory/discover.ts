import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { findAgent } from '../agents/all.ts';
import { messageOf, RecallError } from '../contract/errors.ts';
import type { SourceName, StoreError, Warning } from '../contract/memory.ts';
import { findExclusion, forHistory, isFiledUnder } from '../exclusions/exclusions.ts';
import { listForgotten, withForgotten } from '../exclusions/forgotten.ts';
import { filterExcluded, noteOriginals } from '../exclusions/units.ts';
import type { CacheReader } from '../index/cache/reader.ts';
import type { CachedValues } from '../index/cache/values.ts';
import type { FoundUnit } from '../index/corpus.ts';
import type { StrayTally } from '../moves/strays.ts';
import type { Environment } from '../project/environment.ts';
import { quietStat } from '../project/paths.ts';
import { openProject, type Project, projectRootOf, rootAround } from '../project/project.ts';
import { loadRepositorySettings, type Settings, userSettingsPath } from '../project/settings.ts';
import { SOURCES } from '../sources/all.ts';
import { REPOSITORY_SOURCES, SESSION_COPIES } from '../sources/names.ts';
import type { PlaceStatus, Scan, Source, Unit } from '../sources/source.ts';

/** Whose memory is asked for. */
export interface Context {
  environment: Environment;
  project: Project;
  settings: Settings;
  allProjects: boolean;
}

export interface Place {
  source: SourceName;
  path: string;
  status: PlaceStatus;
  detail?: string | undefined;
}

/** What the sources found, before anything is read. */
export interface Discovery {
  /** In the order of the sources. */
  units: FoundUnit[];
  asking: Set<string>;
  places: Place[];
  errors: StoreError[];
  warnings: Warning[];
  values: CachedValues;
  /** The keys of units that stay in the cache although they were not found. */
  kept: Set<string>;
  /** The units of excluded sessions. */
  excluded: FoundUnit[];
  /** The ids of the excluded sessions that this call or an earlier one has met. */
  excludedSessions: string[];
  /** The working directories that the stores named. */
  directories: Set<string>;
}

/** What the sources of one run share. */
interface Run {
  cache: CacheReader;
  values: CachedValues;
  strays: StrayTally;
}

/** Asks each source that is turned on for its units. */
export async function discover(context: Context, run: Run): Promise<Discovery> {
  const sources = SOURCES.filter(({ name }) => !context.settings.off.includes(name));
  const found = await runSources(
    sources.map(({ name }) => name),
    context,
    run,
  );
  if (context.allProjects) {
    const perProject = sources.flatMap(({ name, perProject }) => (perProject ? name : []));
    const settings = { ...context.settings, paths: [], includeDocs: [] };
    for (const project of otherProjects(found, context)) {
      const { settings: shared, warnings } = await loadRepositorySettings(project.root);
      const { off, excludeDocs } = shared;
      found.warnings.push(...warnings);
      await runSources(
        perProject.filter((name) => !off.includes(name)),
        { ...context, project, settings: { ...settings, excludeDocs: [...settings.excludeDocs, ...excludeDocs] } },
        run,
        found,
      );
    }
  }
  const { settings, environment, project } = context;
  const originals = await noteOriginals(found.excluded, settings, environment);
  found.excludedSessions = Object.values(originals).map(({ session }) => session);
  const units = filterExcluded(distinctUnits(found.units), originals, forHistory(settings), project);
  found.units = withForgotten(units, listForgotten(settings, environment));
  return found;
}

/** Runs these sources, and adds to `found`. A source that throws costs only itself. */
export async function runSources(
  names: SourceName[],
  context: Context,
  run: Run,
  found = nothingFound(run),
): Promise<Discovery> {
  for (const source of SOURCES.filter(({ name }) => names.includes(name))) {
    const scan = scanFor(source, context, found, run);
    try {
      await source.discover(scan);
    } catch (error) {
      scan.fail((error as NodeJS.ErrnoException).path ?? context.project.root, error);
    }
  }
  return found;
}

const nothingFound = ({ values }: Run): Discovery => ({
  units: [],
  asking: new Set(),
  places: [],
  errors: [],
  warnings: [],
  values,
  kept: new Set(),
  excluded: [],
  excludedSessions: [],
  directories: new Set(),
});

const listWholeSessions = (units: FoundUnit[]): Set<string | undefined> =>
  new Set(units.flatMap(({ unit }) => (unit.session && !unit.hasOnlyPrompts ? unit.session : [])));

function distinctUnits(units: FoundUnit[]): FoundUnit[] {
  const keys = new Set<string>();
  const whole = listWholeSessions(units.some(({ unit }) => unit.hasOnlyPrompts) ? units : []);
  return units.filter(
    ({ key, unit }) => !(unit.hasOnlyPrompts && whole.has(unit.session)) && !keys.has(key) && keys.add(key),
  );
}

// The projects that some agent's store has named and that still exist.
function otherProjects({ units }: Discovery, { project, environment }: Context): Project[] {
  const directories = new Set(units.flatMap(({ unit }) => unit.directory ?? []));
  const roots = new Set([...directories].map((directory) => projectRootOf(directory, environment.home)));
  return [...roots]
    .filter((root) => project.locate(root) !== 'inside' && existsSync(`${root}/.`))
    .sort()
    .map((root) => openProject(root, environment));
}

function scanFor(
  { name: source, perProject }: Source,
  context: Context,
  found: Discovery,
  { cache, values, strays }: Run,
): Scan {
  const { project, allProjects } = context;
  const settings =
    findAgent(source) || SESSION_COPIES.includes(source) ? forHistory(context.settings) : context.settings;
  const exclusions = new Map<string, boolean>();
  function isExcluded(path: string): boolean {
    if (settings.excludeProjects.length === 0) return false;
    if (!exclusions.has(path))
      exclusions.set(
        path,
        [path, project.today(path)].some((each) => findExclusion(settings, each)),
      );
    return exclusions.get(path) === true;
  }
  const keyed = (unit: Unit): FoundUnit => ({ key: `${source} ${unit.key ?? unit.path}`, source, unit });
  let taken: Set<string> | undefined;
  let sessions: Set<string | undefined> | undefined;
  return {
    ...context,
    settings,
    strays: strays.forSource(source),
    wants(directory) {
      found.directories.add(directory);
      return (allProjects || project.locate(directory) === 'inside') && !isExcluded(directory);
    },
    cached: (key, stamp, read) => values.get(`${source} ${key}`, stamp, read),
    cachedAsync: (key, stamp, read) => values.getAsync(`${source} ${key}`, stamp, read),
    keep<T>(key: string): T | undefined {
      found.kept.add(`${source} ${key}`);
      return values.keep<T>(`${source} ${key}`, cache.findLastValue(`${source} ${key}`));
    },
    add(unit) {
      const { directory, path } = unit;
      if (!directory && settings.excludeProjects.some((folder) => isFiledUnder(path, folder))) return;
      // An excluded folder may lie inside the project, or among its `paths`.
      if ((directory && isExcluded(directory)) || (perProject && isExcluded(dirname(path)))) return;
      // Sessions have been placed by now. An agent's memory goes by the time at which it was written.
      const isMemory = directory && !perProject && !unit.session && !rootAround(project, path);
      if (isMemory && project.wasOthers(directory, () => quietStat(path)?.mtimeMs ?? 0)) return;
      const today = directory && project.today(directory, isMemory ? path : undefined);
      if (directory && !allProjects && today === directory && project.hasMovedInPart(directory)) return;
      const isFromRepository = unit.isFromRepository ?? REPOSITORY_SOURCES.includes(source);
      found.units.push(keyed({ ...unit, directory: today, isFromRepository }));
    },
    withhold: (unit) => void found.excluded.push(keyed(unit)),
    isTaken(path) {
      taken ??= new Set(found.units.filter((each) => each.source !== source).map(({ unit }) => unit.path));
      return taken.has(path);
    },
    hasSession(session) {
      sessions ??= listWholeSessions(found.units);
      return sessions.has(session);
    },
    asking: (session) => void found.asking.add(session),
    looked: (path, status, detail) => void found.places.push({ source, path, status, detail }),
    warn: (warning) => void found.warnings.push({ ...warning, source }),
    fail: (path, error) => void found.errors.push(storeError(source, path, error, context.environment)),
  };
}

/** A failure to read, with the way to silence it if it lasts. */
export function storeError(source: SourceName, path: string, error: unknown, environment: Environment): StoreError {
  const known = error instanceof RecallError;
  const code = known ? error.code : 'STORE_ERROR';
  const cause = known ? error.message : `Cannot read ${path}: ${messageOf(error)}. Check the file and its permissions.`;
  const off = ` To turn this source off, put "sources: {${source}: false}" in ${userSettingsPath(environment)}.`;
  return { code, message: code === 'STORE_ERROR' ? cause + off : cause, source, path };
}
