import { join, resolve } from 'node:path';
import { isPresent } from '../../readers/files.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { runningSessions } from '../../sessions/hosts.ts';
import { readReplayed } from '../../sessions/log.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan, Source } from '../../sources/source.ts';
import { findChats, findRunningChat } from './chats.ts';
import { findProjectFolders } from './folders.ts';
import { addGlobalMemory } from './global-memory.ts';

/** Gemini CLI's chats and memory. */
export const geminiCli: Source = {
  name: 'gemini-cli',
  async discover(scan: Scan): Promise<void> {
    const home = resolve(scan.environment.variables.GEMINI_CLI_HOME || scan.environment.home);
    const root = join(home, '.gemini');
    if (!isPresent(scan, root)) return;
    addGlobalMemory(scan, 'gemini-cli', join(root, 'GEMINI.md'));
    await addProjects(scan, root);
    // Gemini CLI's sandbox on macOS cannot write to the usual folder.
    const sandboxed = join(home, '.cache', '.gemini');
    if (process.platform === 'darwin' && isPresent(scan, sandboxed)) await addProjects(scan, sandboxed);
  },
};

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
