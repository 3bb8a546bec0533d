import { basename, dirname, join } from 'node:path';
import { findRepository } from '../../project/repository.ts';
import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import { asText } from '../../readers/sqlite/sql.ts';
import { findWorkspaces, pathInUri, type Workspace } from '../../readers/vscode.ts';
import { DatabaseSessions } from '../../sessions/database.ts';
import type { SessionStore } from '../../sessions/store.ts';
import { type Catalog, type Chat, listedChatsQuery, readCatalog } from './catalog.ts';
import { chatQueries, readChat } from './chat.ts';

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
  const catalog = await scan.cachedAsync(path, database.stamp, () => readCatalog(database));
  const { chats } = catalog;
  const parents = new Map(chats.flatMap(({ id, subagents }) => subagents.map((child) => [child, id])));
  const workspaces = await findChatWorkspaces(store, editor, catalog);
  const sessions = chats.map((chat) => {
    const { id, created, folder } = chat;
    const open = workspaces.get(id)?.directories ?? [];
    const directory =
      folder || (open.find(store.wants) ?? open[0] ?? editor.directories.get(id) ?? directoryOfFile(chat));
    const parent = chat.parent || parents.get(id);
    return {
      id,
      key: `${path}#${id}`,
      path,
      stamp: `${id}:${chat.messages}`,
      created: created || undefined,
      directory,
      parent,
      isSubagent: Boolean(parent),
    };
  });
  const wanted = sessions.filter((session) => !store.omissionOf(session)).map(({ id }) => id);
  const rows = new DatabaseSessions(database, wanted, chatQueries);
  const stamps = await rows.stamps(scan, 'chats');
  for (const session of sessions) {
    store.addWhole({ ...session, stamp: stamps.get(session.id) ?? session.stamp }, async function* (facts) {
      yield readChat(await rows.of(session.id), facts, path);
    });
  }
  return new Set(chats.map(({ id }) => id));
}

// Before Cursor 3, each workspace listed its chats in a small database of its own.
async function findChatWorkspaces(
  store: SessionStore,
  { user }: Editor,
  catalog: Catalog,
): Promise<Map<string, Workspace | undefined>> {
  const unplaced = catalog.chats.filter(({ folder }) => !folder);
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
