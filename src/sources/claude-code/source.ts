import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { addMemories } from '../../readers/memory-folder/memories.ts';
import type { Scan, Source } from '../../readers/source.ts';
import { runningSessions } from '../../sessions/hosts.ts';
import { withFolderDirectory } from '../../sessions/project-folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import { findFolders } from './folders.ts';
import { findMemoryStores } from './memory-stores.ts';

/** Claude Code's transcripts and auto-memory. */
export const claudeCode: Source = {
  name: 'claude-code',
  async discover(scan: Scan): Promise<void> {
    const { variables, home } = scan.environment;
    const config = resolve(expandHome(variables.CLAUDE_CONFIG_DIR || join(home, '.claude'), scan.environment));
    const store = new SessionStore(scan, join(config, 'projects'), 'transcript');
    const folders = await findFolders(store);
    for (const session of folders.flatMap(({ transcripts, root }) => withFolderDirectory(store, transcripts, root))) {
      store.addLog(session, async () => (await import('./transcript.ts')).transcriptAdapter(session.id));
    }
    store.finish(runningSessions('claude-code', variables));
    for (const memories of findMemoryStores(scan, config, folders)) addMemories(scan, 'claude-code', memories);
  },
};
