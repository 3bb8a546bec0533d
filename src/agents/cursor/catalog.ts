// The database also holds the person's login, and each chat holds keys. Only named rows and fields leave SQLite.

import { asArray } from '../../readers/jsonl/fields.ts';
import { type Database, readSchema, requireTables } from '../../readers/sqlite/database.ts';
import { asNumber, asText, NO_ROWS, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';

/** What is known of a chat before it is read. It is cached, so it has no stored text. */
export interface Chat {
  id: string;
  created: number;
  /** How many it lists. */
  messages: number;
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
/** The statement for the chat and the workspace of each entry in a list that `ItemTable` keeps under this key. */
export const listedChatsQuery = (key: string): string =>
  `SELECT json_array(json_extract(chat.value, '$.composerId'), json_extract(chat.value, '$.workspaceIdentifier.id'))
   FROM (SELECT ${VALID_VALUE} AS list FROM ItemTable WHERE key = '${key}'), json_each(list, '$.allComposers') chat
   WHERE chat.type = 'object'`;

/** Lists the chats of all projects that have messages, oldest first. */
export async function readCatalog(database: Database): Promise<Catalog> {
  const { tables, blank } = await readSchema(database, ['ItemTable', 'cursorDiskKV', 'composerHeaders']);
  if (!blank) requireTables(database, tables, ['ItemTable']);
  if (!tables.cursorDiskKV) return { chats: [], workspaces: [] };
  const [rows = [], ...lists] = await database.query(
    CHATS_QUERY,
    listedChatsQuery('composer.composerHeaders'),
    tables.composerHeaders?.includes('workspaceId')
      ? 'SELECT json_array(composerId, workspaceId) FROM composerHeaders'
      : NO_ROWS,
  );
  const chats = rows.map(toChat).filter(({ messages }) => messages > 0);
  return {
    chats: chats.sort((a, b) => a.created - b.created),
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

// The limit keeps SQLite from checking a chat's JSON again for each use of it.
const CHATS_QUERY = `SELECT json_array(name, ${DETAILS}, (SELECT key FROM json_each(chat, '$.originalFileStates') LIMIT 1),
     ifnull(json_array_length(chat, '$.fullConversationHeadersOnly'), 0) + ifnull(json_array_length(chat, '$.conversation'), 0))
   FROM (SELECT key AS name, ${VALID_VALUE} AS chat FROM cursorDiskKV WHERE key > '${CHAT_KEY}' AND key < 'composerData;' LIMIT -1)`;

function toChat([key, details, edited, messages]: SqlRow): Chat {
  const [created, folder, shown, parent, subagents] = asArray(details);
  return {
    id: asText(key).slice(CHAT_KEY.length),
    created: asNumber(created),
    messages: asNumber(messages),
    folder: asText(folder),
    file: asText(edited) || asText(shown),
    parent: asText(parent),
    subagents: asArray(subagents).map(asText),
  };
}
