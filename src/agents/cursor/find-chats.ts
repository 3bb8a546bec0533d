import { basename, dirname, join } from 'node:path';
import { findRepository } from '../../project/repository.ts';
import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import { asText } from '../../readers/sqlite/sql.ts';
import { findWorkspaces, pathInUri, type Workspace } from '../../readers/vscode.ts';
import type { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { type Catalog, type Chat, listedChatsQuery, readCatalog, readStamps } from './catalog.ts';

interface Editor {
  database: Database;
  /** The editor's `User` folder. */
  user: string;
  /** By chat, the working directory that its transcript shows. */
  directories: Map<string, string | undefined>;
}

/** Offers the chats in the editor's database, and gives the ids of all that have messages there. */
export async function addChats(store: SessionStore, editor: Editor): Promise<Set<string>> {
  const { scan, path } = store;
  const { database } = editor;
  const earlier = scan.keep<Catalog>(path);
  const catalog = await scan.cachedAsync(path, database.stamp, () => readCatalog(database, earlier));
  const chats = catalog.chats.filter(({ hasMessages }) => hasMessages);
  const parents = new Map(chats.flatMap(({ id, subagents }) => subagents.map((child) => [child, id])));
  const workspaces = await findChatWorkspaces(store, editor, catalog);
  const sessions = chats.map((chat) => {
    const { id, version, created, folder } = chat;
    const open = workspaces.get(id)?.directories ?? [];
    const directory =
      folder || (open.find(store.wants) ?? open[0] ?? editor.directories.get(id) ?? directoryOfFile(chat));
    const parent = chat.parent || parents.get(id);
    return {
      id,
      key: `${path}#${id}`,
      path,
      stamp: version,
      created: created || undefined,
      directory,
      parent,
      isSubagent: Boolean(parent),
    };
  });
  const stamps = await readCachedStamps(
    scan,
    database,
    sessions.filter((session) => !store.omissionOf(session)).map(({ id }) => id),
  );
  for (const session of sessions) {
    store.addWhole({ ...session, stamp: `${session.stamp}:${stamps.get(session.id)}` }, async function* (facts) {
      const { chatQueries, readChat } = await import('./chat.ts');
      yield readChat(await database.query(...chatQueries(session.id)), facts, path);
    });
  }
  return new Set(chats.map(({ id }) => id));
}

// Only this project's messages are visited, so other projects' chats do not slow a call.
async function readCachedStamps(scan: Scan, database: Database, ids: string[]): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const stamp = `${database.stamp}#${shortHash(ids.join())}`;
  return new Map(await scan.cachedAsync(`${database.path}#stamps`, stamp, () => readStamps(database, ids)));
}

// Before Cursor 3, each workspace listed its chats in a small database of its own.
async function findChatWorkspaces(
  store: SessionStore,
  { user }: Editor,
  catalog: Catalog,
): Promise<Map<string, Workspace | undefined>> {
  const unplaced = catalog.chats.filter(({ hasMessages, folder }) => hasMessages && !folder);
  const workspaces = unplaced.length > 0 ? await findWorkspaces(store.scan, user) : [];
  const byName = new Map(workspaces.map((workspace) => [basename(workspace.path), workspace]));
  const byChat = new Map(catalog.workspaces.map(([chat, name]) => [chat, byName.get(name)]));
  if (unplaced.every(({ id }) => byChat.get(id))) return byChat;
  for (const workspace of workspaces) {
    for (const chat of await readCachedListedChats(store, workspace))
      if (!byChat.get(chat)) byChat.set(chat, workspace);
  }
  return byChat;
}

async function readCachedListedChats({ scan, wants }: SessionStore, workspace: Workspace): Promise<string[]> {
  const path = join(workspace.path, 'state.vscdb');
  // `doctor` has no use for a line on each of hundreds of workspaces.
  const database = findDatabase({ ...scan, looked: () => {} }, path, 'Cursor');
  if (!database) return [];
  try {
    return await scan.cachedAsync(path, database.stamp, async () => {
      const [rows = []] = await database.query(listedChatsQuery('composer.composerData'));
      return rows.map(([chat]) => asText(chat));
    });
  } catch (error) {
    if (workspace.directories.some(wants)) scan.fail(path, error);
    return [];
  }
}

// A chat that no list has belongs where its files are.
function directoryOfFile({ file }: Chat): string | undefined {
  const path = pathInUri(file);
  return path && (findRepository(dirname(path))?.root ?? dirname(path));
}
