import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import { DatabaseSessions } from '../../sessions/database.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { callingSessions } from './asking.ts';
import { type Catalog, GENERATIONS, type Generation, readCatalog } from './catalog.ts';
import { keepsImport, toBatch } from './conversation.ts';
import { conversationQueries, toConversation } from './fetch.ts';
import { databasePaths, type Host } from './host.ts';

async function addSessions(
  store: SessionStore,
  host: Host,
  database: Database,
  catalog: Catalog,
  generation: Generation,
): Promise<void> {
  const { scan, path } = store;
  const sessions = catalog.sessions.filter((session) => session.generation === generation);
  const wanted = sessions.filter((session) => !store.omissionOf(session)).map(({ id }) => id);
  const rows = new DatabaseSessions(database, wanted, (ids) => conversationQueries(catalog.tables, generation, ids));
  const stamps = await rows.stamps(scan, `generation ${generation}`);
  const imports = new Map(catalog.imports.map((imported) => [imported.session, imported]));
  for (const session of sessions) {
    const { id, updated } = session;
    const imported = imports.get(id);
    const keepsImports = imported !== undefined && keepsImport(imported, scan.settings);
    const stamp = `${stamps.get(id) ?? id + updated}${keepsImports ? '+imports' : ''}`;
    store.addWhole({ ...session, key: `${path}#${id}`, path, stamp }, async function* (facts) {
      const conversation = toConversation(generation, await rows.of(id));
      if (conversation) yield toBatch(conversation, facts, { source: host.source, path, keepsImports });
    });
  }
}

async function addDatabase(scan: Scan, host: Host, path: string): Promise<Catalog | undefined> {
  const database = findDatabase(scan, path, host.name);
  if (!database) return undefined;
  const catalog = await scan.cachedAsync(`${path}#catalog`, database.stamp, () => readCatalog(database));
  const store = new SessionStore(scan, path, 'session');
  for (const generation of GENERATIONS) await addSessions(store, host, database, catalog, generation);
  store.finish(callingSessions(catalog, host, scan.environment.variables));
  return catalog;
}

/** Adds a unit for each wanted session in the host's databases, and gives the catalogs of those that can be read. */
export async function addHistory(scan: Scan, host: Host): Promise<Catalog[]> {
  const catalogs: Catalog[] = [];
  for (const path of databasePaths(scan, host)) {
    try {
      const catalog = await addDatabase(scan, host, path);
      if (catalog) catalogs.push(catalog);
    } catch (error) {
      scan.fail(path, error);
    }
  }
  return catalogs;
}
