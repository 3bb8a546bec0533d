import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { quietStat, realPath } from '../../project/paths.ts';
import { isPresent, namesIn } from '../../readers/files.ts';
import { asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { findLogs, type Header, namedBy, openFolders, placeSessions } from '../../sessions/folders.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { addGlobalMemory } from '../gemini-cli/global-memory.ts';
import { runningSessions } from '../sessions.ts';
import { qwenCode } from './agent.ts';
import { chatAdapter } from './chat.ts';

/** Qwen Code's chats and memory. */
export function discover(scan: Scan): void {
  const { variables } = scan.environment;
  const locate = (path: string): string => resolve(scan.project.root, expandHome(path, scan.environment));
  const config = agentHome(qwenCode.home, scan.environment, scan.project.root);
  const data = locate(variables.QWEN_RUNTIME_DIR || runningDataFolder(scan) || config);
  const memory = locate(variables.QWEN_CODE_MEMORY_BASE_DIR || data);
  addRepositoryMemory(scan, config);
  const present = [...new Set([config, data, memory])].filter((folder) => isPresent(scan, folder));
  if (present.includes(config)) addGlobalMemory(scan, 'qwen-code', join(config, 'QWEN.md'));
  if (present.includes(memory)) addMemories(scan, 'qwen-code', { path: join(memory, 'memories') });
  const chats = present.includes(data) ? addChats(scan, join(data, 'projects')) : new Map();
  if (present.includes(memory)) addProjectMemory(scan, join(memory, 'projects'), chats);
}

/** The name of a working directory's folder. Several directories can give one name. */
export const toFolderName = (directory: string): string =>
  (process.platform === 'win32' ? directory.toLowerCase() : directory).replace(/[^A-Za-z0-9]/g, '-');

// A branch copies lines with their times, and must count as younger than the chat that it came from.
const pickHeader = ({ cwd, timestamp, forkedFrom }: Fields): Header | undefined =>
  asString(cwd)
    ? { directory: asString(cwd), created: (asTime(timestamp) ?? 0) + (forkedFrom ? 1 : 0) || undefined }
    : undefined;

// A setting can move the data. The settings may hold API keys and are not opened, but Qwen Code tells its commands.
function runningDataFolder({ environment }: Scan): string | undefined {
  const folder = environment.variables.QWEN_CODE_PROJECT_DIR;
  return folder && isAbsolute(folder) && basename(dirname(folder)) === 'projects'
    ? resolve(folder, '../..')
    : undefined;
}

/** Offers the chats that are asked for. Gives all those in the folders that were opened, by the folder's name. */
function addChats(scan: Scan, path: string): Map<string, FoundSession[]> {
  const store = new SessionStore(scan, path, 'chat');
  const folders = openFolders(store, { ...namedBy(scan, toFolderName), findSessions });
  for (const chat of folders.flatMap((folder) => placeSessions(store, folder)))
    store.addLog(chat, () => chatAdapter(chat.id));
  store.finish(runningSessions('qwen-code', scan.environment.variables));
  return new Map(folders.map(({ name, sessions }) => [name, sessions]));
}

function* findSessions(scan: Scan, folder: string): Generator<FoundSession> {
  const readHeader = (path: string): Header | undefined => pickFromHead(path, pickHeader);
  for (const inner of ['chats', 'chats/archive']) yield* findLogs(scan, join(folder, inner), readHeader);
  for (const parent of namesIn(scan, join(folder, 'subagents'))) {
    for (const log of findLogs(scan, join(folder, 'subagents', parent), readHeader))
      yield { ...log, isSubagent: true, parent };
  }
}

// Only the chats beside a memory folder show that another project has the same folder name.
function addProjectMemory(scan: Scan, projects: string, chats: Map<string, FoundSession[]>): void {
  const rootByName = new Map(scan.project.roots.map((root) => [toFolderName(root), root]));
  for (const name of new Set([...rootByName.keys(), ...chats.keys()])) {
    const path = join(projects, name, 'memory');
    const named = (chats.get(name) ?? []).flatMap(({ directory }) =>
      directory && toFolderName(directory) === name ? directory : [],
    );
    const rival = named.find((directory) => !scan.wants(directory));
    const directory = rootByName.get(name) ?? named[0] ?? (scan.allProjects ? name : undefined);
    if (rival && directory !== rival) scan.looked(path, 'skipped', `${rival} has a folder of the same name`);
    else if (directory && !rival) addMemories(scan, 'qwen-code', { path, directory });
  }
}

function addRepositoryMemory(scan: Scan, config: string): void {
  const { root } = scan.project;
  const folder = join(root, '.qwen');
  if (!quietStat(folder) || folder === realPath(config)) return;
  for (const name of ['team-memory', 'memory']) {
    addMemories(scan, 'qwen-code', { path: join(folder, name), directory: root, confinedTo: root });
  }
}
