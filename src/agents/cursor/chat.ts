// One chat of the editor's database. Cursor calls a chat a composer, and a message a bubble.
import { makeId } from '../../readers/files.ts';
import {
  asArray,
  asFields,
  asInteger,
  asString,
  asTime,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import { asText, literals, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';
import { brokenRowWarnings } from '../../sessions/database.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import { readCheckedSession } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { describeTool, KNOWN_TOOLS } from '../../sessions/tools.ts';
import type { Batch } from '../../sources/source.ts';
import { CHAT_KEY, VALUE } from './catalog.ts';

const PERSON = 1;
const COMPACTION = 22;
const SUMMARY = 'latestConversationSummary';
const HEAD_FIELDS = selectJsonFields(
  'chat',
  'name',
  'fullConversationHeadersOnly',
  `${SUMMARY}.summary.summary`,
  `${SUMMARY}.lastBubbleId`,
);

// What the other tools read never leaves SQLite.
const messageFields = (json: string): string =>
  `${selectJsonFields(json, 'type', 'text', 'createdAt', 'capabilityType', 'isSimulatedMsg')},
   json(CASE WHEN NOT json_valid(${json}) THEN NULL
     WHEN lower(json_extract(${json}, '$.toolFormerData.name')) IN ${literals(KNOWN_TOOLS)} THEN json_extract(${json}, '$.toolFormerData') END)`;

/** The statements for the chats' own rows, for the messages in rows of their own, and for those that an old chat holds. */
export function chatQueries(ids: string[]): string[] {
  const owner = `substr(key, ${CHAT_KEY.length + 1}) AS owner`;
  const chosen = `cursorDiskKV WHERE key IN ${literals(ids.map((id) => CHAT_KEY + id))}`;
  const chats = `(SELECT ${owner}, ${VALUE} AS chat FROM ${chosen} AND json_valid(${VALUE}))`;
  return [
    `SELECT json_array(owner, ${HEAD_FIELDS}) FROM ${chats}`,
    `SELECT json_array(owner, key, ${messageFields(VALUE)}) FROM (SELECT ${owner} FROM ${chosen}) CROSS JOIN cursorDiskKV
      WHERE key > 'bubbleId:' || owner || ':' AND key < 'bubbleId:' || owner || ';' AND value IS NOT NULL`,
    `SELECT json_array(owner, json_extract(value, '$.bubbleId'), ${messageFields('value')})
      FROM ${chats}, json_each(chat, '$.conversation') WHERE type = 'object'`,
  ];
}

/** The turns of a chat, from the rows of each of `chatQueries`. */
export function readChat([heads = [], stored = [], inline = []]: SqlRow[][], facts: SessionFacts, path: string): Batch {
  const [title, headers, summary, lastSummarized] = asArray(heads[0]?.[1]);
  const bubbleOf = ([, key]: SqlRow): string => asText(key).slice(asText(key).lastIndexOf(':') + 1);
  const byBubble = new Map<unknown, SqlRow>(stored.map((row) => [bubbleOf(row), row]));
  // The headers give the order. A row that has none is one that the person took back.
  const listed = asArray(headers).flatMap((header) =>
    [byBubble.get(asFields(header).bubbleId)].filter((row) => row !== undefined),
  );
  const rows = listed.length > 0 ? listed : inline;
  const steps = rows.map((row, at) => toStep(row, makeId('cursor', bubbleOf(row) || `${facts.id}:${at}`)));
  if (typeof summary === 'string') {
    const events: SessionEvent[] = [{ type: 'summary', id: makeId('cursor', 'summary', summary), text: summary }];
    const after = rows.findIndex((row) => bubbleOf(row) === lastSummarized);
    steps.splice(after + 1, 0, { events, time: steps[after]?.time });
  }
  const broken = brokenRowWarnings(rows.filter(([, , fields]) => fields === null).length, facts.id, path);
  const { warnings = [], ...batch } = readCheckedSession(path, facts, [...steps, { events: titleEvents(title) }]);
  return { ...batch, warnings: broken.length > 0 ? broken : warnings };
}

function toStep([, , fields, tool]: SqlRow, id: string): Step {
  const [type, words, created, capability, isSimulated] = asArray(fields);
  const [text, time] = [asText(words), asTime(created)];
  if (capability === COMPACTION) return { events: [{ type: 'compaction' }], time };
  if (type === PERSON) return { events: isSimulated ? [] : [{ type: 'prompt', id, text }], time };
  return { events: [{ type: 'reply', id, text }, ...toolEvents(asFields(tool), makeId('cursor', id))], time };
}

function toolEvents({ name, status, userDecision, rawArgs, params, result }: Fields, id: string): SessionEvent[] {
  const parse = (json: unknown): Fields => asFields(typeof json === 'string' ? parseFields(json) : json);
  const tool = describeTool(name, { ...parse(rawArgs), ...parse(params) });
  if (!tool) return [];
  const { output, exitCode, exitCodeV2 = exitCode, rejected } = parse(result);
  const hasFailed = status === 'error' || status === 'cancelled';
  const outcome = rejected || userDecision === 'rejected' ? 'refused' : hasFailed ? 'failed' : undefined;
  const code = asInteger(exitCodeV2);
  return [
    { type: 'call', id, call: id, tool },
    { type: 'result', call: id, text: asString(output) ?? '', exitCode: code, outcome },
  ];
}
