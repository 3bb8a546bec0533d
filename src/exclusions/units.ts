// Keeps out of the index what the user excluded.

import { isBug } from '../contract/errors.ts';
import { saveIfPossible } from '../index/cache/folders.ts';
import type { FoundUnit } from '../index/corpus.ts';
import { type Environment, statePath } from '../project/environment.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
import { quietJsonFile } from '../readers/files.ts';
import { asFields, asString } from '../readers/jsonl/fields.ts';
import type { Batch, Entry, Unit } from '../sources/source.ts';
import { shortHash } from '../text/hash.ts';
import { findExclusion, isExcludedSession } from './exclusions.ts';

interface FilteredCursor {
  inner: unknown;
  /** Stands for the excluded logs that there were. */
  mark: string;
  /** The unit has copied messages from one of them. */
  isFork: boolean;
}

/** Makes every unit leave out what was said in an excluded session or project, and the copies of it in forks. */
export function filterExcluded(
  units: FoundUnit[],
  originals: Originals,
  settings: Settings,
  project: Project,
): FoundUnit[] {
  if (settings.excludeSessions.length + settings.excludeProjects.length === 0) return units;
  const excludedFolders = new Map<string, boolean>();
  function isExcluded({ session, directory }: Entry): boolean {
    if (session && isExcludedSession(settings, session)) return true;
    if (!directory) return false;
    const today = project.today(directory, session);
    if (!excludedFolders.has(today)) excludedFolders.set(today, findExclusion(settings, today) !== undefined);
    return excludedFolders.get(today) === true;
  }
  const copied = new Set(Object.values(originals).flatMap(({ ids }) => ids));
  const mark = shortHash(...Object.keys(originals).sort());
  return units.map((each) => ({ ...each, unit: filteredUnit(each.unit, isExcluded, copied, mark) }));
}

/** The ids of the messages in excluded sessions, by the keys of their units. */
type Originals = Record<string, { session: string; stamp: string; ids: string[] }>;

/**
 * What is known of the excluded sessions, with these units added. It is kept outside the cache,
 * because a fork may outlive the log that shows what it copied.
 */
export async function noteOriginals(
  excluded: FoundUnit[],
  settings: Settings,
  environment: Environment,
): Promise<Originals> {
  if (settings.excludeSessions.length === 0) return {};
  const path = statePath(environment, 'excluded-sessions.json');
  const known = Object.entries(asFields(quietJsonFile(path)) as Originals).filter(([, each]) =>
    isExcludedSession(settings, asString(asFields(each).session) ?? ''),
  );
  const originals = Object.fromEntries(known);
  const changed = excluded.filter(({ key, unit }) => originals[key]?.stamp !== unit.stamp);
  for (const { key, unit } of changed) {
    const ids = new Set([...(originals[key]?.ids ?? []), ...(await readIds(unit))]);
    originals[key] = { session: unit.session ?? '', stamp: unit.stamp, ids: [...ids] };
  }
  if (changed.length > 0) saveIfPossible(path, originals);
  return originals;
}

async function readIds(unit: Unit): Promise<string[]> {
  const ids: string[] = [];
  try {
    for await (const { entries, provisional = [] } of unit.read())
      for (const { id } of [...entries, ...provisional]) ids.push(id);
  } catch (error) {
    // A log may be excluded because it cannot be read. That must not cost the other logs.
    if (isBug(error)) throw error;
  }
  return ids;
}

function filteredUnit(
  unit: Unit,
  isExcluded: (entry: Entry) => boolean,
  copied: Set<string>,
  mark: string,
): Unit<FilteredCursor> {
  const { canResume } = unit;
  async function* read(cursor?: FilteredCursor): AsyncGenerator<Batch<FilteredCursor>> {
    let isFork = cursor?.isFork ?? false;
    // A fork's summaries and its title retell what it copied.
    function isKept(entry: Entry): boolean {
      isFork ||= copied.has(entry.id);
      return !copied.has(entry.id) && !(isFork && entry.kind === 'digest') && !isExcluded(entry);
    }
    for await (const batch of unit.read(cursor?.inner)) {
      const [entries = [], provisional] = [batch.entries, batch.provisional].map(
        (list) => list && keepOnly(list, isKept),
      );
      const next = batch.cursor === undefined ? undefined : { inner: batch.cursor, mark, isFork };
      const isEmptied =
        entries.length + (provisional?.length ?? 0) < batch.entries.length + (batch.provisional?.length ?? 0);
      yield { ...batch, entries, provisional, cursor: next, title: isFork || isEmptied ? '' : batch.title };
    }
  }
  const resumes = (cursor: FilteredCursor): boolean => cursor.mark === mark && canResume?.(cursor.inner) === true;
  return { ...unit, stamp: unit.stamp + mark, read, canResume: resumes };
}

// Where the first turn of an exchange is left out, the next one opens it.
function keepOnly(entries: Entry[], isKept: (entry: Entry) => boolean): Entry[] {
  let lacksOpening = false;
  return entries.flatMap((entry) => {
    const opens = lacksOpening || !entry.continuesExchange;
    const keeps = isKept(entry);
    lacksOpening = opens && !keeps;
    return keeps ? (opens ? { ...entry, continuesExchange: false } : entry) : [];
  });
}
