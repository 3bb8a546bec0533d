import { join, sep } from 'node:path';
import { isPresent, namesIn, statFile } from '../../readers/files.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { stampOf } from '../../readers/stamps.ts';
import { findWorkspaces, vscodeUserFolders } from '../../readers/vscode.ts';
import { liveJsonFiles } from '../../sessions/folders.ts';
import { readReplayed } from '../../sessions/log.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { copilot } from './agent.ts';
import { addCliSessions } from './cli-sessions.ts';
import { VscodeChatReplay } from './vscode-chat.ts';

/** GitHub Copilot: the sessions of its CLI, and the chats and memory files of its extension for VS Code. */
export async function discover(scan: Scan): Promise<void> {
  const { environment } = scan;
  const home = agentHome(copilot.home, environment);
  const sessions = join(home, 'session-state');
  if (isPresent(scan, sessions)) await addCliSessions(scan, sessions);
  for (const folder of vscodeUserFolders(environment)) if (isPresent(scan, folder)) await addVscodeChats(scan, folder);
}

const MEMORIES = join('memory-tool', 'memories');

/** Offers the chats and the memory files under one of VS Code's `User` folders. */
async function addVscodeChats(scan: Scan, userFolder: string): Promise<void> {
  const store = new SessionStore(scan, join(userFolder, 'workspaceStorage'), 'VS Code chat');
  for (const { path, directories } of await findWorkspaces(scan, userFolder)) {
    const directory = directories.find((each) => !store.omissionOf({ directory: each })) ?? directories[0];
    if (store.omissionOf({ directory })) {
      store.omit('otherFolder');
      continue;
    }
    addChats(store, join(path, 'chatSessions'), directory);
    addMemories(scan, 'copilot', {
      path: join(path, 'GitHub.copilot-chat', MEMORIES, 'repo'),
      directory: directory ?? path,
    });
  }
  const global = join(userFolder, 'globalStorage');
  addChats(store, join(global, 'emptyWindowChatSessions'), undefined);
  store.finish();
  addMemories(scan, 'copilot', { path: join(global, 'github.copilot-chat', MEMORIES) });
}

// Saving a folder as a workspace copies its chats. Their turns share ids, so the index gives them once.
function addChats(store: SessionStore, folder: string, directory: string | undefined): void {
  for (const name of liveJsonFiles(namesIn(store.scan, folder))) {
    const path = folder + sep + name;
    const omission = store.omissionOf({ directory });
    if (omission) store.omit(omission);
    const stats = !omission && statFile(store.scan, path);
    if (!stats) continue;
    const chat = { id: name.replace(/\.jsonl?$/, ''), path, stamp: stampOf(stats), directory };
    store.addWhole(chat, (facts) => readReplayed(path, facts, () => new VscodeChatReplay()));
  }
}
