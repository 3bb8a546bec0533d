import { join } from 'node:path';
import { cacheKey, stampOf } from '../../readers/files.ts';
import { markdownUnit, readText } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Wanted } from '../../sessions/wanted.ts';
import type { Entry, Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { EVERYWHERE, resolveAppliesTo } from './applies-to.ts';
import { splitTaskGroups } from './task-groups.ts';

/** `MEMORY.md`, with the directory for which each of its task groups is asked for. */
export interface Handbook {
  file: MarkdownFile;
  groups: { directory: string | undefined; skills: string[] }[];
}

/** Places the task groups of `MEMORY.md`. One file holds those of every project. */
export function openHandbook(scan: Scan, folder: string, wanted: Wanted): Handbook | undefined {
  const file = findFile(scan, join(folder, 'MEMORY.md'));
  if (!file) return undefined;
  try {
    const outline = scan.cached(cacheKey(file.path, file.stats), stampOf(file.stats), () =>
      splitTaskGroups(readText(file.path)).map(({ cwd, skills }) => ({ cwd, skills })),
    );
    return {
      file,
      groups: outline.map(({ cwd, skills }) => ({ directory: resolveAppliesTo(scan, cwd, wanted), skills })),
    };
  } catch (error) {
    scan.fail(file.path, error);
    return undefined;
  }
}

/** The facts that one unit gives. */
export interface FactList {
  directory: string;
  stamp: string;
  read(): Promise<Entry[]>;
}

/** Adds the facts that are asked for, as one unit for each directory, less those that `earlier` lists have for it. */
export function addHandbook(scan: Scan, handbook: Handbook, earlier: FactList[]): FactList[] {
  const { file, groups } = handbook;
  return [...new Set(groups.flatMap((group) => group.directory ?? []))].map((directory) => {
    const isTaken = (at: number): boolean => groups[at]?.directory === directory;
    const list = {
      directory,
      stamp: stampOfGroups(handbook, isTaken),
      read: () => readGroupFacts(handbook, readText(file.path), isTaken),
    };
    addList(
      scan,
      file,
      list,
      earlier.filter((other) => other.directory === directory),
    );
    return list;
  });
}

/** Adds `memory_summary.md`, less the facts that it repeats from `earlier` lists. */
export function addSummary(scan: Scan, file: MarkdownFile, earlier: FactList[]): FactList {
  const read = async (): Promise<Entry[]> =>
    (await import('./facts.ts')).summaryFacts(readText(file.path), Math.floor(file.stats.mtimeMs));
  const list = { directory: EVERYWHERE, stamp: stampOf(file.stats), read };
  addList(scan, file, list, earlier);
  return list;
}

function addList(scan: Scan, file: MarkdownFile, list: FactList, earlier: FactList[]): void {
  const fields = {
    key: `${file.path} ${list.directory}`,
    stamp: list.stamp + shortHash(...earlier.map(({ stamp }) => stamp)),
    directory: list.directory === EVERYWHERE ? undefined : list.directory,
  };
  const unit = markdownUnit(file, fields, async () => {
    const { withoutRepeats } = await import('./facts.ts');
    const known = await Promise.all(earlier.map((other) => other.read()));
    return withoutRepeats(await list.read(), known.flat());
  });
  scan.add(unit);
}

const stampOfGroups = ({ file, groups }: Handbook, isTaken: (at: number) => boolean): string =>
  `${stampOf(file.stats)}:${shortHash(groups.map((_, at) => Number(isTaken(at))).join(''))}`;

async function readGroupFacts(
  { file, groups }: Handbook,
  text: string,
  isTaken: (at: number) => boolean,
): Promise<Entry[]> {
  const { groupFacts } = await import('./facts.ts');
  const time = Math.floor(file.stats.mtimeMs);
  return splitTaskGroups(text).flatMap((group, at) => {
    const scope = groups[at]?.directory === EVERYWHERE ? 'global' : 'project';
    return isTaken(at) ? groupFacts(group, { scope, time }) : [];
  });
}
