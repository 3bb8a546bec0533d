import { existsSync } from 'node:fs';
import { messageOf, RecallError } from '../contract/errors.ts';
import type { SourceName, StoreError, Warning } from '../contract/memory.ts';
import type { Environment } from '../project/environment.ts';
import { userSettingsPath } from '../project/load-settings.ts';
import { openProject, type Project, projectRootOf } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
import type { PlaceStatus, Scan, Source, Unit } from '../readers/source.ts';
import { SOURCES } from '../sources/all.ts';
import type { Cache } from './cache/cache.ts';
import type { Peek } from './cache/manifest.ts';

/** Whose memory is asked for. */
export interface Context {
  environment: Environment;
  project: Project;
  settings: Settings;
  allProjects: boolean;
}

export interface FoundUnit {
  /** Unique among all sources. */
  key: string;
  source: SourceName;
  unit: Unit;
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
  peeks: Map<string, Peek>;
  /** The keys of units that stay in the cache although they were not found. */
  kept: Set<string>;
  /** Something was looked into that the cache did not know. */
  hasNewPeeks: boolean;
}

/** Asks each source that is turned on for its units. A source that throws costs only itself. */
export async function discover(context: Context, cache: Cache): Promise<Discovery> {
  const found: Discovery = {
    units: [],
    asking: new Set(),
    places: [],
    errors: [],
    warnings: [],
    peeks: new Map(),
    kept: new Set(),
    hasNewPeeks: false,
  };
  const keys = new Set<string>();
  const sources = SOURCES.filter(({ name }) => !context.settings.off.includes(name));
  async function run(source: Source, within: Context): Promise<void> {
    const scan = scanFor(source.name, within, { found, keys, cache });
    try {
      await source.discover(scan);
    } catch (error) {
      scan.fail((error as NodeJS.ErrnoException).path ?? within.project.root, error);
    }
  }
  for (const source of sources) await run(source, context);
  for (const project of context.allProjects ? otherProjects(found, context) : []) {
    const within = { ...context, project, settings: { ...context.settings, paths: [], includeDocs: [] } };
    for (const source of sources) if (source.perProject) await run(source, within);
  }
  return found;
}

// The projects that some agent's store has named and that still exist.
function otherProjects({ units }: Discovery, { project, environment }: Context): Project[] {
  const directories = new Set(units.flatMap(({ unit }) => unit.directory ?? []));
  const roots = new Set([...directories].map(projectRootOf));
  return [...roots]
    .filter((root) => project.locate(root) !== 'inside' && existsSync(`${root}/.`))
    .sort()
    .map((root) => openProject(root, environment));
}

interface Shared {
  found: Discovery;
  keys: Set<string>;
  cache: Cache;
}

function scanFor(source: SourceName, context: Context, { found, keys, cache }: Shared): Scan {
  function recalled<T>(key: string, stamp: string): { value: T } | undefined {
    const known = cache.peeked(`${source} ${key}`, stamp);
    if (known) found.peeks.set(`${source} ${key}`, [stamp, known.value]);
    // JSON has no `undefined`, so the value is kept in an object.
    return known?.value as { value: T } | undefined;
  }
  function remember<T>(key: string, stamp: string, value: T): T {
    found.peeks.set(`${source} ${key}`, [stamp, { value }]);
    found.hasNewPeeks = true;
    return value;
  }
  let taken: Set<string> | undefined;
  return {
    ...context,
    wants: (directory) => context.allProjects || context.project.locate(directory) === 'inside',
    peek<T>(key: string, stamp: string, read: () => T): T {
      const known = recalled<T>(key, stamp);
      return known ? known.value : remember(key, stamp, read());
    },
    async peekAsync<T>(key: string, stamp: string, read: () => Promise<T>): Promise<T> {
      const known = recalled<T>(key, stamp);
      return known ? known.value : remember(key, stamp, await read());
    },
    keep<T>(key: string): T | undefined {
      found.kept.add(`${source} ${key}`);
      const peek = found.peeks.get(`${source} ${key}`) ?? cache.lastPeek(`${source} ${key}`);
      if (peek) found.peeks.set(`${source} ${key}`, peek);
      return (peek?.[1] as { value: T } | undefined)?.value;
    },
    add(unit) {
      const key = `${source} ${unit.key ?? unit.path}`;
      if (!keys.has(key)) found.units.push({ key, source, unit });
      keys.add(key);
    },
    isTaken(path) {
      taken ??= new Set(found.units.filter((each) => each.source !== source).map(({ unit }) => unit.path));
      return taken.has(path);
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
