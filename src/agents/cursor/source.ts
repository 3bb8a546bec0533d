import { basename, join, resolve } from 'node:path';
import { configHome, expandHome } from '../../project/environment.ts';
import { isPresent, namesIn } from '../../readers/files.ts';
import { asArray, asFields, asString, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { findDatabase } from '../../readers/sqlite/database.ts';
import { editorUserFolder } from '../../readers/vscode.ts';
import { findLog, findLogs, type Header, openFolders, placeSessions } from '../../sessions/folders.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { cursor } from './agent.ts';
import { addChats } from './find-chats.ts';
import { transcriptAdapter } from './transcript.ts';

/** The chats in the Cursor editor's database, and the transcripts of the editor and of its command line. */
export async function discover(scan: Scan): Promise<void> {
  const asking = runningSessions('cursor', scan.environment.variables);
  const stores = listRoots(scan).flatMap((root) =>
    isPresent(scan, root) ? new SessionStore(scan, root, 'transcript') : [],
  );
  const found = stores.map((store) => ({ store, transcripts: findTranscripts(store) }));
  const directories = new Map(
    found.flatMap(({ transcripts }) => transcripts).map(({ id, directory }) => [id, directory]),
  );
  // A chat can be in both stores. Only the database has times and the results of commands, so it comes first.
  const inDatabase = await addDatabase(scan, directories, asking);
  for (const { store, transcripts } of found) {
    for (const transcript of transcripts) {
      if (inDatabase.has(transcript.id)) store.omit('copy');
      else store.addLog(transcript, () => transcriptAdapter(transcript.id));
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
    const ids = await addChats(store, { database, user, directories });
    store.finish(asking);
    return ids;
  } catch (error) {
    scan.fail(database.path, error);
    return new Set();
  }
}

const TRANSCRIPTS = 'agent-transcripts';
const LONGEST_PATH = 1000;

// Cursor's versions differ in the marks and the case that they keep in a folder's name, so names are compared without.
const looseSlug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

/** The transcripts in every folder that may be this project's. */
export function findTranscripts(store: SessionStore): FoundSession[] {
  const { roots } = store.scan.project;
  const slugs = roots.map(looseSlug);
  const folders = openFolders(store, {
    mayBeOurs: (name) => slugs.some((slug) => `${looseSlug(name)}-`.startsWith(`${slug}-`)),
    findRoot: (name) => roots[slugs.indexOf(looseSlug(name))],
    findSessions: listTranscripts,
  });
  return folders.flatMap((folder) => {
    // `/a/b-c` and `/a/b/c` share a folder. Its name alone is believed only if no transcript in it shows otherwise.
    const isShared = folder.sessions.some(({ directory }) => directory && !store.wants(directory));
    return isShared ? folder.sessions : placeSessions(store, folder);
  });
}

function* listTranscripts(scan: Scan, project: string): Generator<FoundSession> {
  const folder = join(project, TRANSCRIPTS);
  const readHeader = (path: string): Header | undefined =>
    pickFromHead(path, (record) => findDirectory(record, basename(project)));
  for (const name of namesIn(scan, folder)) {
    if (name.endsWith('.txt')) scan.looked(join(folder, name), 'skipped', 'a transcript in the early text form');
    const id = name.replace(/\.jsonl$/, '');
    const log = findLog(scan, id === name ? join(folder, id, `${id}.jsonl`) : join(folder, name), id, readHeader);
    if (!log) continue;
    yield { ...log, created: Math.floor(log.stats.mtimeMs) };
    for (const child of id === name ? findLogs(scan, join(folder, id, 'subagents'), readHeader) : []) {
      yield { ...child, created: Math.floor(child.stats.mtimeMs), parent: id, isSubagent: true };
    }
  }
}

// A transcript names no working directory. That is the start of a tool's path for which the folder is named.
function findDirectory({ message }: Fields, slug: string): Header | undefined {
  for (const block of asArray(asFields(message).content)) {
    const { path, target_directory, working_directory } = asFields(asFields(block).input);
    const whole = `${asString(path ?? target_directory ?? working_directory)?.slice(0, LONGEST_PATH)}/`;
    const starts = [...whole.matchAll(/[/\\]/g)].map(({ index }) => whole.slice(0, index));
    const directory = starts.findLast((start) => start && looseSlug(start) === looseSlug(slug));
    if (directory) return { directory };
  }
  return undefined;
}
