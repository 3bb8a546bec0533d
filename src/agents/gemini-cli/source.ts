import { createHash } from 'node:crypto';
import { basename, join, sep } from 'node:path';
import { ifReadable, quietList, quietStat } from '../../project/paths.ts';
import { isPresent, namesIn, quietJsonFile, readCached } from '../../readers/files.ts';
import { asFields, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { readText } from '../../readers/markdown/unit.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { findLog, findLogs, type Header, type Log, liveJsonFiles } from '../../sessions/folders.ts';
import { readReplayed } from '../../sessions/log.ts';
import { LONGEST_WAIT_MS, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { geminiCli } from './agent.ts';
import { ChatReplay } from './chat.ts';
import { addGlobalMemory } from './global-memory.ts';

/** Gemini CLI's chats and memory. */
export function discover(scan: Scan): void {
  const root = agentHome(geminiCli.home, scan.environment);
  if (!isPresent(scan, root)) return;
  addGlobalMemory(scan, 'gemini-cli', join(root, 'GEMINI.md'));
  addProjects(scan, root);
  // Gemini CLI's sandbox on macOS cannot write to the usual folder.
  const sandboxed = join(root, '..', '.cache', '.gemini');
  if (process.platform === 'darwin' && isPresent(scan, sandboxed)) addProjects(scan, sandboxed);
}

function addProjects(scan: Scan, root: string): void {
  const { variables } = scan.environment;
  const store = new SessionStore(scan, join(root, 'tmp'), 'chat');
  const folders = findProjectFolders(store, root);
  const chats = findChats(scan, folders);
  for (const chat of [...chats, ...chats.flatMap((each) => findSubagents(scan, each))]) {
    store.addWhole(chat, (facts) => readReplayed(chat.path, facts, () => new ChatReplay()));
  }
  const named = runningSessions('gemini-cli', variables);
  store.finish(named.length === 0 && variables.GEMINI_CLI ? findRunningChat(chats) : named);
  // A subfolder holds drafts that the person has not yet accepted.
  for (const { path, directory } of folders) {
    if (store.omissionOf({ directory })) continue;
    addMemories(scan, 'gemini-cli', { path: join(path, 'memory'), directory: directory ?? path, isFlat: true });
  }
}

// Gemini CLI keeps a folder for each working directory, under a name that does not tell which.

interface ProjectFolder {
  path: string;
  directory: string | undefined;
}

/** Folders' names with their working directories. */
type Names = [name: string, directory: string][];

/** The folders under `tmp/` that are asked for. The others are counted. */
function findProjectFolders(store: SessionStore, root: string): ProjectFolder[] {
  const { scan } = store;
  // `bin` holds programs that Gemini CLI has downloaded.
  const names = namesIn(scan, store.path).filter((name) => !name.startsWith('.') && name !== 'bin');
  const registered = readCached(scan, join(root, 'projects.json'), readRegistry) ?? [];
  const directories = new Map([...registered, ...listHashedNames(scan, registered)]);
  return names.flatMap((name) => {
    const path = store.path + sep + name;
    const directory = directories.get(name) ?? readCached(scan, `${path}${sep}.project_root`, readMarker);
    if (!store.omissionOf({ id: name, directory })) return { path, directory };
    store.omit('otherFolder');
    return [];
  });
}

const readRegistry = (path: string): Names =>
  Object.entries(asFields(asFields(quietJsonFile(path)).projects)).map(([directory, name]) => [
    asString(name) ?? '',
    directory,
  ]);

const readMarker = (path: string): string | undefined => asString(ifReadable(() => readText(path).trim()));

// Older versions named a folder by the SHA-256 of its directory, so only a directory that is known can be matched.
function listHashedNames({ project, settings }: Scan, registered: Names): Names {
  const directories = [...project.roots, ...settings.excludeProjects, ...registered.map(([, directory]) => directory)];
  return directories.map((directory) => [createHash('sha256').update(directory).digest('hex'), directory]);
}

const pickHeader = ({ sessionId, startTime, kind }: Fields): Header => ({
  id: asString(sessionId),
  created: asTime(startTime),
  isSubagent: kind === 'subagent',
});

const readChatHeader = (path: string): Header | undefined =>
  path.endsWith('.jsonl') ? pickFromHead(path, pickHeader) : pickHeader(asFields(quietJsonFile(path)));

/** The chats in these folders. An upgrade copies a chat to a new folder and a new format, and one copy is taken. */
function findChats(scan: Scan, folders: ProjectFolder[]): Log[] {
  const chats = new Map<string, Log>();
  for (const { path: folder, directory } of folders) {
    for (const name of liveJsonFiles(namesIn(scan, join(folder, 'chats')))) {
      const stem = name.replace(/\.jsonl?$/, '');
      const chat = findLog(scan, join(folder, 'chats', name), stem, readChatHeader);
      if (!chat) continue;
      const key = `${chat.id} ${stem}`;
      const rival = chats.get(key);
      if (!rival || isLaterCopy(chat, rival)) chats.set(key, { ...chat, directory });
    }
  }
  return [...chats.values()];
}

// They lie in a folder that is named after the chat.
function findSubagents(scan: Scan, { id, path, directory }: Log): Log[] {
  const folder = join(path, '..', basename(id));
  const logs = quietStat(folder)?.isDirectory() ? [...findLogs(scan, folder, readChatHeader)] : [];
  return logs.filter(({ isSubagent }) => isSubagent).map((log) => ({ ...log, directory, parent: id }));
}

const isLog = ({ path }: Log): boolean => path.endsWith('.jsonl');
const isLaterCopy = (chat: Log, rival: Log): boolean =>
  isLog(chat) === isLog(rival) ? chat.stats.size >= rival.stats.size : isLog(chat);

/**
 * The chat from which a call comes. Gemini CLI does not tell its commands that, but it logs a command just before it
 * runs it: in the chat or, for a subagent, in the folder that is named after the chat.
 */
function findRunningChat(chats: Log[]): string[] {
  const recent = chats.filter(({ stats, isSubagent }) => !isSubagent && Date.now() - stats.mtimeMs < LONGEST_WAIT_MS);
  const written = recent.map(({ id, path, stats }) => {
    const folder = join(path, '..', id);
    const bySubagents = quietList(folder).map((name) => quietStat(folder + sep + name)?.mtimeMs ?? 0);
    return { id, time: Math.max(stats.mtimeMs, ...bySubagents) };
  });
  return written
    .sort((a, b) => b.time - a.time)
    .slice(0, 1)
    .map(({ id }) => id);
}
