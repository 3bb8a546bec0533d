import { randomUUID } from 'node:crypto';
import { escapeName, toFolderName } from '../../src/agents/dsh/source.ts';
import { jsonl } from './scratch.ts';
import { zstdFrame } from './zstd.ts';

const TIME = Date.parse('2026-03-04T10:00:00Z');
const event = (type, data) => ({ type, time: TIME, data });
const prose = (text) => [{ type: 'text', text }];

/** Events of a DSH session log. */
export const dshEvent = {
  event,
  user: (text, kind = 'user') => event('user/message', { id: randomUUID(), content: prose(text), source: { kind } }),
  assistant: (text) => event('assistant/message', { message: { id: randomUUID(), content: prose(text) } }),
  bash: (command) => event('tool/call', { callId: randomUUID(), name: 'bash', arguments: JSON.stringify({ command }) }),
  /** A tool call and its result. */
  tool(name, input, text = '', callId = randomUUID()) {
    const message = { source: { kind: 'tool', callId }, role: 'tool', content: prose(text) };
    return [event('tool/call', { callId, name, arguments: JSON.stringify(input) }), event('tool/result', { message })];
  },
  title: (title) => event('session/title', { title }),
  compaction: (summary) => event('compaction/summary', { compactionId: randomUUID(), summary: prose(summary) }),
};

/** Writes a session log, one zstd frame a line unless `compressed` is false, and gives its path. */
export function dshSession(box, events, options = {}) {
  const { cwd = box.project, id = `session-${randomUUID()}`, version = 4, compressed = true, header = {} } = options;
  const { store = '~/.dsh/sessions' } = options;
  const records = [
    { type: 'session', version, id, createdAt: TIME, cwd, delegationDepth: 0, ...header },
    ...events.flat(),
  ];
  const name = `session${version > 0 ? `.v${version}` : ''}.jsonl${compressed ? '.zstd' : ''}`;
  const path = box.path(`${store}/${toFolderName(cwd)}/${escapeName(id)}/${name}`);
  const content = compressed ? Buffer.concat(records.map((record) => zstdFrame(jsonl([record])))) : jsonl(records);
  box.write({ [path]: content });
  return path;
}

/** Writes dsh-memo's notes, each a text or a whole record, and gives their path. */
export function dshNotes(box, notes) {
  const records = notes.map((note) => (typeof note === 'string' ? { time: TIME, text: note, tags: [] } : note));
  box.write({ '~/.dsh/memo/notes.jsonl': jsonl(records) });
  return box.path('~/.dsh/memo/notes.jsonl');
}
