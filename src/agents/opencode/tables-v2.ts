import { asArray, asFields } from '../../readers/jsonl/fields.ts';
import type { Tables } from '../../readers/sqlite/database.ts';
import { asNumber, asText, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';
import type { StoredMessage, Transcript, Utterance } from './conversation.ts';
import { backgroundReport, isKnownTool, parseToolUse, toolFields } from './tool-use.ts';

const FIELDS = selectJsonFields('data', 'time.created', 'text', 'command', 'summary', 'status', 'exit', 'output');
const CONTENT = `json(CASE WHEN m.type = 'assistant' AND json_valid(data) THEN
  (SELECT json_group_array(json(CASE json_extract(value, '$.type')
     WHEN 'text' THEN json_quote(json_extract(value, '$.text')) ELSE ${toolFields('value', 'name')} END))
   FROM json_each(data, '$.content') item
   WHERE CASE item.type WHEN 'object' THEN CASE json_extract(value, '$.type')
     WHEN 'text' THEN 1 WHEN 'tool' THEN ${isKnownTool(`json_extract(value, '$.name')`)} END END) END)`;

/** The statement for the messages of some sessions. Reasoning, and what other tools read, never leave SQLite. */
export const queries = (_tables: Tables, ids: string): string[] => [
  `SELECT json_array(session_id, id, seq, ${FIELDS}, type, time_created, ${CONTENT}) FROM session_message m
     WHERE session_id IN ${ids}`,
];

const contentToUtterance = (item: unknown): Utterance | [] =>
  typeof item === 'string' ? { type: 'assistant', text: item } : parseToolUse(item);

// A command that the person ran. Its output is a text, or an object that holds one.
function typedCommand(command: unknown, exit: unknown, output: unknown): Utterance {
  const text = asText(asFields(output).output ?? output);
  const result = { text, exitCode: typeof exit === 'number' ? exit : undefined };
  return { type: 'tool', tool: { kind: 'shell', command: asText(command) }, result };
}

function toUtterances(type: unknown, fields: unknown, content: unknown): Utterance[] {
  const [, text, command, summary, status, exit, output] = asArray(fields);
  if (type === 'user') return [{ type: 'user', text: asText(text) }];
  if (type === 'synthetic') return backgroundReport(asText(text));
  if (type === 'shell') return [typedCommand(command, exit, output)];
  if (type !== 'compaction') return asArray(content).flatMap(contentToUtterance);
  return status === 'running' || status === 'failed' ? [] : [{ type: 'summary', text: asText(summary) }];
}

const toMessage = ([, id, , fields, type, created, content]: SqlRow): StoredMessage => ({
  id: asText(id),
  time: asNumber(asArray(fields)[0]) || asNumber(created),
  utterances: toUtterances(type, fields, content),
});

const BOOKKEEPING = /^(?:system|synthetic|skill|idle|compaction|[a-z]+-switched)$/;

/** One session, from its rows of each of `queries`. */
export function toTranscript([rows = []]: SqlRow[][]): Transcript {
  const messages = rows.sort((a, b) => asNumber(a[2]) - asNumber(b[2])).map(toMessage);
  const spoken = rows.filter(([, , , fields, type]) => fields && !BOOKKEEPING.test(asText(type)));
  const isKnown = messages.some(({ utterances }) => utterances.some((said) => said.type === 'tool' || said.text));
  return { messages, broken: rows.filter((row) => row[3] === null).length, isUnknown: spoken.length >= 2 && !isKnown };
}
