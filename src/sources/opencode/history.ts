import { type Census, emptyCensus, reportCensus } from '../../readers/jsonl/places.ts';
import type { Scan, Unit } from '../../readers/source.ts';
import { type Database, findDatabase } from '../../readers/sqlite/database.ts';
import { shortHash } from '../../text/hash.ts';
import { askingSessions } from './asking.ts';
import type { Catalog, Session } from './catalog.ts';
import { databasePaths, type Host } from './host.ts';
import { keepsImport } from './imports.ts';
import { readAhead } from './read-ahead.ts';
import type { Stamps } from './stamps.ts';

// Only this project's rows are visited, so other projects' history does not slow a call.
async function stampsOf(scan: Scan, database: Database, { tables }: Catalog, sessions: Session[]): Promise<Stamps> {
  if (sessions.length === 0) return {};
  const key = `${database.path}#stamps#${scan.allProjects ? '' : scan.project.mainRoot}`;
  const stamp = `${database.stamp}#${shortHash(sessions.map(({ id }) => id).join())}`;
  return scan.peekAsync(key, stamp, async () => (await import('./stamps.ts')).readStamps(database, tables, sessions));
}

async function unitsOf(scan: Scan, host: Host, database: Database, catalog: Catalog): Promise<Unit[]> {
  const { path } = database;
  const sessions = catalog.sessions.filter(({ parent, directory }) => !parent && scan.wants(directory));
  const stamps = await stampsOf(scan, database, catalog, sessions);
  const conversationOf = readAhead(database, catalog.tables, sessions, stamps);
  const imports = new Map(catalog.imports.map((imported) => [imported.session, imported]));
  return sessions.map((session) => {
    const imported = imports.get(session.id);
    const keepsImports = imported !== undefined && keepsImport(imported, scan.settings);
    return {
      key: `${path}#${session.id}`,
      path,
      stamp: `${stamps[session.id]?.[0]}${keepsImports ? '+imports' : ''}`,
      directory: session.directory || undefined,
      created: session.created,
      async *read() {
        const conversation = await conversationOf(session);
        const { batchOf } = await import('./batch.ts');
        if (conversation) yield batchOf(conversation, { source: host.source, path, session: session.id, keepsImports });
      },
    };
  });
}

function censusOf({ sessions }: Catalog, taken: number): Census {
  const subagents = sessions.filter(({ parent }) => parent).length;
  return { ...emptyCensus(), taken, subagents, others: sessions.length - subagents - taken };
}

async function addDatabase(scan: Scan, host: Host, path: string): Promise<Catalog | undefined> {
  const database = findDatabase(scan, path, host.name);
  if (!database) return undefined;
  const catalog = await scan.peekAsync(`${path}#catalog`, database.stamp, async () =>
    (await import('./catalog.ts')).readCatalog(database),
  );
  const units = await unitsOf(scan, host, database, catalog);
  for (const unit of units) scan.add(unit);
  for (const session of askingSessions(catalog, host, scan.environment.variables)) scan.asking(session);
  reportCensus(scan, path, 'session', censusOf(catalog, units.length));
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
