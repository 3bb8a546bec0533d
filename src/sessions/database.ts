// Sessions that are kept as rows of a database.

import type { Warning } from '../contract/memory.ts';
import type { Database } from '../readers/sqlite/database.ts';
import { groupRows, type SqlRow } from '../readers/sqlite/sql.ts';
import type { Scan } from '../sources/source.ts';
import { plural } from '../text/display.ts';
import { shortHash } from '../text/hash.ts';

/** Statements for all that is read of some sessions. The first value of each row is its session's id. */
type Statements = (sessions: string[]) => string[];

/** The sessions that one query fetches. A query may start a process, which costs more than a session's rows do. */
const GROUP_SIZE = 50;

/** Fetches the rows of sessions, a group at a time. Only the last group is held. */
export class DatabaseSessions {
  private readonly database: Database;
  private readonly sessions: string[];
  private readonly statements: Statements;
  private group: string[] = [];
  private fetched: Promise<Map<unknown, SqlRow[]>[]> | undefined;

  /** `sessions` are those that are asked for, oldest first. */
  constructor(database: Database, sessions: string[], statements: Statements) {
    this.database = database;
    this.sessions = sessions;
    this.statements = statements;
  }

  /** One session's rows of each statement. */
  async of(session: string): Promise<SqlRow[][]> {
    if (!this.fetched || !this.group.includes(session)) {
      const at = this.sessions.indexOf(session);
      const start = at - (at % GROUP_SIZE);
      this.group = at < 0 ? [session] : this.sessions.slice(start, start + GROUP_SIZE);
      const query = this.database.query(...this.statements(this.group));
      this.fetched = query.then((results) => results.map((rows) => groupRows(rows, 0)));
    }
    return (await this.fetched).map((rows) => rows.get(session) ?? []);
  }

  /**
   * By session, a hash of its rows. Nothing less shows every change: an update can keep a row's id, size and time.
   * `name` tells apart the sets of sessions in one database. With `summary`, a statement that gives one row for each
   * session, only the sessions whose row has changed are hashed again.
   */
  async stamps(scan: Scan, name: string, summary?: string): Promise<Map<string, string>> {
    const { database, sessions } = this;
    if (sessions.length === 0) return new Map();
    const key = `${database.path}#${name}#${scan.allProjects ? '' : scan.project.mainRoot}`;
    const stamp = `${database.stamp}#${shortHash(sessions.join(), summary ?? '')}`;
    const stamps = await scan.cachedAsync(key, stamp, async () => {
      const summaries = groupRows(summary ? (await database.query(summary)).flat() : [], 0);
      const hashes: [session: string, stamp: string][] = [];
      for (const session of sessions) {
        const hash = async (): Promise<string> => shortHash(JSON.stringify(await this.of(session)));
        const sign = summaries.get(session);
        hashes.push([
          session,
          await (sign ? scan.cachedAsync(`${key}#${session}`, shortHash(JSON.stringify(sign)), hash) : hash()),
        ]);
      }
      return hashes;
    });
    return new Map(stamps);
  }
}

/** The warning for a session's rows of broken JSON, if it has any. */
export function brokenRowWarnings(count: number, session: string, path: string): Warning[] {
  const message = `Skipped ${plural(count, 'row')} of broken JSON in session ${session} of ${path}.`;
  return count > 0 ? [{ code: 'rows_skipped', message, path, count }] : [];
}
