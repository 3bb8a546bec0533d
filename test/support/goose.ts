import { randomUUID } from 'node:crypto';
import { insert, runSql } from './sqlite.ts';

const TABLES = `
  CREATE TABLE IF NOT EXISTS sessions (id, name, description, session_type, working_dir, created_at, updated_at, extension_data);
  CREATE TABLE IF NOT EXISTS messages
    (id INTEGER PRIMARY KEY, message_id, session_id, role, content_json, created_timestamp, metadata_json);`;

const message = (role, block, userVisible = true) => ({
  message_id: randomUUID(),
  role,
  content_json: [block],
  created_timestamp: 1772618400,
  metadata_json: { userVisible },
});

/** Rows of `messages`. */
export const gooseMessage = {
  user: (text, isVisible = true) => message('user', { type: 'text', text }, isVisible),
  assistant: (text, isVisible = true) => message('assistant', { type: 'text', text }, isVisible),
  /** A tool call and its result, which has these other fields. */
  tool: (name, input, text = '', fields = {}, id = randomUUID()) => [
    message('assistant', { type: 'toolRequest', id, toolCall: { value: { name, arguments: input } } }),
    message('user', {
      type: 'toolResponse',
      id,
      toolResult: { value: { content: [{ type: 'text', text }], ...fields } },
    }),
  ],
};

/** Adds a session, with these columns, to the database. Gives the database's path. */
export function gooseSession(box, messages, { id = '20260304_1', home = '~/.local/share/goose', ...columns } = {}) {
  const session = { id, session_type: 'user', working_dir: box.project, created_at: '2026-03-04 10:00:00', ...columns };
  const rows = messages.flat().map((each) => insert('messages', { session_id: id, ...each }));
  return runSql(box.path(`${home}/sessions/sessions.db`), TABLES + insert('sessions', session) + rows.join(''));
}
