import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { guessFullFolderName } from '../../src/agents/claude-code/slug.ts';
import { jsonl } from './scratch.ts';

const said = (type, content, extra) => ({
  type,
  uuid: randomUUID(),
  timestamp: '2026-03-04T10:00:00.000Z',
  message: { role: type, content },
  ...extra,
});

/** Lines of a Claude Code transcript. */
export const claudeLine = {
  user: (content, extra = {}) => said('user', content, extra),
  assistant: (content, extra = {}) =>
    said('assistant', typeof content === 'string' ? [{ type: 'text', text: content }] : content, extra),
  bash: (command) => said('assistant', [{ type: 'tool_use', id: 'toolu_1', name: 'Bash', input: { command } }]),
  toolResult: (content) => said('user', [{ type: 'tool_result', tool_use_id: 'toolu_1', content }]),
  /** A tool call and its result, as two lines. */
  tool(name, input, content = '', isError = name === 'Bash' ? false : undefined) {
    const id = `toolu_${randomUUID()}`;
    return [
      said('assistant', [{ type: 'tool_use', id, name, input }]),
      said('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }]),
    ];
  },
  compaction: (summary) => said('user', summary, { isCompactSummary: true }),
};

/** The result of a call that the person refused, perhaps with some words. */
export const claudeRefusal = (words = undefined) =>
  `The user doesn't want to proceed with this tool use. ${words ? `To go on, the user said:\n${words}` : 'STOP.'}`;

export const claudeFolder = (box, cwd = box.project) => box.path(`~/.claude/projects/${guessFullFolderName(cwd)}`);

/** Writes a transcript and gives its path. */
export function claudeTranscript(box, lines, { cwd = box.project, session = randomUUID(), folder } = {}) {
  const path = join(folder ?? claudeFolder(box, cwd), `${session}.jsonl`);
  box.write({ [path]: jsonl(lines.flat().map((line) => ({ cwd, sessionId: session, ...line }))) });
  return path;
}

/** Writes auto-memory files, given by name, and gives their folder. */
export function claudeMemory(box, files, cwd = box.project) {
  const folder = join(claudeFolder(box, cwd), 'memory');
  for (const [name, text] of Object.entries(files)) box.write({ [`${folder}/${name}`]: text });
  return folder;
}
