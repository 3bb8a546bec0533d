import { dirname, isAbsolute, join, relative } from 'node:path';
import { quietStat, realPath } from '../../project/paths.ts';
import { isPresent, namesIn } from '../../readers/files.ts';
import { findLastWritten, type Log, namedBy, openFolders, placeSessions } from '../../sessions/folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { pi } from '../pi/agent.ts';
import { chosenFolders, findPiLogs, LOG_ENDING, toFolderName as toPiFolderName } from '../pi/source.ts';
import { ohMyPi } from './agent.ts';
import { logAdapter } from './log.ts';

/** The sessions of oh-my-pi, a fork of pi. */
export function discover(scan: Scan): void {
  const { environment } = scan;
  // It follows pi's variables too.
  const ofPi = join(agentHome(pi.home, environment), 'sessions');
  const chosen = chosenFolders(scan, ofPi);
  const usual = [...findOwnFolders(scan), ...(environment.variables.PI_CODING_AGENT_DIR ? [ofPi] : [])];
  const archives = usual.map((path) => join(dirname(path), 'archive', 'sessions')).filter((path) => quietStat(path));
  for (const path of new Map([...usual, ...archives, ...chosen].map((each) => [realPath(each), each])).values()) {
    if (isPresent(scan, path)) addSessions(scan, path, { isFlat: chosen.includes(path), isPis: path === ofPi });
  }
}

/** A flat folder, which the person chose, holds every project's logs side by side. */
function addSessions(scan: Scan, path: string, { isFlat, isPis }: { isFlat: boolean; isPis: boolean }): void {
  const { home, variables } = scan.environment;
  // Where pi reads too, a log with no title before its header is left to it.
  function* findSessions(within: Scan, folder: string): Generator<Log> {
    for (const log of findPiLogs(within, folder)) if (log.startsWithTitle || !(isFlat || isPis)) yield log;
  }
  const store = new SessionStore(scan, path, 'session');
  const layout = { ...namedBy(scan, (directory) => toFolderName(directory, home)), findSessions };
  const sessions = isFlat
    ? [...findSessions(scan, path)]
    : openFolders(store, layout).flatMap((folder) => placeSessions(store, folder));
  const logs = sessions.flatMap((session) => (store.omissionOf(session) ? session : withSubagents(scan, session)));
  for (const log of logs) store.addLog(log, () => logAdapter(log));
  const live = logs.filter((log) => !store.omissionOf(log) && log.path.endsWith('.jsonl'));
  store.finish(variables.OMPCODE ? findLastWritten(live) : []);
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
  const logs = [...findPiLogs(scan, path.replace(LOG_ENDING, ''))];
  return [session, ...logs.flatMap((log) => withSubagents(scan, { ...log, directory, parent: id, isSubagent: true }))];
}
