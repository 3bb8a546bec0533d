// Keeps out of the index what the user excluded, and what another repository keeps to itself.
import { dirname, isAbsolute } from 'node:path';
import type { SourceName } from '../contract/memory.ts';
import { findExclusion, isExcludedSession, isKeptFor, mayStandFor } from '../project/exclusions.ts';
import { sourcesTurnedOffIn } from '../project/load-settings.ts';
import { existingPart, realPath } from '../project/paths.ts';
import { findRepository, mainRootOf } from '../project/repository.ts';
import type { Batch, Entry, Unit } from '../readers/source.ts';
import { shortHash } from '../text/hash.ts';
import { type Corpus, HIDDEN } from './corpus.ts';
import type { Context, Discovery } from './discover.ts';

/** Finds what each repository that the units name has turned off, and leaves out its units of those sources. */
export async function dropTurnedOff(found: Discovery): Promise<void> {
  const { units, turnedOff } = found;
  const placed: (SourceName[] | undefined)[] = [];
  for (const { unit } of units) {
    placed.push(unit.directory && isAbsolute(unit.directory) ? await turnedOff.at(unit.directory) : undefined);
  }
  found.units = units.filter(({ source, unit }, at) => !(placed[at] ?? turnedOff.byName(unit)).includes(source));
}

/** Hides the turns that another project's session made inside a repository that turns their source off. */
export async function hideTurnedOff(corpus: Corpus, { turnedOff }: Discovery, { project }: Context): Promise<void> {
  const offByFacet: SourceName[][] = [];
  for (const { directory, session } of corpus.facets) {
    offByFacet.push(directory && isAbsolute(directory) ? await turnedOff.at(project.today(directory, session)) : []);
  }
  if (turnedOff.byRoot.size === 0) return;
  for (const row of corpus.sequence) {
    if (offByFacet[corpus.columns.facet[row] as number]?.includes(corpus.unit(row).source))
      corpus.visibility[row] = HIDDEN;
  }
}

/** The sources that other projects turn off in their own settings. */
export class TurnedOff {
  /** By the top of a worktree, for those that turn off any. */
  readonly byRoot = new Map<string, SourceName[]>();
  private readonly byDirectory = new Map<string, SourceName[]>();

  private readonly home: string;

  constructor(home: string) {
    this.home = realPath(home);
  }

  /** Outside git, the project may be any folder above the directory. */
  async at(directory: string): Promise<SourceName[]> {
    const known = this.byDirectory.get(directory);
    if (known) return known;
    const real = realPath(directory);
    const repository = findRepository(real);
    const top = repository?.root ?? real;
    const outer = repository ? mainRootOf(repository) : existingPart(dirname(real));
    const own = top === directory ? await sourcesTurnedOffIn(top) : await this.at(top);
    if (top === directory && own.length > 0) this.byRoot.set(top, own);
    const inherits = top === directory && outer !== top && outer !== this.home;
    const off = [...own, ...(inherits ? await this.at(outer) : [])];
    this.byDirectory.set(directory, off);
    return off;
  }

  /** For a unit that has no working directory, or only a name in its place. It goes by the projects seen so far. */
  byName({ directory, path }: Unit): SourceName[] {
    const isOf = (root: string): boolean => (directory ? mayStandFor(directory, root) : isKeptFor(path, root));
    return [...this.byRoot].flatMap(([root, off]) => (isOf(root) ? off : []));
  }
}

interface FilteredCursor {
  inner: unknown;
  /** Stands for the excluded logs that there were. */
  mark: string;
  /** The unit has copied messages from one of them. */
  isFork: boolean;
}

/** Makes every unit leave out what was said in an excluded session or project, and the copies of it in forks. */
export function filterExcluded(found: Discovery, { settings, project }: Context): void {
  if (settings.excludeSessions.length + settings.excludeProjects.length === 0) return;
  const excludedFolders = new Map<string, boolean>();
  function isExcluded({ session, directory }: Entry): boolean {
    if (session && isExcludedSession(settings, session)) return true;
    if (!directory) return false;
    const today = project.today(directory, session);
    if (!excludedFolders.has(today)) excludedFolders.set(today, findExclusion(settings, today) !== undefined);
    return excludedFolders.get(today) === true;
  }
  const originals = new Map<SourceName, Originals>();
  for (const each of found.units) {
    const { source } = each;
    // Entire stores the sessions of every agent, so a fork and its original can be on either side.
    const mayShare = (other: SourceName): boolean => other === source || [other, source].includes('entire');
    const known =
      originals.get(source) ??
      originalsAmong(found.withheld.flatMap((other) => (mayShare(other.source) ? other.unit : [])));
    originals.set(source, known);
    each.unit = filteredUnit(each.unit, isExcluded, known);
  }
}

/** The excluded sessions of one source. */
interface Originals {
  mark: string;
  /** The ids of their messages. They are read only when another log is, and are not kept. */
  ids(): Promise<Set<string>>;
}

function originalsAmong(units: Unit[]): Originals {
  let ids: Promise<Set<string>> | undefined;
  async function readIds(): Promise<Set<string>> {
    const all = new Set<string>();
    for (const unit of units) {
      for await (const { entries, provisional = [] } of unit.read())
        for (const { id } of [...entries, ...provisional]) all.add(id);
    }
    return all;
  }
  const mark = units.length > 0 ? shortHash(...units.map(({ key, path }) => key ?? path)) : '';
  return { mark, ids: () => (ids ??= readIds()) };
}

function filteredUnit(unit: Unit, isExcluded: (entry: Entry) => boolean, { mark, ids }: Originals): Unit {
  const { canResume } = unit;
  async function* read(saved?: unknown): AsyncGenerator<Batch> {
    const cursor = saved as FilteredCursor | undefined;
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
  const resumes = (saved: unknown): boolean =>
    (saved as FilteredCursor).mark === mark && canResume?.((saved as FilteredCursor).inner) === true;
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
