import { join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { addMemories } from '../../readers/memory-folder.ts';
import { withFolderDirectory } from '../../sessions/folders.ts';
import { runningSessions } from '../../sessions/hosts.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan, Source } from '../../sources/source.ts';
import { findFolders } from './folders.ts';
import { findMemoryStores } from './memory-stores.ts';
import { addPromptHistory } from './prompt-history.ts';

/** Claude Code's transcripts, typed prompts and auto-memory. */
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
    const asking = runningSessions('claude-code', variables);
    store.finish(asking);
    const history = join(config, 'history.jsonl');
    try {
      addPromptHistory(
        scan,
        history,
        folders.flatMap(({ transcripts }) => transcripts),
        asking,
      );
    } catch (error) {
      scan.fail(history, error);
    }
    for (const memories of findMemoryStores(scan, config, folders)) addMemories(scan, 'claude-code', memories);
  },
};
