import { randomUUID } from 'node:crypto';
import { jsonl } from './scratch.ts';
import { zstdFrame } from './zstd.ts';

const TIME = '2026-03-04T10:00:00.000Z';
const line = (type, payload) => ({ timestamp: TIME, type, payload });
const event = (type, fields = {}) => line('event_msg', { type, ...fields });
const item = (role, ...texts) =>
  line('response_item', {
    type: 'message',
    role,
    content: texts.map((text) => ({ type: role === 'assistant' ? 'output_text' : 'input_text', text })),
  });

/** Lines of a Codex rollout. `user` and `assistant` give both streams' copies. */
export const codexLine = {
  line,
  event,
  item,
  turn: (id = randomUUID()) => event('task_started', { turn_id: id }),
  user: (text) => [item('user', text), event('user_message', { message: text })],
  assistant: (text) => [event('agent_message', { message: text }), item('assistant', text)],
  command: (cmd, id = randomUUID()) =>
    line('response_item', {
      type: 'function_call',
      name: 'exec_command',
      arguments: JSON.stringify({ cmd }),
      call_id: id,
    }),
  call: (name, input, id) =>
    line('response_item', { type: 'function_call', name, arguments: JSON.stringify(input), call_id: id }),
  /** A call's output: a command's if it has an exit code. */
  output(id, text, code = undefined) {
    const header = code === undefined ? '' : `Chunk ID: 1\nProcess exited with code ${code}\nOutput:\n`;
    return line('response_item', { type: 'function_call_output', call_id: id, output: header + text });
  },
  compaction: (message) => line('compacted', { message, replacement_history: [item('user', 'a copy').payload] }),
};

/** Writes a rollout and gives its path. `header` adds to its `session_meta`. */
export function codexRollout(box, lines, options = {}) {
  const { cwd = box.project, id = randomUUID(), time = TIME, header = {}, compressed = false } = options;
  const { folder = '~/.codex/sessions/2026/03/04', suffix = '' } = options;
  const meta = { ...line('session_meta', { id, timestamp: time, cwd, source: 'cli', ...header }), timestamp: time };
  const text = jsonl([meta, ...lines.flat()]);
  const path = box.path(`${folder}/rollout-2026-03-04T10-00-00-${id}${suffix}.jsonl${compressed ? '.zst' : ''}`);
  box.write({ [path]: compressed ? zstdFrame(text) : text });
  return path;
}

/** One block of Codex's `MEMORY.md`, with `facts` as its reusable knowledge. */
export const codexTaskGroup = (title, cwd, facts) =>
  `# Task Group: ${title}\nscope: ${title}\napplies_to: cwd=${cwd}; reuse_rule=reuse in this checkout\n\n` +
  `## Reusable knowledge\n\n${facts.map((fact) => `- ${fact}\n`).join('')}\n`;

/** Writes Codex's `MEMORY.md` with facts about the project, and gives its path. */
export function codexMemory(box, facts, cwd = box.project) {
  box.write({ '~/.codex/memories/MEMORY.md': codexTaskGroup('Work on the shop', cwd, facts) });
  return box.path('~/.codex/memories/MEMORY.md');
}
