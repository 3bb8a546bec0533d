import { join, resolve } from 'node:path';
import { configHome, expandHome } from '../../project/environment.ts';
import { isPresent } from '../../readers/files.ts';
import { findDatabase } from '../../readers/sqlite/database.ts';
import { editorUserFolder } from '../../readers/vscode.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { cursor } from './agent.ts';

/** The chats in the Cursor editor's database, and the transcripts of the editor and of its command line. */
export async function discover(scan: Scan): Promise<void> {
  const asking = runningSessions('cursor', scan.environment.variables);
  const found = [];
  for (const root of listRoots(scan).filter((folder) => isPresent(scan, folder))) {
    const store = new SessionStore(scan, root, 'transcript');
    found.push({ store, transcripts: await (await import('./find-transcripts.ts')).findTranscripts(store) });
  }
  const directories = new Map(
    found.flatMap(({ transcripts }) => transcripts).map(({ id, directory }) => [id, directory]),
  );
  // A chat can be in both stores. Only the database has times and the results of commands, so it comes first.
  const inDatabase = await addDatabase(scan, directories, asking);
  for (const { store, transcripts } of found) {
    for (const transcript of transcripts) {
      if (inDatabase.has(transcript.id)) store.omit('copy');
      else store.addLog(transcript, async () => (await import('./transcript.ts')).transcriptAdapter(transcript.id));
    }
    store.finish(asking);
  }
}

function listRoots({ environment }: Scan): string[] {
  const { CURSOR_CONFIG_DIR, XDG_CONFIG_HOME } = environment.variables;
  const roots = [
    agentHome(cursor.home, environment),
    CURSOR_CONFIG_DIR && expandHome(CURSOR_CONFIG_DIR, environment),
    XDG_CONFIG_HOME && join(configHome(environment), 'cursor'),
  ];
  return [...new Set(roots.flatMap((root) => (root ? resolve(root, 'projects') : [])))];
}

async function addDatabase(
  scan: Scan,
  directories: Map<string, string | undefined>,
  asking: string[],
): Promise<Set<string>> {
  const user = editorUserFolder('Cursor', scan.environment);
  const database = findDatabase(scan, join(user, 'globalStorage', 'state.vscdb'), 'Cursor');
  if (!database) return new Set();
  try {
    const store = new SessionStore(scan, database.path, 'chat');
    const ids = await (await import('./find-chats.ts')).addChats(store, { database, user, directories });
    store.finish(asking);
    return ids;
  } catch (error) {
    scan.fail(database.path, error);
    return new Set();
  }
}
