// One chat of the editor's database. Cursor calls a chat a composer, and a message a bubble.
import { makeId } from '../../readers/files.ts';
import { asFields, asString, asTime, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import { brokenRowWarnings } from '../../readers/sqlite/failure.ts';
import { asList, asText, literal, literals, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import { readCheckedSession } from '../../sessions/format-check.ts';
import type { SessionFacts } from '../../sessions/session.ts';
import { describeTool, KNOWN_TOOLS } from '../../sessions/tools.ts';
import type { Batch } from '../../sources/source.ts';
import { CHAT_KEY, messageRowCondition, VALUE } from './catalog.ts';

const PERSON = 1;
const COMPACTION = 22;
const SUMMARY = 'latestConversationSummary';

// What the other tools read never leaves SQLite.
const messageFields = (json: string): string =>
  `${selectJsonFields(json, 'type', 'text', 'createdAt', 'capabilityType', 'isSimulatedMsg')},
   json(CASE WHEN NOT json_valid(${json}) THEN NULL
     WHEN lower(json_extract(${json}, '$.toolFormerData.name')) IN ${literals(KNOWN_TOOLS)} THEN json_extract(${json}, '$.toolFormerData') END)`;

/** The statements for a chat's own row, for the messages in rows of their own, and for those that an old chat holds. */
export function chatQueries(id: string): string[] {
  const own = `(SELECT ${VALUE} AS chat FROM cursorDiskKV WHERE key = ${literal(CHAT_KEY + id)} AND json_valid(${VALUE}))`;
  return [
    `SELECT json_array(${selectJsonFields('chat', 'name', 'fullConversationHeadersOnly', `${SUMMARY}.summary.summary`, `${SUMMARY}.lastBubbleId`)}) FROM ${own}`,
    `SELECT json_array(key, ${messageFields(VALUE)}) FROM cursorDiskKV WHERE ${messageRowCondition(literal(id))} AND value IS NOT NULL`,
    `SELECT json_array(json_extract(value, '$.bubbleId'), ${messageFields('value')})
     FROM ${own}, json_each(chat, '$.conversation') WHERE type = 'object'`,
  ];
}

/** The turns of a chat, from the rows of each of `chatQueries`. */
export function readChat([heads = [], stored = [], inline = []]: SqlRow[][], facts: SessionFacts, path: string): Batch {
  const [title, headers, summary, lastSummarized] = asList(heads[0]?.[0]);
  const bubbleOf = ([key]: SqlRow): string => asText(key).slice(asText(key).lastIndexOf(':') + 1);
  const byBubble = new Map<unknown, SqlRow>(stored.map((row) => [bubbleOf(row), row]));
  // The headers give the order. A row that has none is one that the person took back.
  const listed = asList(headers).flatMap((header) =>
    [byBubble.get(asFields(header).bubbleId)].filter((row) => row !== undefined),
  );
  const rows = listed.length > 0 ? listed : inline;
  const steps = rows.map((row, at) => toStep(row, makeId('cursor', bubbleOf(row) || `${facts.id}:${at}`)));
  if (typeof summary === 'string') {
    const events: SessionEvent[] = [{ type: 'summary', id: makeId('cursor', 'summary', summary), text: summary }];
    const after = rows.findIndex((row) => bubbleOf(row) === lastSummarized);
    steps.splice(after + 1, 0, { events, time: steps[after]?.time });
  }
  const broken = brokenRowWarnings(rows.filter(([, fields]) => fields === null).length, facts.id, path);
  const { warnings = [], ...batch } = readCheckedSession(path, facts, [...steps, { events: titleEvents(title) }]);
  return { ...batch, warnings: broken.length > 0 ? broken : warnings };
}

function toStep([, fields, tool]: SqlRow, id: string): Step {
  const [type, words, created, capability, isSimulated] = asList(fields);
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
  const code = typeof exitCodeV2 === 'number' ? exitCodeV2 : undefined;
  return [
    { type: 'call', id, call: id, tool },
    { type: 'result', call: id, text: asString(output) ?? '', exitCode: code, outcome },
  ];
}
