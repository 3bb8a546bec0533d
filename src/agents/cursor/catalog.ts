// The database also holds the person's login, and each chat holds keys. Only named rows and fields leave SQLite.
import type { Database } from '../../readers/sqlite/database.ts';
import { readSchema, requireTables, sizeExpression } from '../../readers/sqlite/schema.ts';
import { asList, asNumber, asText, literals, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';
import { shortHash } from '../../text/hash.ts';

/** What is known of a chat before it is read. It is cached, so it has no stored text. */
export interface Chat {
  id: string;
  /** Changes with the chat's own row. */
  version: string;
  created: number;
  hasMessages: boolean;
  /** The folder that was open, in newer chats. */
  folder: string;
  /** The URI of a file that it edited or was shown. */
  file: string;
  parent: string;
  subagents: string[];
}

export interface Catalog {
  chats: Chat[];
  /** The workspace of each chat, as Cursor 3 lists them. */
  workspaces: [chat: string, workspace: string][];
}

export const CHAT_KEY = 'composerData:';
/** A value may be stored as a blob. */
export const VALUE = 'CAST(value AS TEXT)';
const VALID_VALUE = `CASE WHEN json_valid(${VALUE}) THEN ${VALUE} ELSE '{}' END`;
const NO_ROWS = 'SELECT json_array() WHERE 0';

/** The statement for the chat and the workspace of each entry in a list that `ItemTable` keeps under this key. */
export const listedChatsQuery = (key: string): string =>
  `SELECT json_array(json_extract(chat.value, '$.composerId'), json_extract(chat.value, '$.workspaceIdentifier.id'))
   FROM (SELECT ${VALID_VALUE} AS list FROM ItemTable WHERE key = '${key}'), json_each(list, '$.allComposers') chat
   WHERE chat.type = 'object'`;

/** Lists the chats of all projects. The editor writes all the time, so only rows that differ from `earlier` are parsed. */
export async function readCatalog(database: Database, earlier: Catalog | undefined): Promise<Catalog> {
  const { tables, blank } = await readSchema(database, ['ItemTable', 'cursorDiskKV', 'composerHeaders']);
  if (!blank) requireTables(database, tables, ['ItemTable']);
  if (!tables.cursorDiskKV) return { chats: [], workspaces: [] };
  const [rows = [], ...lists] = await database.query(
    `SELECT json_array(key, rowid || ':' || ifnull(${await sizeExpression(database, 'value')}, 0)) FROM cursorDiskKV
     WHERE key > '${CHAT_KEY}' AND key < 'composerData;'`,
    listedChatsQuery('composer.composerHeaders'),
    tables.composerHeaders?.includes('workspaceId')
      ? 'SELECT json_array(composerId, workspaceId) FROM composerHeaders'
      : NO_ROWS,
  );
  const versions = new Map(rows.map(([key, version]) => [asText(key).slice(CHAT_KEY.length), asText(version)]));
  const kept = earlier?.chats.filter(({ id, version }) => versions.get(id) === version) ?? [];
  for (const { id } of kept) versions.delete(id);
  const [changed = []] = versions.size > 0 ? await database.query(detailsQuery([...versions.keys()])) : [];
  return {
    chats: [...kept, ...changed.map((row) => toChat(row, versions))].sort((a, b) => (a.id < b.id ? -1 : 1)),
    workspaces: lists.flat().flatMap(([chat, workspace]) => (workspace ? [[asText(chat), asText(workspace)]] : [])),
  };
}

const DETAILS = selectJsonFields(
  'chat',
  'createdAt',
  'workspaceIdentifier.uri.fsPath',
  'context.fileSelections[0].uri.external',
  'subagentInfo.parentComposerId',
  'subagentComposerIds',
);

const detailsQuery = (ids: string[]): string =>
  `SELECT json_array(name, ${DETAILS}, (SELECT key FROM json_each(chat, '$.originalFileStates') LIMIT 1),
     ifnull(json_array_length(chat, '$.fullConversationHeadersOnly'), 0) + ifnull(json_array_length(chat, '$.conversation'), 0))
   FROM (SELECT key AS name, ${VALID_VALUE} AS chat FROM cursorDiskKV WHERE key IN ${literals(ids.map((id) => CHAT_KEY + id))} LIMIT -1)`;

function toChat([key, details, edited, messages]: SqlRow, versions: Map<string, string>): Chat {
  const [created, folder, shown, parent, subagents] = asList(details);
  const id = asText(key).slice(CHAT_KEY.length);
  return {
    id,
    version: versions.get(id) ?? '',
    created: asNumber(created),
    hasMessages: asNumber(messages) > 0,
    folder: asText(folder),
    file: asText(edited) || asText(shown),
    parent: asText(parent),
    subagents: asList(subagents).map(asText),
  };
}

/** An SQL test for the rows that hold the messages of the chat whose id an expression gives. */
export const messageRowCondition = (id: string): string =>
  `key > 'bubbleId:' || ${id} || ':' AND key < 'bubbleId:' || ${id} || ';'`;

/** By chat, a value that changes with its messages. */
export async function readStamps(database: Database, ids: string[]): Promise<[chat: string, stamp: string][]> {
  const size = await sizeExpression(database, 'value');
  const [rows = []] = await database.query(
    `SELECT json_array(id, json((SELECT json_array(count(*), sum(rowid), sum(${size})) FROM cursorDiskKV WHERE ${messageRowCondition('id')})))
     FROM (SELECT substr(key, ${CHAT_KEY.length + 1}) AS id FROM cursorDiskKV WHERE key IN ${literals(ids.map((id) => CHAT_KEY + id))})`,
  );
  return rows.map(([id, sums]) => [asText(id), shortHash(JSON.stringify(sums))]);
}
