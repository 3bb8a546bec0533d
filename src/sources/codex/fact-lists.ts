import { join } from 'node:path';
import { peekKey, stampOf } from '../../readers/files.ts';
import { readText } from '../../readers/markdown/read.ts';
import { markdownUnit } from '../../readers/markdown/unit.ts';
import { findFile, type MarkdownFile } from '../../readers/markdown/walk.ts';
import type { Entry, Scan } from '../../readers/source.ts';
import type { Wanted } from '../../sessions/wanted.ts';
import { shortHash } from '../../text/hash.ts';
import { directoryFor, EVERYWHERE } from './applies-to.ts';
import { taskGroupsOf } from './task-groups.ts';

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
    const outline = scan.peek(peekKey(file.path, file.stats), stampOf(file.stats), () =>
      taskGroupsOf(readText(file.path)).map(({ cwd, skills }) => ({ cwd, skills })),
    );
    return { file, groups: outline.map(({ cwd, skills }) => ({ directory: directoryFor(scan, cwd, wanted), skills })) };
  } catch (error) {
    scan.fail(file.path, error);
    return undefined;
  }
}

/** Adds the facts that are asked for, as one unit for each directory. */
export function addHandbook(scan: Scan, handbook: Handbook): void {
  const { file, groups } = handbook;
  for (const directory of new Set(groups.flatMap((group) => group.directory ?? []))) {
    const isTaken = (at: number): boolean => groups[at]?.directory === directory;
    const fields = {
      key: `${file.path} ${directory}`,
      stamp: stampOfGroups(handbook, isTaken),
      directory: directory === EVERYWHERE ? undefined : directory,
    };
    scan.add(markdownUnit(file, fields, ({ text }) => factsOf(handbook, text, isTaken)));
  }
}

/** Adds `memory_summary.md`, less the facts that it repeats from the task groups that are asked for. */
export function addSummary(scan: Scan, file: MarkdownFile, handbook: Handbook | undefined): void {
  const isTaken = (at: number): boolean => handbook?.groups[at]?.directory !== undefined;
  const stamp = stampOf(file.stats) + (handbook ? shortHash(stampOfGroups(handbook, isTaken)) : '');
  const unit = markdownUnit(file, { stamp }, async ({ text }) => {
    const { summaryFacts, withoutRepeats } = await import('./facts.ts');
    const known = handbook ? await factsOf(handbook, readText(handbook.file.path), isTaken) : [];
    return withoutRepeats(summaryFacts(text, Math.floor(file.stats.mtimeMs)), known);
  });
  scan.add(unit);
}

const stampOfGroups = ({ file, groups }: Handbook, isTaken: (at: number) => boolean): string =>
  `${stampOf(file.stats)}:${shortHash(groups.map((_, at) => Number(isTaken(at))).join(''))}`;

async function factsOf({ file, groups }: Handbook, text: string, isTaken: (at: number) => boolean): Promise<Entry[]> {
  const { groupFacts, withoutRepeats } = await import('./facts.ts');
  const time = Math.floor(file.stats.mtimeMs);
  const facts = taskGroupsOf(text).flatMap((group, at) => {
    const scope = groups[at]?.directory === EVERYWHERE ? 'global' : 'project';
    return isTaken(at) ? groupFacts(group, { scope, time }) : [];
  });
  return withoutRepeats(facts);
}
