import { randomUUID } from 'node:crypto';
import { jsonl } from './scratch.ts';

let clock = Date.parse('2026-03-04T10:00:00Z');
const record = (type, fields) => ({ type, time: ++clock, ...fields });
const loop = (event) => record('context.append_loop_event', { event });
const prose = (texts) => [texts].flat().map((text) => ({ type: 'text', text }));

/** Records of a `wire.jsonl`. */
export const kimiRecord = {
  record,
  user: (texts, origin = { kind: 'user' }) =>
    record('context.append_message', { message: { role: 'user', content: prose(texts), origin } }),
  assistant: (text) => loop({ type: 'content.part', part: { type: 'text', text } }),
  /** A tool call and its result. */
  tool: (name, args, output = '', { isError, display, toolCallId = randomUUID() } = {}) => [
    loop({ type: 'tool.call', toolCallId, name, args, display }),
    loop({ type: 'tool.result', toolCallId, result: { output, isError } }),
  ],
};

/** Writes the log of one agent of a session, and the session's state. Gives the log's path. */
export function kimiSession(
  box,
  records,
  { id = 'session_one', agent = 'main', home = '~/.kimi-code', ...state } = {},
) {
  const folder = box.path(`${home}/sessions/wd_shop_0123456789ab/${id}`);
  const path = `${folder}/agents/${agent}/wire.jsonl`;
  box.write({
    [`${folder}/state.json`]: JSON.stringify({ id, cwd: box.project, createdAt: clock, ...state }),
    [path]: jsonl([{ type: 'metadata', protocol_version: '1.5', created_at: clock }, ...records.flat()]),
  });
  return path;
}
