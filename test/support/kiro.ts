import { randomUUID } from 'node:crypto';
import { jsonl } from './scratch.ts';

const line = (kind, data) => ({ version: 'v1', kind, data: { message_id: randomUUID(), ...data } });
const block = (kind, data) => ({ kind, data });

/** Lines of a session of CLI 2. */
export const kiroLine = {
  line,
  user: (text) => line('Prompt', { content: [block('text', text)], meta: { timestamp: 1772618400 } }),
  assistant: (text) => line('AssistantMessage', { content: [block('text', text)] }),
  /** A tool call and its result, which is a text or an object. */
  tool(name, input, result = '', status = 'success', toolUseId = randomUUID()) {
    const content = [block(typeof result === 'string' ? 'text' : 'json', result)];
    return [
      line('AssistantMessage', { content: [block('toolUse', { toolUseId, name, input })] }),
      line('ToolResults', { content: [block('toolResult', { toolUseId, status, content })] }),
    ];
  },
};

/** A line of the editor's log. */
export const kiroRow = ({ id = randomUUID(), ...payload }) => ({ id, timestamp: '2026-03-04T10:00:00Z', payload });

/** Writes a session of CLI 2, with these fields in its description. Gives the path of that. */
export function kiroSession(box, lines, { id = randomUUID(), home = '~/.kiro', ...fields } = {}) {
  const path = box.path(`${home}/sessions/cli/${id}.json`);
  const description = { cwd: box.project, created_at: '2026-03-04T10:00:00Z', session_created_reason: 'subagent' };
  box.write({ [path]: JSON.stringify({ ...description, ...fields }), [`${path}l`]: jsonl(lines.flat()) });
  return path;
}
