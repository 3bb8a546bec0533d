import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { realPath } from '../../project/paths.ts';
import { isPresent } from '../../readers/files.ts';
import { asString, asTime } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { findLogs, type Header, type Log, namedBy, openFolders, placeSessions } from '../../sessions/folders.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { pi } from './agent.ts';
import { logAdapter } from './log.ts';

/** The sessions of the pi coding agent. */
export function discover(scan: Scan): void {
  const { environment } = scan;
  const home = agentHome(pi.home, environment);
  const usual = join(home, 'sessions');
  for (const [at, path] of [usual, ...chosenFolders(scan, usual)].entries()) {
    if (!isPresent(scan, path)) continue;
    const store = new SessionStore(scan, path, 'session');
    for (const session of at === 0 ? sessionsByProject(store) : findSessions(scan, path)) {
      store.addLog(session, () => logAdapter(session.id));
    }
    store.finish(runningSessions('pi', environment.variables));
  }
}

/** The name of a working directory's folder. Several directories can give one name. */
export const toFolderName = (directory: string): string =>
  `--${directory.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`;

/** oh-my-pi, a fork that may share a folder with pi, puts a title before the header. */
type PiHeader = Header & { startsWithTitle: boolean };

function readHeader(path: string): PiHeader | undefined {
  let startsWithTitle = false;
  return pickFromHead(path, ({ type, id, cwd, timestamp }) => {
    startsWithTitle ||= type === 'title';
    if (type !== 'session') return undefined;
    return { id: asString(id), directory: asString(cwd), created: asTime(timestamp), startsWithTitle };
  });
}

/** oh-my-pi compresses the logs that it archives. */
export const LOG_ENDING = /\.jsonl(?:\.gz)?$/;

/** The logs of pi and of oh-my-pi in a folder. */
export const findPiLogs = (scan: Scan, folder: string): Iterable<Log & Partial<PiHeader>> =>
  findLogs(scan, folder, readHeader, LOG_ENDING);

function* findSessions(scan: Scan, folder: string): Generator<Log> {
  for (const log of findPiLogs(scan, folder)) if (!log.startsWithTitle) yield log;
}

// A folder that the person chose holds every project's files side by side. The running session's path gives away one
// that was chosen by a flag or a setting.
export function chosenFolders({ environment, project }: Scan, usual: string): string[] {
  const { PI_CODING_AGENT_SESSION_DIR: named, PI_SESSION_FILE: running } = environment.variables;
  const folders = [
    named && resolve(project.root, expandHome(named, environment)),
    running && isAbsolute(running) && dirname(running),
  ].flatMap((folder) => (folder ? realPath(folder) : []));
  const isUsual = (folder: string): boolean => dirname(folder) === realPath(usual) && basename(folder).startsWith('--');
  return [...new Set(folders)].filter((folder) => !isUsual(folder));
}

const sessionsByProject = (store: SessionStore): FoundSession[] =>
  openFolders(store, { ...namedBy(store.scan, toFolderName), findSessions }).flatMap((folder) =>
    placeSessions(store, folder),
  );
