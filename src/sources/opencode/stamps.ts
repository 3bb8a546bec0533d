import type { Database } from '../../readers/sqlite/database.ts';
import { optionalColumn, sizeExpression, type Tables } from '../../readers/sqlite/schema.ts';
import { asList, asNumber, asText, literals } from '../../readers/sqlite/sql.ts';
import { shortHash } from '../../text/hash.ts';
import { type Generation, MESSAGE_TABLES, SESSION_TABLE, type Session } from './catalog.ts';

/** By session id: a value that changes with the session's rows, and their size in bytes. */
export type Stamps = Record<string, [stamp: string, bytes: number] | undefined>;

// The hosts set `time_updated` at every write. The size also catches an edit by hand, and the row ids a replacement.
function stampQuery(tables: Tables, generation: Generation, ids: string[], size: string): string {
  const table = SESSION_TABLE[generation];
  const sums = MESSAGE_TABLES[generation].map(
    (rows) => `json((SELECT json_array(sum(${size}), count(*), sum(rowid), sum(time_updated % 4294967296))
      FROM ${rows} WHERE session_id = ${table}.id))`,
  );
  const [title, revert] = ['title', 'revert'].map((name) => `CAST(${optionalColumn(tables, table, name)} AS TEXT)`);
  return `SELECT json_array(id, ${title}, ${revert}, ${sums.join()}) FROM ${table} WHERE id IN ${literals(ids)}`;
}

export async function readStamps(database: Database, tables: Tables, sessions: Session[]): Promise<Stamps> {
  const size = await sizeExpression(database, 'data');
  const statements = ([1, 2] as const).flatMap((generation) => {
    const ids = sessions.filter((session) => session.generation === generation).map(({ id }) => id);
    return ids.length > 0 ? stampQuery(tables, generation, ids, size) : [];
  });
  const stamps = (await database.query(...statements)).flat().map((row) => {
    const bytes = row.slice(3).reduce((total: number, sums) => total + asNumber(asList(sums)[0]), 0);
    return [asText(row[0]), [shortHash(JSON.stringify(row)), bytes]];
  });
  return Object.fromEntries(stamps);
}
