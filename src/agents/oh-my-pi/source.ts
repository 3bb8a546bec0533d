import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { quietStat, realPath } from '../../project/paths.ts';
import { isPresent, namesIn } from '../../readers/files.ts';
import { findLastWritten, type Log, namedBy, openFolders, placeSessions } from '../../sessions/folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { pi } from '../pi/agent.ts';
import { chosenFolders, findPiLogs, toFolderName as toPiFolderName } from '../pi/source.ts';
import { ohMyPi } from './agent.ts';
import { logAdapter } from './log.ts';

/** The sessions of oh-my-pi, a fork of pi. */
export function discover(scan: Scan): void {
  const { environment } = scan;
  const own = findOwnFolders(scan);
  // It follows pi's variables too. In those folders, only a log that starts with a title is taken to be its own.
  const ofPi = join(agentHome(pi.home, environment), 'sessions');
  const chosen = chosenFolders(scan, ofPi);
  const folders = [...own, ...(environment.variables.PI_CODING_AGENT_DIR ? [ofPi] : []), ...chosen];
  for (const path of new Map(folders.map((folder) => [realPath(folder), folder])).values()) {
    if (!isPresent(scan, path)) continue;
    const isShared = chosen.includes(path) || path === ofPi;
    const findSessions = function* (within: Scan, folder: string): Generator<Log> {
      for (const log of findPiLogs(within, folder)) if (log.startsWithTitle || !isShared) yield log;
    };
    const store = new SessionStore(scan, path, 'session');
    const layout = { ...namedBy(scan, (directory) => toFolderName(directory, environment.home)), findSessions };
    const sessions = chosen.includes(path)
      ? [...findSessions(scan, path)]
      : openFolders(store, layout).flatMap((folder) => placeSessions(store, folder));
    const logs = sessions.flatMap((session) => (store.omissionOf(session) ? session : withSubagents(scan, session)));
    for (const log of logs) store.addLog(log, () => logAdapter(log));
    // It does not tell a command its session.
    store.finish(environment.variables.OMPCODE ? findLastWritten(logs.filter((log) => !store.omissionOf(log))) : []);
    const archive = join(dirname(path), 'archive', 'sessions');
    if (quietStat(archive)) scan.looked(archive, 'skipped', 'sessions that `omp gc` has compressed');
  }
}

/** The `sessions` folder of each profile. */
function findOwnFolders(scan: Scan): string[] {
  const withProfiles = (root: string, below: string): string[] => {
    if (!isPresent(scan, root)) return [];
    const profiles = namesIn(scan, join(root, 'profiles')).map((name) => join(root, 'profiles', name));
    return [root, ...profiles].map((folder) => join(folder, below, 'sessions'));
  };
  const { XDG_DATA_HOME: data } = scan.environment.variables;
  return [
    ...withProfiles(dirname(agentHome(ohMyPi.home, scan.environment)), 'agent'),
    ...(data && isAbsolute(data) ? withProfiles(join(data, 'omp'), '') : []),
  ];
}

function toFolderName(directory: string, home: string): string {
  const way = relative(home, directory);
  return way.startsWith('..') || isAbsolute(way) ? toPiFolderName(directory) : `-${way.replace(/[/\\:]/g, '-')}`;
}

// Their logs lie in a folder that is named after the session's.
function withSubagents(scan: Scan, session: Log): Log[] {
  const { id, path, directory } = session;
  const logs = [...findPiLogs(scan, join(dirname(path), basename(path, '.jsonl')))];
  return [session, ...logs.flatMap((log) => withSubagents(scan, { ...log, directory, parent: id, isSubagent: true }))];
}
