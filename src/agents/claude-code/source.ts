import { join } from 'node:path';
import { addMemories } from '../../readers/memory-folder.ts';
import { withFolderDirectory } from '../../sessions/folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { claudeCode } from './agent.ts';
import { findFolders } from './folders.ts';
import { findMemoryStores } from './memory-stores.ts';
import { addPromptHistory } from './prompt-history.ts';

/** Claude Code's transcripts, typed prompts and auto-memory. */
export async function discover(scan: Scan): Promise<void> {
  const { variables } = scan.environment;
  const config = agentHome(claudeCode.home, scan.environment);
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
}
