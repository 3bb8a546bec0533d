// Keeps out of the index what the user excluded.

import { isBug } from '../contract/errors.ts';
import type { SourceName } from '../contract/memory.ts';
import type { FoundUnit } from '../index/corpus.ts';
import type { Project } from '../project/project.ts';
import type { Settings } from '../project/settings.ts';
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
  excluded: FoundUnit[],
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
  const originals = new Map<SourceName, Originals>();
  return units.map((each) => {
    const { source } = each;
    // Entire stores the sessions of every agent, so a fork and its original can be on either side.
    const mayShare = (other: SourceName): boolean => other === source || [other, source].includes('entire');
    const known = originals.get(source) ?? originalsAmong(excluded.filter((other) => mayShare(other.source)));
    originals.set(source, known);
    return { ...each, unit: filteredUnit(each.unit, isExcluded, known) };
  });
}

/** The excluded sessions of one source. */
interface Originals {
  mark: string;
  /** The ids of their messages. They are read only when another log is, and are not kept. */
  ids(): Promise<Set<string>>;
}

function originalsAmong(units: FoundUnit[]): Originals {
  let ids: Promise<Set<string>> | undefined;
  async function readIds(): Promise<Set<string>> {
    const all = new Set<string>();
    for (const { unit } of units) {
      try {
        for await (const { entries, provisional = [] } of unit.read())
          for (const { id } of [...entries, ...provisional]) all.add(id);
      } catch (error) {
        // A log may be excluded because it cannot be read. That must not cost the other logs.
        if (isBug(error)) throw error;
      }
    }
    return all;
  }
  const mark = units.length > 0 ? shortHash(...units.map(({ key }) => key)) : '';
  return { mark, ids: () => (ids ??= readIds()) };
}

function filteredUnit(
  unit: Unit,
  isExcluded: (entry: Entry) => boolean,
  { mark, ids }: Originals,
): Unit<FilteredCursor> {
  const { canResume } = unit;
  async function* read(cursor?: FilteredCursor): AsyncGenerator<Batch<FilteredCursor>> {
    const copied = await ids();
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
