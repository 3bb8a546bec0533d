import { join } from 'node:path';
import { markdownUnit, readText } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import { stampOf } from '../../readers/stamps.ts';
import type { Wanted } from '../../sessions/store.ts';
import type { Entry, Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { countLines } from '../../text/lines.ts';
import { EVERYWHERE, resolveAppliesTo } from './applies-to.ts';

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
    const outline = scan.cached(file.path, stampOf(file.stats), () =>
      splitTaskGroups(readText(file.path)).map(({ cwd, skills, text }) => ({
        cwd,
        skills,
        updated: findLastUpdate(text),
      })),
    );
    return {
      file,
      groups: outline.map(({ cwd, skills, updated }) => {
        // Codex rewrites the whole file, so only a group's own dates show that it is of an earlier project at the path.
        const isOwn: Wanted = (directory) =>
          wanted(directory) && !scan.project.wasOthers(directory, () => updated || file.stats.mtimeMs);
        return { directory: resolveAppliesTo(scan, cwd, isOwn), skills };
      }),
    };
  } catch (error) {
    scan.fail(file.path, error);
    return undefined;
  }
}

const findLastUpdate = (text: string): number =>
  [...text.matchAll(/\bupdated_at=([\dT:.+Z-]+)/g)].reduce(
    (last, [, date = '']) => Math.max(last, Date.parse(date) || 0),
    0,
  );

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

/** A `# Task Group` block of `MEMORY.md`, or whatever stands before the first. */
export interface TaskGroup {
  text: string;
  /** The number of lines before it. */
  offset: number;
  title: string | undefined;
  /** What `applies_to` says of the working directory; empty if nothing. */
  cwd: string;
  /** The learned skills to which it points. */
  skills: string[];
}

const LONGEST_CWD = 2000;

function splitTaskGroups(file: string): TaskGroup[] {
  let lines = 0;
  return file.split(/^(?=#{1,2} {1,4}Task Group\b)/im).map((text) => {
    const offset = lines;
    lines += countLines(text, 0, text.length);
    const applies = /^[-* ]{0,4}applies_to\*{0,2}:\*{0,2}(.*)/im.exec(text)?.[1]?.slice(0, LONGEST_CWD) ?? '';
    return {
      text,
      offset,
      title: /^#{1,2} {1,4}Task Group:?(.*)/i.exec(text)?.[1]?.trim(),
      cwd: applies
        .replace(/\breuse_rule=.*/, '')
        .replaceAll(';', ',')
        .replace(/^ *cwd=/, '')
        .replace(/, ?$/, '')
        .trim(),
      skills: [...text.matchAll(/\bskills\/([\w.-]{1,100})\/SKILL\.md/g)].map(([, name = '']) => name),
    };
  });
}
