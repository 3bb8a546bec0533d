import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { jsonl } from './scratch.ts';

const TIME = '2026-03-04T10:00:00.000Z';
const message = (type, content, more) => ({ id: randomUUID(), timestamp: TIME, type, content, ...more });

/** Records of a Gemini CLI chat. */
export const geminiRecord = {
  user: (text, more = {}) => message('user', [{ text }], more),
  gemini: (text, more = {}) => message('gemini', text, more),
  /** A tool call as it is logged: scheduled, then finished, then repeated to the model. */
  tool(name, args, output = '', more = {}) {
    const [asking, id] = [message('gemini', ''), randomUUID()];
    const result = [{ functionResponse: { id, name, response: { output } } }];
    return [
      asking,
      { ...asking, toolCalls: [{ id, name, args, status: 'scheduled' }] },
      { ...asking, toolCalls: [{ id, name, args, status: 'success', result, ...more }] },
      message('user', result),
    ];
  },
};

/**
 * Writes a chat, as a log or as one `whole` document, and gives its path. A `cwd` of `null` leaves the folder
 * unmarked.
 */
export function geminiChat(box, records, options = {}) {
  const { cwd = box.project, id = randomUUID(), folder = basename(cwd), root = '~/.gemini', whole = false } = options;
  const header = { sessionId: id, startTime: TIME, kind: 'main' };
  const path = box.path(
    `${root}/tmp/${folder}/chats/session-2026-03-04T10-00-${id.slice(0, 8)}.${whole ? 'json' : 'jsonl'}`,
  );
  box.write({
    [path]: whole ? JSON.stringify({ ...header, messages: records }, null, 2) : jsonl([header, ...records.flat()]),
  });
  if (cwd) box.write({ [`${root}/tmp/${folder}/.project_root`]: cwd });
  return path;
}
