import { join } from 'node:path';
import { isPresent } from '../../readers/files.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { readReplayed } from '../../sessions/log.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { geminiCli } from './agent.ts';
import { findChats, findRunningChat } from './chats.ts';
import { findProjectFolders } from './folders.ts';
import { addGlobalMemory } from './global-memory.ts';

/** Gemini CLI's chats and memory. */
export async function discover(scan: Scan): Promise<void> {
  const root = agentHome(geminiCli.home, scan.environment);
  if (!isPresent(scan, root)) return;
  addGlobalMemory(scan, 'gemini-cli', join(root, 'GEMINI.md'));
  await addProjects(scan, root);
  // Gemini CLI's sandbox on macOS cannot write to the usual folder.
  const sandboxed = join(root, '..', '.cache', '.gemini');
  if (process.platform === 'darwin' && isPresent(scan, sandboxed)) await addProjects(scan, sandboxed);
}

async function addProjects(scan: Scan, root: string): Promise<void> {
  const { variables } = scan.environment;
  const store = new SessionStore(scan, join(root, 'tmp'), 'chat');
  const folders = await findProjectFolders(store, root);
  const chats = findChats(scan, folders);
  for (const chat of chats) {
    store.addWhole(chat, async function* read(facts) {
      const { ChatReplay } = await import('./chat.ts');
      yield* readReplayed(chat.path, facts, () => new ChatReplay());
    });
  }
  const named = runningSessions('gemini-cli', variables);
  store.finish(named.length === 0 && variables.GEMINI_CLI ? findRunningChat(chats) : named);
  // A subfolder holds drafts that the person has not yet accepted.
  for (const { path, directory = path } of folders) {
    addMemories(scan, 'gemini-cli', { path: join(path, 'memory'), directory, isFlat: true });
  }
}
