import { join } from 'node:path';
import { isPresent, namesIn } from '../../readers/files.ts';
import { asString, asTime } from '../../readers/jsonl/fields.ts';
import { type Database, findDatabase, optionalColumn, readSchema } from '../../readers/sqlite/database.ts';
import { asText, literals } from '../../readers/sqlite/sql.ts';
import { DatabaseSessions } from '../../sessions/database.ts';
import type { Header } from '../../sessions/folders.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { shortHash } from '../../text/hash.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { goose } from './agent.ts';
import { readMessages } from './messages.ts';

interface Catalog {
  sessions: (Header & { id: string })[];
  /** The columns that not every version has, or `NULL` in their place. */
  name: string;
  messageId: string;
  metadata: string;
}

/** Goose's sessions. Their extensions' settings and recipes can hold keys, and are never selected. */
export async function discover(scan: Scan): Promise<void> {
  const folder = join(agentHome(goose.home, scan.environment), 'sessions');
  if (!isPresent(scan, folder)) return;
  const database = findDatabase(scan, join(folder, 'sessions.db'), goose.title);
  if (database) await addSessions(scan, database).catch((error: unknown) => scan.fail(database.path, error));
  else if (namesIn(scan, folder).some((name) => name.endsWith('.jsonl'))) {
    scan.looked(folder, 'skipped', 'sessions from before 1.10, read once a later Goose has imported them');
  }
}

async function addSessions(scan: Scan, database: Database): Promise<void> {
  const { path } = database;
  const store = new SessionStore(scan, path, 'session');
  const catalog = await scan.cachedAsync(path, database.stamp, () => readCatalog(database));
  const wanted = catalog.sessions
    .filter((each) => !store.omissionOf({ ...each, isSubagent: false }))
    .map(({ id }) => id);
  const parents = new Map(await findParents(scan, database, wanted));
  const rows = new DatabaseSessions(database, wanted, (ids) => [
    `SELECT json_array(id, ${catalog.name}, description) FROM sessions WHERE id IN ${literals(ids)}`,
    `SELECT json_array(session_id, ${catalog.messageId}, role, created_timestamp, content_json, ${catalog.metadata})
     FROM messages WHERE session_id IN ${literals(ids)} ORDER BY created_timestamp, id`,
  ]);
  // Inside Goose, the database changes before every call, and hashing a long history each time would take seconds.
  const running = runningSessions('goose', scan.environment.variables);
  const summary = `SELECT json_array(s.id, s.updated_at, count(m.id), max(m.id))
    FROM sessions s LEFT JOIN messages m ON m.session_id = s.id WHERE s.id IN ${literals(wanted)} GROUP BY s.id`;
  const stamps = await rows.stamps(scan, 'sessions', running.length > 0 ? summary : undefined);
  for (const session of catalog.sessions) {
    const { id, isSubagent } = session;
    const parent = isSubagent ? (session.parent ?? parents.get(id)) : undefined;
    store.addWhole(
      { ...session, parent, key: `${path}#${id}`, path, stamp: stamps.get(id) ?? id },
      async function* (facts) {
        const [[[, name, description] = []] = [], messages = []] = await rows.of(id);
        yield readMessages(path, facts, asString(name) ?? description, messages);
      },
    );
  }
  store.finish(running);
}

async function readCatalog(database: Database): Promise<Catalog> {
  const { tables, blank } = await readSchema(database, ['sessions', 'messages']);
  const column = (name: string, table = 'sessions'): string => optionalColumn(tables, table, name);
  const statement = `SELECT json_array(id, working_dir, strftime('%s', created_at), ${column('session_type')},
    ${column('parent_session_id')}) FROM sessions ORDER BY created_at, id`;
  const sessions = (blank ? [] : await database.query(statement))
    .flat()
    .map(([id, directory, created, type, parent]) => ({
      id: asText(id),
      directory: asString(directory),
      created: asTime(created),
      // Goose runs hidden sessions for itself, and for a person who asked that none be kept.
      isSubagent: type === 'sub_agent' || type === 'hidden',
      parent: asString(parent),
    }));
  const [messageId, metadata] = [column('message_id', 'messages'), column('metadata_json', 'messages')];
  return { sessions, name: column('name'), messageId, metadata };
}

// Before sessions had a column for their parent, only the result of the parent's call named a subagent.
async function findParents(scan: Scan, database: Database, sessions: string[]): Promise<[string, string][]> {
  if (sessions.length === 0) return [];
  const child = "json_extract(content_json, '$[0].toolResult.value._meta.subagent_session_id')";
  const statement = `SELECT json_array(${child}, session_id) FROM messages WHERE session_id IN ${literals(sessions)}
    AND instr(content_json, '"subagent_session_id"') AND json_valid(content_json) ORDER BY id DESC`;
  return scan.cachedAsync(`${database.path}#parents`, database.stamp + shortHash(statement), async () =>
    (await database.query(statement)).flat().map(([id, parent]): [string, string] => [asText(id), asText(parent)]),
  );
}
