import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { environmentOf } from '../../src/project/environment.ts';
import { editorUserFolder } from '../../src/readers/vscode.ts';
import { jsonl } from './scratch.ts';

const TIME = '2026-03-04T10:00:00.000Z';
const event = (type, data, more = {}) => ({ type, data, id: randomUUID(), timestamp: TIME, ...more });

/** Events of a session of the Copilot CLI. */
export const copilotEvent = {
  event,
  user: (content, data = {}, more = {}) =>
    event('user.message', { content, transformedContent: `<current_datetime/>${content}`, ...data }, more),
  assistant: (content, more = {}) => event('assistant.message', { content }, more),
  /** A tool call and its result. */
  tool: (toolName, input, content = '', data = {}, toolCallId = randomUUID()) => [
    event('tool.execution_start', { toolCallId, toolName, arguments: input }),
    event('tool.execution_complete', { toolCallId, success: true, result: { content }, ...data }),
  ],
};

/** Writes a session's `events.jsonl`, and gives its path. */
export function copilotSession(
  box,
  events,
  { cwd = box.project, id = randomUUID(), home = '~/.copilot', context = { cwd } } = {},
) {
  const path = box.path(`${home}/session-state/${id}/events.jsonl`);
  box.write({ [path]: jsonl([event('session.start', { sessionId: id, startTime: TIME, context }), ...events.flat()]) });
  return path;
}

export const vscodeUser = (box, product = 'Code') => editorUserFolder(product, environmentOf(box.env));

/** One request of a chat in VS Code, with the parts of its response. */
export const vscodeRequest = (text, response = [], more = {}) => ({
  requestId: `request_${randomUUID()}`,
  timestamp: Date.parse(TIME),
  message: { text },
  response,
  ...more,
});

/** Writes a chat, as a log that ends with `changes` or as one `whole` document, and gives its path. */
export function vscodeChat(box, requests, options = {}) {
  const { id = randomUUID(), user = vscodeUser(box), workspace = 'a1', changes = [], whole = false } = options;
  const { opened = { folder: pathToFileURL(box.project).href } } = options;
  const chat = { version: 3, sessionId: id, creationDate: Date.parse(TIME), requests };
  const folder = join(user, 'workspaceStorage', workspace);
  const path = join(folder, 'chatSessions', `${id}.${whole ? 'json' : 'jsonl'}`);
  box.write({
    [join(folder, 'workspace.json')]: JSON.stringify(opened),
    [path]: whole ? JSON.stringify(chat) : jsonl([{ kind: 0, v: chat }, ...changes]),
  });
  return path;
}
