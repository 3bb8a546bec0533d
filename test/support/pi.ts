import { randomUUID } from 'node:crypto';
import { toFolderName } from '../../src/agents/pi/source.ts';
import { jsonl } from './scratch.ts';

let clock = Date.parse('2026-03-04T10:00:00Z');
const entry = (type, fields) => ({
  type,
  id: randomUUID().slice(0, 8),
  timestamp: new Date(++clock).toISOString(),
  ...fields,
});
const message = (fields, more = {}) => entry('message', { message: fields, ...more });
const prose = (text) => [{ type: 'text', text }];

/** Entries of a pi session. */
export const piEntry = {
  entry,
  message,
  user: (text, more = {}) => message({ role: 'user', content: prose(text) }, more),
  assistant: (text, more = {}) =>
    message({ role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm' }, ...prose(text)] }, more),
  /** A tool call and its result. */
  tool: (name, input, text = '', isError = false, id = randomUUID()) => [
    message({ role: 'assistant', content: [{ type: 'toolCall', id, name, arguments: input }] }),
    message({ role: 'toolResult', toolCallId: id, toolName: name, content: prose(text), isError }),
  ],
};

/** Writes a session in which each entry follows the one before, unless it names its parent. Gives its path. */
export function piSession(
  box,
  entries,
  { cwd = box.project, id = randomUUID(), folder = `~/.pi/agent/sessions/${toFolderName(cwd)}` } = {},
) {
  const linked = entries.flat().map((each, at, all) => ({ parentId: all[at - 1]?.id ?? null, ...each }));
  const path = box.path(`${folder}/2026-03-04T10-00-00-000Z_${id}.jsonl`);
  box.write({ [path]: jsonl([entry('session', { version: 3, id, cwd }), ...linked]) });
  return path;
}
