import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { realPath } from '../../project/paths.ts';
import { isPresent } from '../../readers/files.ts';
import { asString, asTime } from '../../readers/jsonl/fields.ts';
import {
  directoriesOfLogs,
  findLogs,
  foldersToOpen,
  type PickHeader,
  withFolderDirectory,
} from '../../sessions/folders.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { pi } from './agent.ts';

/** The sessions of the pi coding agent. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const home = agentHome(pi.home, environment);
  const usual = join(home, 'sessions');
  for (const [at, path] of [usual, ...chosenFolders(scan, usual)].entries()) {
    if (!isPresent(scan, path)) continue;
    const store = new SessionStore(scan, path, 'session');
    for (const session of at === 0 ? await sessionsByProject(store) : findLogs(scan, path, pickHeader)) {
      store.addLog(session, async () => (await import('./log.ts')).logAdapter(session.id));
    }
    store.finish(runningSessions('pi', environment.variables));
  }
}

/** The name of a working directory's folder. Several directories can give one name. */
export const toFolderName = (directory: string): string =>
  `--${directory.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`;

const pickHeader: PickHeader = ({ type, id, cwd, timestamp }) =>
  type === 'session' ? { id: asString(id), directory: asString(cwd), created: asTime(timestamp) } : undefined;

// A folder that the person chose holds every project's files side by side. The running session's path gives away one
// that was chosen by a flag or a setting.
function chosenFolders({ environment, project }: Scan, usual: string): string[] {
  const { PI_CODING_AGENT_SESSION_DIR: named, PI_SESSION_FILE: running } = environment.variables;
  const folders = [
    named && resolve(project.root, expandHome(named, environment)),
    running && isAbsolute(running) && dirname(running),
  ].flatMap((folder) => (folder ? realPath(folder) : []));
  const isUsual = (folder: string): boolean => dirname(folder) === realPath(usual) && basename(folder).startsWith('--');
  return [...new Set(folders)].filter((folder) => !isUsual(folder));
}

async function sessionsByProject(store: SessionStore): Promise<FoundSession[]> {
  const { roots } = store.scan.project;
  const openings = roots.map((root) => toFolderName(root).slice(0, -1));
  const names = await foldersToOpen(store, {
    mayBeOurs: (name) => openings.some((opening) => name.startsWith(opening)),
    readDirectories: (folder) => directoriesOfLogs(folder, pickHeader),
  });
  return names.flatMap((name) => {
    const root = roots.find((path) => toFolderName(path) === name);
    return withFolderDirectory(store, findLogs(store.scan, store.path + sep + name, pickHeader), root);
  });
}
