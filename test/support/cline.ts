import { randomUUID } from 'node:crypto';

export const CLINE_TIME = Date.parse('2026-03-04T10:00:00Z');
export const CLINE_DATA = '~/.cline/data';

const message = (role, content, more = {}) => ({ id: randomUUID(), role, content, ts: CLINE_TIME, ...more });
const prose = (text) => [{ type: 'text', text }];

/** Messages of Cline's current format. */
export const clineMessage = {
  user: (text, more = {}) => message('user', prose(text), more),
  assistant: (text, more = {}) => message('assistant', prose(text), more),
  /** A tool call and its result. */
  tool(name, input, content = '', is_error = undefined) {
    const id = randomUUID();
    return [
      message('assistant', [{ type: 'tool_use', id, name, input }]),
      message('user', [{ type: 'tool_result', tool_use_id: id, name, content, is_error }]),
    ];
  },
};

/** Writes a session of the current format, and gives its path without the ending. */
export function clineSession(box, messages, options = {}) {
  const {
    id = randomUUID(),
    cwd = box.project,
    metadata = {},
    agent = 'lead',
    store = `${CLINE_DATA}/sessions`,
  } = options;
  const stem = box.path(`${store}/${id}/${id}`);
  box.write({
    [`${stem}.json`]: JSON.stringify({ session_id: id, cwd, started_at: '2026-03-04T10:00:00Z', metadata }),
    [`${stem}.messages.json`]: JSON.stringify({ version: 1, agent, messages: messages.flat() }),
  });
  return stem;
}

/** Writes a task of the earlier format. `shown` has `[say, text, more]` for each message, and `sent` what the model saw. */
export function clineTask(box, shown, { id = randomUUID(), base = CLINE_DATA, sent = [], item } = {}) {
  const folder = box.path(`${base}/tasks/${id}`);
  const messages = shown.map(([say, text, more], at) => ({
    ts: CLINE_TIME + at,
    say,
    text: typeof text === 'string' ? text : JSON.stringify(text),
    ...more,
  }));
  box.write({
    [`${folder}/ui_messages.json`]: JSON.stringify(messages),
    [`${folder}/api_conversation_history.json`]: JSON.stringify(sent),
    ...(item && { [`${folder}/history_item.json`]: JSON.stringify(item) }),
  });
  return folder;
}
