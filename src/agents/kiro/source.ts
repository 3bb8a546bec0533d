import { join } from 'node:path';
import { dataHome, expandHome } from '../../project/environment.ts';
import { quietStat } from '../../project/paths.ts';
import { isPresent, namesIn } from '../../readers/files.ts';
import { asArray, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { editorUserFolder } from '../../readers/vscode.ts';
import { addDescribedLog } from '../../sessions/described.ts';
import { findLogs, type Header } from '../../sessions/folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { kiro } from './agent.ts';
import { cliAdapter, editorAdapter } from './log.ts';

/** The sessions of Kiro's CLI and editor. */
export function discover(scan: Scan): void {
  const { environment } = scan;
  // The editor may not follow the variable.
  const homes = new Set([agentHome(kiro.home, environment), expandHome('~/.kiro', environment)]);
  const present = [...homes].filter((home) => isPresent(scan, home));
  for (const home of present) {
    const store = new SessionStore(scan, join(home, 'sessions'), 'session');
    for (const name of namesIn(scan, store.path)) {
      if (name === 'cli') addCliSessions(store, join(store.path, name));
      else if (!name.startsWith('.')) addEditorSessions(store, join(store.path, name));
    }
    store.finish(runningSessions('kiro', environment.variables));
  }
  if (present.length > 0) noteEarlierStores(scan);
}

function addCliSessions(store: SessionStore, folder: string): void {
  for (const name of namesIn(store.scan, folder).filter((each) => each.endsWith('.jsonl'))) {
    const path = join(folder, name);
    const files = { id: name.slice(0, -'.jsonl'.length), path, description: path.slice(0, -1) };
    addDescribedLog(store, files, pickCliHeader, cliAdapter);
  }
}

// Ordinary sessions give `subagent` as their reason too, and the copy that a rewind makes has a parent too.
function pickCliHeader({ cwd, created_at, parent_session_id, session_created_reason: reason }: Fields): Header {
  const parent = reason === 'rewind' ? undefined : asString(parent_session_id);
  return { directory: asString(cwd), created: asTime(created_at), parent, isSubagent: parent !== undefined };
}

const pickEditorHeader = ({ workspacePaths, createdAt }: Fields): Header => ({
  directory: asString(asArray(workspacePaths)[0]),
  created: asTime(createdAt),
});

const readStart = (path: string): Header => ({ created: pickFromHead(path, ({ timestamp }) => asTime(timestamp)) });

/** Version 3 of the CLI keeps its sessions in this way too. */
function addEditorSessions(store: SessionStore, workspace: string): void {
  for (const id of namesIn(store.scan, workspace)) {
    const folder = join(workspace, id);
    const files = { id, path: join(folder, 'messages.jsonl'), description: join(folder, 'session.json') };
    const session = addDescribedLog(store, files, pickEditorHeader, editorAdapter);
    if (!session) continue;
    for (const log of findLogs(store.scan, join(folder, 'sub-executions'), readStart)) {
      store.addLog({ ...log, directory: session.directory, parent: id, isSubagent: true }, () => editorAdapter);
    }
  }
}

function noteEarlierStores(scan: Scan): void {
  const { environment } = scan;
  const folders: Record<string, string | undefined> = {
    darwin: expandHome('~/Library/Application Support', environment),
    win32: environment.variables.LOCALAPPDATA,
  };
  const data = folders[process.platform] ?? dataHome(environment);
  const note = (path: string, reason: string): void => quietStat(path) && scan.looked(path, 'skipped', reason);
  note(join(data, 'kiro-cli', 'data.sqlite3'), 'it holds the login, so any chats of CLI 1 in it are not read');
  note(
    join(editorUserFolder('Kiro', environment), 'globalStorage', 'kiro.kiroagent', 'workspace-sessions'),
    'chats of the editor before 1.0, whose format is not known here',
  );
}
