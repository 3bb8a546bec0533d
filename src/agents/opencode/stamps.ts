import { type Census, censusQuery, hasLostNoRow, toCensus } from '../../readers/sqlite/census.ts';
import type { Database } from '../../readers/sqlite/database.ts';
import { type LogMark, markLog, readWrittenRowIds } from '../../readers/sqlite/log.ts';
import { loadedSize, optionalColumn, sizeExpression, type Tables } from '../../readers/sqlite/schema.ts';
import { asList, asNumber, asText, literals, type SqlRow } from '../../readers/sqlite/sql.ts';
import { shortHash } from '../../text/hash.ts';
import { type Generation, MESSAGE_TABLES, SESSION_TABLE, type Session } from './catalog.ts';

/** By session id: values that change with the session's own row and with its messages, and their size in bytes. */
export type Stamps = Record<string, [head: string, messages: string, bytes: number] | undefined>;

/** The stamps, and what lets the next call visit only the sessions that have been written since. */
export interface Stamped {
  stamps: Stamps;
  mark?: LogMark | undefined;
  /** By table. */
  censuses: Record<string, Census | undefined>;
}

/** One reading of the stamps. */
interface Pass {
  database: Database;
  tables: Tables;
  sessions: Session[];
  mark: LogMark | undefined;
}

/** A smaller history is quicker to visit whole than all projects' rows are to count. */
const FEWEST_BYTES_FOR_LOG = 4_000_000;

const listGenerations = (sessions: Session[]): Generation[] => [
  ...new Set(sessions.map(({ generation }) => generation)),
];

// The hosts set `time_updated` at every write. The size also catches an edit by hand, and the row ids a replacement.
function stampQuery({ tables, sessions }: Pass, generation: Generation, size: string, isVisited: string): string {
  const table = SESSION_TABLE[generation];
  const ids = sessions.filter((session) => session.generation === generation).map(({ id }) => id);
  const sums = MESSAGE_TABLES[generation].map(
    (rows) => `json((SELECT json_array(sum(${size}), count(*), sum(rowid), sum(time_updated % 4294967296))
      FROM ${rows} WHERE session_id = ${table}.id))`,
  );
  const [title, revert] = ['title', 'revert'].map((name) => `CAST(${optionalColumn(tables, table, name)} AS TEXT)`);
  return `SELECT json_array(id, json_array(${generation}, ${title}, ${revert}) || '',
    json(CASE WHEN ${isVisited} THEN json_array(${sums.join()}) END)) FROM ${table} WHERE id IN ${literals(ids)}`;
}

function toStamp([id, head, sums]: SqlRow, earlier: Stamps): [string, Stamps[string]] {
  const [, messages = '', bytes = 0] = earlier[asText(id)] ?? [];
  if (!sums) return [asText(id), [shortHash(asText(head)), messages, bytes]];
  const total = asList(sums).reduce((sum: number, each) => sum + asNumber(asList(each)[0]), 0);
  return [asText(id), [shortHash(asText(head)), shortHash(JSON.stringify(sums)), total]];
}

// A session that is not visited keeps the earlier stamp of its messages. `isComplete` says that none can have lost one.
async function visit(
  pass: Pass,
  size: string,
  isVisited: (generation: Generation) => string,
  earlier?: Stamped,
): Promise<{ stamped: Stamped; isComplete: boolean }> {
  const { database, sessions, mark } = pass;
  const generations = listGenerations(sessions);
  const counted = mark ? generations.flatMap((generation) => MESSAGE_TABLES[generation]) : [];
  const results = await database.query(
    ...counted.map((table) => censusQuery(table, earlier?.censuses[table])),
    ...generations.map((generation) => stampQuery(pass, generation, size, isVisited(generation))),
  );
  const counts = counted.map((table, at) => ({ table, row: results[at]?.[0] ?? [] }));
  const rows = results.slice(counted.length).flat();
  return {
    stamped: {
      stamps: Object.fromEntries(rows.map((row) => toStamp(row, earlier?.stamps ?? {}))),
      mark,
      censuses: Object.fromEntries(counts.map(({ table, row }) => [table, toCensus(row)])),
    },
    isComplete: counts.every(({ table, row }) => {
      const census = earlier?.censuses[table];
      return census && hasLostNoRow(census, row);
    }),
  };
}

// The log names a row only if its leaf has changed, and what comes after a long `data` lies outside the leaf.
const hasTimeInLeaf = (columns: string[] = []): boolean => columns.indexOf('time_updated') < columns.indexOf('data');

// Gives nothing unless the log reaches back to the earlier call, and no row has been deleted since.
async function visitWritten(pass: Pass, earlier: Stamped): Promise<Stamped | undefined> {
  const { database, tables, sessions, mark } = pass;
  const read = listGenerations(sessions).flatMap((generation) => MESSAGE_TABLES[generation]);
  if (!mark || !earlier.mark || !read.every((table) => hasTimeInLeaf(tables[table]))) return undefined;
  const rowIds = readWrittenRowIds(database.file, earlier.mark, mark);
  if (!rowIds) return undefined;
  const unknown = sessions.filter(({ id }) => !earlier.stamps[id]).map(({ id }) => id);
  const isWritten = (generation: Generation): string =>
    MESSAGE_TABLES[generation]
      .map((table) => `id IN (SELECT session_id FROM ${table} WHERE rowid IN (${rowIds.join()}))`)
      .concat(`id IN ${literals(unknown)}`)
      .join(' OR ');
  const { stamped, isComplete } = await visit(pass, loadedSize('data'), isWritten, earlier);
  return isComplete ? stamped : undefined;
}

const isSmall = ({ stamps }: Stamped): boolean =>
  Object.values(stamps).reduce((sum, stamp) => sum + (stamp?.[2] ?? 0), 0) < FEWEST_BYTES_FOR_LOG;

/** Stamps the sessions. While the host runs, its log says which of them to visit; otherwise all their rows are read. */
export async function readStamps(
  database: Database,
  tables: Tables,
  sessions: Session[],
  earlier: Stamped | undefined,
): Promise<Stamped> {
  // The mark comes before the queries, so that the next call finds in the log whatever they did not see.
  const pass = { database, tables, sessions, mark: earlier && isSmall(earlier) ? undefined : markLog(database.file) };
  const written = earlier && (await visitWritten(pass, earlier));
  return written ?? (await visit(pass, await sizeExpression(database, 'data'), () => '1')).stamped;
}
