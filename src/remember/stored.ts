import { FolderMap } from '../moves/folder-map.ts';
import { DEFAULT_SETTINGS } from '../project/settings.ts';
import type { Entry, Scan, Source, Unit } from '../sources/source.ts';

/** An entry and the file that holds it. */
export interface StoredNote {
  entry: Entry;
  path: string;
}

/** What a source holds now, read without the cache. A file that cannot be read is passed over. */
export async function readStoredNotes(
  source: Source,
  { project, environment }: Pick<Scan, 'project' | 'environment'>,
): Promise<StoredNote[]> {
  const units: Unit[] = [];
  const ignore = (): void => {};
  const scan: Scan = {
    project,
    environment,
    settings: DEFAULT_SETTINGS,
    allProjects: false,
    wants: () => true,
    cached: (_key, _stamp, read) => read(),
    cachedAsync: (_key, _stamp, read) => read(),
    keep: () => undefined,
    isTaken: () => false,
    hasSession: () => false,
    add: (unit) => units.push(unit),
    withhold: ignore,
    strays: { folders: new FolderMap(), isStray: () => false, note: ignore },
    asking: ignore,
    looked: ignore,
    warn: ignore,
    fail: ignore,
  };
  await source.discover(scan);
  const stored: StoredNote[] = [];
  for (const unit of units) stored.push(...(await readUnit(unit).catch(() => [])));
  return stored;
}

async function readUnit(unit: Unit): Promise<StoredNote[]> {
  const stored: StoredNote[] = [];
  for await (const { entries } of unit.read()) stored.push(...entries.map((entry) => ({ entry, path: unit.path })));
  return stored;
}
