// Finding logs by their first records. Many agents keep one folder of logs for each working directory, named after its path.
import type { Stats } from 'node:fs';
import { join, sep } from 'node:path';
import { quietStat } from '../project/paths.ts';
import { namesIn, statFile } from '../readers/files.ts';
import { stampOf } from '../readers/stamps.ts';
import type { Scan } from '../sources/source.ts';
import { type FoundSession, LONGEST_WAIT_MS, type SessionStore } from './store.ts';

/** What the start of a log says of its session. It is cached as it is, so it holds no title or other stored text. */
export type Header = Partial<Omit<FoundSession, 'key' | 'path' | 'stamp' | 'title'>>;

export interface Log extends FoundSession {
  stats: Stats;
}

/** The log at `path`, if there is one. It has the id `name` unless its header gives another. */
export function findLog<Own extends Header>(
  scan: Scan,
  path: string,
  name: string,
  readHeader: (path: string) => Own | undefined,
): (Log & Partial<Own>) | undefined {
  const stats = statFile(scan, path);
  if (!stats) return undefined;
  const stamp = stampOf(stats);
  const header = scan.cached<Partial<Own>>(path, stamp, () => readHeader(path) ?? {});
  return { path, stamp, stats, ...header, id: header.id ?? name };
}

/** The JSONL logs that lie directly in a folder. */
export function* findLogs<Own extends Header>(
  scan: Scan,
  folder: string,
  readHeader: (path: string) => Own | undefined,
  ending = /\.jsonl$/,
): Generator<Log & Partial<Own>> {
  for (const name of namesIn(scan, folder)) {
    const log = ending.test(name) && findLog(scan, folder + sep + name, name.replace(ending, ''), readHeader);
    if (log) yield log;
  }
}

/** The session from which a call comes, if its agent names none: a command is logged just before it runs. */
export function findLastWritten(logs: Log[]): string[] {
  const [last] = logs.toSorted((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  return last && Date.now() - last.stats.mtimeMs < LONGEST_WAIT_MS ? [last.id] : [];
}

/** Of the files that differ only in ending with `.json` or `.jsonl`, the latter is the live one. */
export function liveJsonFiles(names: string[]): string[] {
  const all = new Set(names);
  return names.filter((name) => name.endsWith('.jsonl') || (name.endsWith('.json') && !all.has(`${name}l`)));
}

/** How one agent names its folders, and what is in them. */
interface FolderLayout<Found> {
  /** Whether a folder may be named for one of the project's roots, or for something under one. */
  mayBeOurs(name: string): boolean;
  /** The project's root for which a folder is named. Other directories may give the same name. */
  findRoot(name: string): string | undefined;
  /** Of another project's folder only the first few are asked for, so they are best found one by one. */
  findSessions(scan: Scan, folder: string): Iterable<Found>;
}

export interface LogFolder<Found> {
  name: string;
  path: string;
  root: string | undefined;
  sessions: Found[];
}

/** The names of a layout in which a function of the working directory gives the name of its folder. */
export const namedBy = (
  { project: { roots } }: Scan,
  toFolderName: (directory: string) => string,
): Omit<FolderLayout<never>, 'findSessions'> => ({
  // Some agents close a name with two dashes. In a subfolder's name, only the first is there.
  mayBeOurs: (name) => roots.some((root) => name.startsWith(toFolderName(root).replace(/--$/, '-'))),
  findRoot: (name) => roots.find((root) => toFolderName(root) === name),
});

/** The folders in a store that may hold sessions which are asked for. The others are only counted. */
export function openFolders<Found extends FoundSession>(
  store: SessionStore,
  layout: FolderLayout<Found>,
): LogFolder<Found>[] {
  const { scan } = store;
  return namesIn(scan, store.path).flatMap((name) => {
    if (name.startsWith('.')) return [];
    const path = join(store.path, name);
    if (scan.allProjects || layout.mayBeOurs(name) || isOursBySample(store, layout, path)) {
      return { name, path, root: layout.findRoot(name), sessions: [...layout.findSessions(scan, path)] };
    }
    store.omit('otherFolder');
    return [];
  });
}

const SAMPLE_SIZE = 5;

// A folder with a foreign name is ours if it was named for a symlink or a former folder. Its first log to name a
// directory tells. One whose first logs name none is opened.
function isOursBySample(store: SessionStore, layout: FolderLayout<FoundSession>, folder: string): boolean {
  const stats = quietStat(folder);
  if (!stats) return false;
  // What is wrong in another project's folder is not this project's to report.
  const silent: Scan = { ...store.scan, looked() {}, warn() {}, fail() {} };
  let tried = 0;
  for (const { directory } of layout.findSessions(silent, folder)) {
    if (directory) return !store.omissionOf({ directory, stamp: stampOf(stats) });
    if (++tried === SAMPLE_SIZE) break;
  }
  return tried > 0;
}

/** The sessions of a folder, where those that name no directory have the folder's, so that a damaged log is reported. */
export function placeSessions<Found extends FoundSession>(
  store: SessionStore,
  { root, sessions }: LogFolder<Found>,
): Found[] {
  const shared = root ?? sessions.find(({ directory }) => directory && store.wants(directory))?.directory;
  return sessions.map((session) => (session.directory ? session : { ...session, directory: shared }));
}
