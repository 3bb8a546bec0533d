import { randomUUID } from 'node:crypto';
import { toFolderName } from '../../src/agents/qwen-code/source.ts';
import { jsonl } from './scratch.ts';

const line = (type, fields) => ({ uuid: randomUUID(), timestamp: '2026-03-04T10:00:00.000Z', type, ...fields });

/** Lines of a Qwen Code chat. */
export const qwenLine = {
  user: (text, more = {}) => line('user', { message: { role: 'user', parts: [{ text }] }, ...more }),
  assistant: (text, more = {}) =>
    line('assistant', { message: { role: 'model', parts: [{ text: 'Hm', thought: true }, { text }] }, ...more }),
  system: (subtype, systemPayload = {}, more = {}) => line('system', { subtype, systemPayload, ...more }),
  /** A tool call and its result. */
  tool(name, args, text = '', status = 'success', id = randomUUID()) {
    const response = { [status === 'success' ? 'output' : 'error']: text };
    return [
      line('assistant', { message: { role: 'model', parts: [{ functionCall: { id, name, args } }] } }),
      line('tool_result', {
        message: { role: 'user', parts: [{ functionResponse: { id, name, response } }] },
        toolCallResult: { callId: id, status },
      }),
    ];
  },
};

/** Writes a chat in which each line follows the one before, unless it names its parent. Gives its path. */
export function qwenChat(
  box,
  lines,
  { cwd = box.project, id = randomUUID(), data = '~/.qwen', folder = 'chats' } = {},
) {
  const linked = lines
    .flat()
    .map((each, at, all) => ({ parentUuid: all[at - 1]?.uuid ?? null, sessionId: id, cwd, ...each }));
  const path = box.path(`${data}/projects/${toFolderName(cwd)}/${folder}/${id}.jsonl`);
  box.write({ [path]: jsonl(linked) });
  return path;
}
