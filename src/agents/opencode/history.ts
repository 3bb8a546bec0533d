import { isAbsolute, join } from 'node:path';
import type { SourceName } from '../../contract/memory.ts';
import { listFolder } from '../../readers/files.ts';
import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import { DatabaseSessions } from '../../sessions/database.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { runningAgents } from '../sessions.ts';
import { callingSessions } from './asking.ts';
import { type Catalog, GENERATIONS, type Generation, readCatalog } from './catalog.ts';
import { keepsImport, toBatch } from './conversation.ts';
import { conversationQueries, summaryQuery, toConversation } from './fetch.ts';

async function addSessions(
  store: SessionStore,
  owner: Owner,
  database: Database,
  catalog: Catalog,
  generation: Generation,
): Promise<void> {
  const { scan, path } = store;
  const sessions = catalog.sessions.filter((session) => session.generation === generation);
  const wanted = sessions.filter((session) => !store.omissionOf(session)).map(({ id }) => id);
  const rows = new DatabaseSessions(database, wanted, (ids) => conversationQueries(catalog.tables, generation, ids));
  // Inside the agent, the database changes before every call, and hashing a long history each time would take seconds.
  const isInside = runningAgents(scan.environment.variables).includes(owner.source);
  const summary = isInside ? summaryQuery(catalog.tables, generation, wanted) : undefined;
  const stamps = await rows.stamps(scan, `generation ${generation}`, summary);
  const imports = new Map(catalog.imports.map((imported) => [imported.session, imported]));
  for (const session of sessions) {
    const { id, updated } = session;
    const imported = imports.get(id);
    const keepsImports = imported !== undefined && keepsImport(imported, scan.settings);
    const stamp = `${stamps.get(id) ?? id + updated}${keepsImports ? '+imports' : ''}`;
    store.addWhole({ ...session, key: `${path}#${id}`, path, stamp }, async function* (facts) {
      const conversation = toConversation(generation, await rows.of(id));
      if (conversation) yield toBatch(conversation, facts, { source: owner.source, path, keepsImports });
    });
  }
}

async function addDatabase(scan: Scan, owner: Owner, path: string): Promise<Catalog | undefined> {
  const database = findDatabase(scan, path, owner.name);
  if (!database) return undefined;
  const catalog = await scan.cachedAsync(`${path}#catalog`, database.stamp, () => readCatalog(database));
  const store = new SessionStore(scan, path, 'session');
  for (const generation of GENERATIONS) await addSessions(store, owner, database, catalog, generation);
  store.finish(callingSessions(catalog, owner, scan.environment.variables));
  return catalog;
}

/** Adds a unit for each wanted session in the agent's databases, and gives the catalogs of those that can be read. */
export async function addHistory(scan: Scan, owner: Owner): Promise<Catalog[]> {
  const catalogs: Catalog[] = [];
  for (const path of databasePaths(scan, owner)) {
    try {
      const catalog = await addDatabase(scan, owner, path);
      if (catalog) catalogs.push(catalog);
    } catch (error) {
      scan.fail(path, error);
    }
  }
  return catalogs;
}

/** opencode or one of its forks, which all keep history in the same tables. */
export interface Owner {
  source: SourceName;
  /** Its name in messages. */
  name: string;
  dataFolder: string;
  /** The variable that names another database. */
  databaseVariable: string;
  /** The database is `<first stem>.db`; a channel other than the release has `<any stem>-<channel>.db`. */
  stems: [string, ...string[]];
}

function namedDatabase(scan: Scan, { dataFolder, databaseVariable }: Owner, name: string): string[] {
  if (name !== ':memory:') return [isAbsolute(name) ? name : join(dataFolder, name)];
  scan.looked(dataFolder, 'skipped', `${databaseVariable} is :memory:, so no history is kept`);
  return [];
}

/** Where the agent's databases may be: the one that its variable names, or those of all channels. */
function databasePaths(scan: Scan, owner: Owner): string[] {
  const named = scan.environment.variables[owner.databaseVariable];
  if (named) return namedDatabase(scan, owner, named);
  const channels = listFolder(scan, owner.dataFolder)
    .map(({ name }) => name)
    .filter((name) => name.endsWith('.db') && owner.stems.some((stem) => name.startsWith(`${stem}-`)));
  return [`${owner.stems[0]}.db`, ...channels].map((name) => join(owner.dataFolder, name));
}
