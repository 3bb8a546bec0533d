import { asArray } from '../../readers/jsonl/fields.ts';
import { optionalColumn, type Tables } from '../../readers/sqlite/database.ts';
import { asNumber, asText, literals, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';
import { type Generation, importTable, MESSAGE_TABLES, SESSION_TABLE } from './catalog.ts';
import type { Conversation } from './conversation.ts';
import * as v1 from './tables-v1.ts';
import * as v2 from './tables-v2.ts';

const READERS = { 1: v1, 2: v2 };

function headQuery(tables: Tables, generation: Generation, ids: string): string {
  const table = SESSION_TABLE[generation];
  const revert = selectJsonFields(optionalColumn(tables, table, 'revert'), 'messageID', 'partID');
  const imports = importTable(tables);
  const imported = imports
    ? `(SELECT json_array(${optionalColumn(tables, imports, 'time_imported')},
         ${jsonOrNull(optionalColumn(tables, imports, 'message_ids'))})
       FROM ${imports} WHERE session_id = ${table}.id)`
    : 'NULL';
  return `SELECT json_array(id, CAST(${optionalColumn(tables, table, 'title')} AS TEXT), ${revert}, json(${imported}))
    FROM ${table} WHERE id IN ${ids}`;
}

const jsonOrNull = (column: string): string => `json(CASE WHEN json_valid(${column}) THEN ${column} END)`;

// An import can be continued in MiMo. Early versions did not list the messages that they had copied.
function importTest(imported: unknown): Conversation['isImported'] {
  if (!imported) return () => false;
  const [time, listed] = asArray(imported);
  const ids = new Set(asArray(listed));
  return (message) => (ids.size > 0 ? ids.has(message.id) : message.time <= asNumber(time));
}

function parseHeadRow([, title, revert, imported]: SqlRow): Pick<Conversation, 'title' | 'revert' | 'isImported'> {
  const [message, part] = asArray(revert);
  return {
    title: asText(title),
    revert: { message: asText(message), part: asText(part) },
    isImported: importTest(imported),
  };
}

/** The statements for some sessions of one generation. */
export function conversationQueries(tables: Tables, generation: Generation, sessions: string[]): string[] {
  const ids = literals(sessions);
  return [headQuery(tables, generation, ids), ...READERS[generation].queries(tables, ids)];
}

/** A statement with one row for each session, which changes at each of the agent's own writes: those set `time_updated`. */
export function summaryQuery(tables: Tables, generation: Generation, sessions: string[]): string {
  const table = SESSION_TABLE[generation];
  const own = ['title', 'revert'].map((name) => `CAST(${optionalColumn(tables, table, name)} AS TEXT)`);
  const sums = MESSAGE_TABLES[generation].map(
    (rows) => `(SELECT json_array(count(*), sum(rowid), sum(time_updated % 4294967296))
      FROM ${rows} WHERE session_id = ${table}.id)`,
  );
  return `SELECT json_array(id, ${[...own, ...sums].join()}) FROM ${table} WHERE id IN ${literals(sessions)}`;
}

/** A session's conversation, from its rows of each of those statements. A deleted session has none. */
export function toConversation(generation: Generation, [heads, ...rows]: SqlRow[][]): Conversation | undefined {
  const head = heads?.[0];
  return head && { ...parseHeadRow(head), ...READERS[generation].toTranscript(rows) };
}
