import type { Tables } from '../../readers/sqlite/schema.ts';
import { asList, asNumber, asText, fieldsOf, type Row } from '../../readers/sqlite/sql.ts';
import { SHELL_TOOLS, type StoredMessage, type Transcript, type Utterance } from './conversation.ts';

const FIELDS = fieldsOf('data', 'time.created', 'text', 'command', 'summary', 'status');
const CONTENT = `json(CASE WHEN m.type = 'assistant' AND json_valid(data) THEN
  (SELECT json_group_array(json(json_extract(value, '$.type', '$.text', '$.name', '$.state.input.command')))
   FROM json_each(data, '$.content') item
   WHERE CASE item.type WHEN 'object' THEN json_extract(value, '$.type') IN ('text', 'tool') END) END)`;

/** The statement for the messages of some sessions. Tool output and reasoning never leave SQLite. */
export const queries = (_tables: Tables, ids: string): string[] => [
  `SELECT json_array(session_id, id, seq, ${FIELDS}, type, time_created, ${CONTENT}) FROM session_message m
     WHERE session_id IN ${ids}`,
];

function contentOf(item: unknown): Utterance | [] {
  const [type, text, tool, command] = asList(item);
  if (type === 'text') return { type: 'assistant', text: asText(text) };
  return SHELL_TOOLS.includes(asText(tool).toLowerCase()) ? { type: 'command', text: asText(command) } : [];
}

function utterancesOf(type: unknown, fields: unknown, content: unknown): Utterance[] {
  const [, text, command, summary, status] = asList(fields);
  if (type === 'user') return [{ type: 'user', text: asText(text) }];
  if (type === 'shell') return [{ type: 'command', text: asText(command) }];
  if (type !== 'compaction') return asList(content).flatMap(contentOf);
  return status === 'running' || status === 'failed' ? [] : [{ type: 'summary', text: asText(summary) }];
}

const messageOf = ([, id, , fields, type, created, content]: Row): StoredMessage => ({
  id: asText(id),
  time: asNumber(asList(fields)[0]) || asNumber(created),
  utterances: utterancesOf(type, fields, content),
});

/** One session, from its rows of each of `queries`. */
export const transcriptOf = ([messages = []]: Row[][]): Transcript => ({
  messages: messages.sort((a, b) => asNumber(a[2]) - asNumber(b[2])).map(messageOf),
  broken: messages.filter((row) => row[3] === null).length,
});
