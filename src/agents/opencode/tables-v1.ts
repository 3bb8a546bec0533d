import { asArray } from '../../readers/jsonl/fields.ts';
import { optionalColumn, type Tables } from '../../readers/sqlite/database.ts';
import { asNumber, asText, groupRows, type SqlRow, selectJsonFields } from '../../readers/sqlite/sql.ts';
import type { StoredMessage, Transcript, Utterance } from './conversation.ts';
import { backgroundReport, isKnownTool, parseToolUse, toolFields } from './tool-use.ts';

type Speaker = 'user' | 'assistant' | 'summary';

const MESSAGE_FIELDS = selectJsonFields('data', 'role', 'time.created', 'error.name', 'provenance', 'agent');
const PART_FIELDS = selectJsonFields('data', 'type', 'text', 'synthetic', 'ignored', 'projection.summary');
const TOOL = `json(CASE WHEN NOT json_valid(data) THEN NULL
  WHEN json_extract(data, '$.type') = 'tool' THEN ${toolFields('data', 'tool')} END)`;
// A user message has a `summary` too: an object that holds whole diffs.
const IS_SUMMARY = `CASE WHEN json_valid(data) THEN json_type(data, '$.summary') = 'true' END`;
const IS_WANTED_PART = `CASE WHEN NOT json_valid(data) THEN 1
  WHEN json_extract(data, '$.type') = 'tool' THEN ${isKnownTool(`json_extract(data, '$.tool')`)}
  ELSE json_extract(data, '$.type') IN ('text', 'compaction', 'checkpoint') END`;

/** The statements for the messages and the parts of some sessions. What other tools read never leaves SQLite. */
export const queries = (tables: Tables, ids: string): string[] => [
  `SELECT json_array(session_id, id, time_created, ${MESSAGE_FIELDS}, ${IS_SUMMARY},
     ${optionalColumn(tables, 'message', 'agent_id')}) FROM message WHERE session_id IN ${ids}`,
  `SELECT json_array(session_id, id, message_id, ${PART_FIELDS}, ${TOOL}) FROM part
     WHERE session_id IN ${ids} AND ${IS_WANTED_PART}`,
];

const ROLES = new Set<unknown>(['user', 'assistant']);

const byId = (a: SqlRow, b: SqlRow): number => (asText(a[1]) < asText(b[1]) ? -1 : 1);

/** The agents with which MiMo tidies its memory. Only MiMo's messages have an `agent_id`. */
const HOUSEKEEPERS = new Set<unknown>(['dream', 'distill']);

// Nobody speaks in a subagent's or housekeeper's message, in one sent by a hook, or in a summary that failed.
function identifySpeaker([, , , fields, isSummary, agent]: SqlRow): Speaker | undefined {
  const [role, , error, provenance, agentName] = asArray(fields);
  if (agent && (agent !== 'main' || HOUSEKEEPERS.has(agentName))) return undefined;
  if (role === 'user') return provenance ? undefined : 'user';
  if (role !== 'assistant') return undefined;
  if (!isSummary) return 'assistant';
  return error ? undefined : 'summary';
}

function toUtterances(
  [, id, , fields, tool]: SqlRow,
  speaker: Speaker | undefined,
  isMain: boolean,
): Utterance | Utterance[] {
  const [type, text, synthetic, ignored, summary] = asArray(fields);
  const part = asText(id);
  if (isMain && type === 'checkpoint') return { type: 'compaction', text: '', part };
  if (isMain && type === 'compaction' && summary) return { type: 'summary', text: asText(summary), part };
  if (!speaker) return [];
  if (type === 'tool') return [parseToolUse(tool)].flat().map((use) => ({ ...use, part }));
  if (type === 'text' && synthetic) return backgroundReport(asText(text)).map((report) => ({ ...report, part }));
  return type === 'text' && !ignored ? { type: speaker, text: asText(text), part } : [];
}

function toMessage(row: SqlRow, parts: SqlRow[]): StoredMessage {
  const [, id, created, fields, , agent] = row;
  const speaker = identifySpeaker(row);
  return {
    id: asText(id),
    // A fork gives its copies new ids, but leaves this time as it was.
    time: asNumber(asArray(fields)[1]) || asNumber(created),
    utterances: parts.sort(byId).flatMap((part) => toUtterances(part, speaker, !agent || agent === 'main')),
  };
}

/** One session, from its rows of each of `queries`. */
export function toTranscript([messages = [], parts = []]: SqlRow[][]): Transcript {
  const partsOf = groupRows(parts, 2);
  const isKnown = ([, id, , fields]: SqlRow): boolean =>
    ROLES.has(asArray(fields)[0]) && (partsOf.get(id) ?? []).some(([, , , part, tool]) => tool || asArray(part)[1]);
  // A prompt of pictures alone, and an answer that failed, hold no text.
  const finished = messages.filter(([, , , fields]) => fields && !asArray(fields)[2]);
  return {
    messages: messages
      .sort((a, b) => asNumber(a[2]) - asNumber(b[2]) || byId(a, b))
      .map((row) => toMessage(row, partsOf.get(row[1]) ?? [])),
    broken: [...messages, ...parts].filter((row) => row[3] === null).length,
    isUnknown: finished.length >= 2 && !messages.some(isKnown),
  };
}
