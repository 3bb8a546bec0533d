import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import { skipSettledExchanges } from '../../sessions/settled.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { callingSessions } from './asking.ts';
import type { Catalog, Session } from './catalog.ts';
import { databasePaths, type Host } from './host.ts';
import { keepsImport } from './imports.ts';
import { readAhead } from './read-ahead.ts';
import type { Stamped, Stamps } from './stamps.ts';

// Only this project's rows are visited, so other projects' history does not slow a call.
async function readCachedStamps(
  scan: Scan,
  database: Database,
  { tables }: Catalog,
  sessions: Session[],
): Promise<Stamps> {
  if (sessions.length === 0) return {};
  const key = `${database.path}#stamps#${scan.allProjects ? '' : scan.project.mainRoot}`;
  const stamp = `${database.stamp}#${shortHash(sessions.map(({ id }) => id).join())}`;
  const { stamps } = await scan.cachedAsync(key, stamp, async () =>
    (await import('./stamps.ts')).readStamps(database, tables, sessions, scan.keep<Stamped>(key)),
  );
  return stamps;
}

async function addSessions(store: SessionStore, host: Host, database: Database, catalog: Catalog): Promise<void> {
  const { scan, path } = store;
  const wanted = catalog.sessions.filter(
    ({ parent, directory }) => !store.omissionOf({ directory, isSubagent: !!parent }),
  );
  const stamps = await readCachedStamps(scan, database, catalog, wanted);
  // The index reads the newest session first.
  const conversationOf = readAhead(database, catalog.tables, wanted.toReversed(), stamps);
  const imports = new Map(catalog.imports.map((imported) => [imported.session, imported]));
  for (const session of catalog.sessions) {
    const { id, parent, created, updated, directory, projectId } = session;
    const imported = imports.get(id);
    const keepsImports = imported !== undefined && keepsImport(imported, scan.settings);
    const [head, messages] = stamps[id] ?? [id, updated];
    const stamp = `${head}${messages}${keepsImports ? '+imports' : ''}`;
    const found = {
      id,
      key: `${path}#${id}`,
      path,
      stamp,
      created,
      directory: directory || undefined,
      parent,
      projectId,
    };
    store.addWhole({ ...found, isSubagent: !!parent }, async function* (facts) {
      const conversation = await conversationOf(session);
      const { toBatch } = await import('./batch.ts');
      if (conversation) yield toBatch(conversation, facts, { source: host.source, path, keepsImports });
    });
  }
}

async function addDatabase(scan: Scan, host: Host, path: string): Promise<Catalog | undefined> {
  const database = findDatabase(scan, path, host.name);
  if (!database) return undefined;
  const catalog = await scan.cachedAsync(`${path}#catalog`, database.stamp, async () =>
    (await import('./catalog.ts')).readCatalog(database),
  );
  const store = new SessionStore({ ...scan, add: (unit) => scan.add(skipSettledExchanges(unit)) }, path, 'session');
  await addSessions(store, host, database, catalog);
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
