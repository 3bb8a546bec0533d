import { readdirSync, type Stats } from 'node:fs';
import { isAbsent } from '../../contract/errors.ts';
import { quietStat } from '../../project/quiet.ts';
import { plural } from '../../text/plural.ts';
import type { Scan } from '../source.ts';

/** The sorted names in a folder, which come faster than its entries. One that cannot be listed is reported. */
export function namesIn(scan: Scan, folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (!isAbsent(error)) scan.fail(folder, error);
    return [];
  }
}

/** A short key for a peek into a file or folder. Hashing its path would cost half as much as its stat. */
export const peekKey = (path: string, { ino }: Stats): string =>
  ino > 0 && Number.isSafeInteger(ino) ? `${ino}` : path;

/** What a history store held: sessions taken, and what was left out. */
export interface Census {
  taken: number;
  subagents: number;
  others: number;
  /** Whole folders of other projects, whose sessions were not counted. */
  otherFolders: number;
  unplaced: number;
}

export const emptyCensus = (): Census => ({ taken: 0, subagents: 0, others: 0, otherFolders: 0, unplaced: 0 });

/** Tells `doctor` what a history folder held. `noun` is the tool's word for one session's file. */
export function reportCensus(scan: Scan, folder: string, noun: string, census: Census): void {
  const left = [
    census.subagents > 0 && `${census.subagents} of subagents`,
    census.others > 0 && `${census.others} of other projects`,
    census.otherFolders > 0 && `${plural(census.otherFolders, 'folder')} of other projects`,
    census.unplaced > 0 && `${census.unplaced} with no working directory (--all-projects reads those)`,
  ].filter(Boolean);
  const taken = census.taken > 0 ? plural(census.taken, noun) : `no ${noun}s of this project`;
  const detail = left.length > 0 ? `${taken}; left out: ${left.join(', ')}` : taken;
  if (census.taken > 0) scan.looked(folder, 'found', detail);
  else scan.looked(folder, 'absent', quietStat(folder) ? detail : undefined);
}
