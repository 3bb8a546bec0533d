// The record of where each project has been. Logs that show a move expire, and many moves leave no sign in any log.
import { isAbsolute } from 'node:path';
import { saveIfPossible } from '../index/cache/folders.ts';
import { type Environment, statePath } from '../project/environment.ts';
import { type Fingerprint, isSameCopy, parseFingerprint } from '../project/fingerprint.ts';
import { quietJsonFile } from '../readers/files.ts';
import { asArray, asFields, asString } from '../readers/jsonl/fields.ts';
import { asNumber } from '../readers/sqlite/sql.ts';
import type { Move } from './moves.ts';

/** A folder in which a project was worked on. */
export interface Stay extends Pick<Move, 'isWhole' | 'exceptions'> {
  path: string;
  /** When it was last known to be the project's. */
  seen: number;
  /** Until this time it was another project's. */
  since?: number | undefined;
}

/** One copy of a project. */
export interface RecordedProject extends Fingerprint {
  isRepository: boolean;
  /** The first commit that it had checked out. */
  commit: string | undefined;
  stays: Stay[];
}

const VERSION = 1;
/** Every call reads the record, so the projects that were used longest ago make room. */
const MOST_PROJECTS = 500;

export const recordPath = (environment: Environment): string => statePath(environment, 'places.json');

/** The recorded projects, the last used first. Nothing if the record is of a later version, which is left alone. */
export function readPlaces(environment: Environment): RecordedProject[] | undefined {
  const { version, projects } = asFields(quietJsonFile(recordPath(environment)));
  return asNumber(version) > VERSION ? undefined : asArray(projects).map(parseProject);
}

/** Saves a project in place of what was recorded of it. Where nothing can be written, the logs remain as evidence. */
export function saveInRecord(environment: Environment, project: RecordedProject): void {
  const others = readPlaces(environment)?.filter((each) => !isSameCopy(each, project));
  if (!others) return;
  const projects = [project, ...others].slice(0, MOST_PROJECTS);
  saveIfPossible(recordPath(environment), { version: VERSION, projects });
}

/** When a project came to its folder, if another project had that before. */
export const findArrival = (record: RecordedProject[], own: Fingerprint): number | undefined =>
  record.find((each) => isSameCopy(each, own))?.stays.find(({ path }) => path === own.path)?.since;

function parseProject(stored: unknown): RecordedProject {
  const { isRepository, commit, stays } = asFields(stored);
  return {
    ...parseFingerprint(stored),
    isRepository: isRepository === true,
    commit: asString(commit),
    stays: asArray(stays)
      .map(parseStay)
      .filter(({ path }) => isAbsolute(path) || /^[A-Za-z]:/.test(path)),
  };
}

function parseStay(stored: unknown): Stay {
  const { path, seen, since, isWhole, exceptions } = asFields(stored);
  return {
    path: asString(path) ?? '',
    seen: asNumber(seen),
    since: asNumber(since) || undefined,
    isWhole: isWhole === true,
    exceptions: asArray(exceptions).map(String),
  };
}
