// Builds the history database of opencode and its forks. A session is `{id, directory, title, parent, created, revert,
// messages}`, every key optional; its messages come from `user`, `assistant` and `summary`.
import { insert, runSql } from './sqlite.ts';

export const OPENCODE_DB = '~/.local/share/opencode/opencode.db';
export const START = Date.UTC(2026, 2, 4);

const SESSION_COLUMNS = `id TEXT PRIMARY KEY, project_id TEXT, parent_id TEXT, directory TEXT, title TEXT, revert TEXT,
  time_created INTEGER, time_updated INTEGER`;
const ROW_COLUMNS = 'session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT';
const COMMON = `PRAGMA journal_mode=WAL;
  CREATE TABLE IF NOT EXISTS project (id TEXT PRIMARY KEY, worktree TEXT);
  CREATE TABLE IF NOT EXISTS session_message (id TEXT PRIMARY KEY, type TEXT, seq INTEGER, ${ROW_COLUMNS});
  CREATE INDEX IF NOT EXISTS session_message_session_seq_idx ON session_message (session_id, seq);\n`;

export const SCHEMA_V1 = `${COMMON}
  CREATE TABLE IF NOT EXISTS session (${SESSION_COLUMNS});
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, ${ROW_COLUMNS});
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, ${ROW_COLUMNS});
  CREATE INDEX IF NOT EXISTS message_session_time_created_id_idx ON message (session_id, time_created, id);
  CREATE INDEX IF NOT EXISTS part_message_id_id_idx ON part (message_id, id);
  CREATE INDEX IF NOT EXISTS part_session_idx ON part (session_id);\n`;
export const SCHEMA_V2 = `${COMMON}CREATE TABLE IF NOT EXISTS session_v2 (${SESSION_COLUMNS});\n`;

const partOf = (part) => (typeof part === 'string' ? { type: 'text', text: part } : part);

/** A message of parts; a string is a text part. Add `time`, `columns` or more `data` by spreading. */
export const user = (...parts) => ({ role: 'user', parts: parts.map(partOf) });
export const assistant = (...parts) => ({ role: 'assistant', parts: parts.map(partOf) });
export const summary = (text) => ({ ...assistant(text), data: { summary: true } });

export const tool = (name, input, state = {}) => ({
  type: 'tool',
  tool: name,
  state: { status: 'completed', input, output: 'tool output', ...state },
});
export const shell = (command, state = {}) => tool('bash', { command }, state);

const padded = (number) => String(number).padStart(6, '0');
export const messageId = (session, index) => `msg_${session}_${padded(index)}`;
export const partId = (session, index, part) => `prt_${session}_${padded(index)}_${padded(part)}`;

/** The SQL for the message at `index` of a session, in the 1.x tables. */
export function messageSql(session, index, { role, parts, time = START + index * 1000, data = {}, columns = {} }) {
  const id = messageId(session, index);
  const row = { session_id: session, time_created: time, time_updated: time };
  const partRows = parts.map((part, at) =>
    insert('part', { id: partId(session, index, at), message_id: id, ...row, data: part }),
  );
  return (
    insert('message', { id, ...row, ...columns, data: { role, time: { created: time }, ...data } }) + partRows.join('')
  );
}

// In the 2.x tables a message is `{type, time, ...data}`.
function messageV2Sql(session, seq, { type, time = START + seq * 1000, ...data }) {
  const row = { id: messageId(session, seq), session_id: session, type, seq, time_created: time, time_updated: time };
  return insert('session_message', { ...row, data: { time: { created: time }, ...data } });
}

function sessionSql(box, session, index, generation) {
  const { id = `ses_${index}`, directory = box.project, title = 'A session', project = 'p1', messages = [] } = session;
  const { parent, revert, created = START + index * 3_600_000 } = session;
  const row = { id, project_id: project, parent_id: parent, directory, title, revert, time_created: created };
  const sqlOf = generation === 1 ? messageSql : messageV2Sql;
  const rows = messages.map((message, at) => sqlOf(id, at, { time: created + at * 1000, ...message }));
  return insert(generation === 1 ? 'session' : 'session_v2', { ...row, time_updated: created }) + rows.join('');
}

/** Adds sessions to a history database, which is made if need be, and gives its path. */
export function stockOpencode(box, sessions, { path = OPENCODE_DB, generation = 1, schema = '' } = {}) {
  const rows = sessions.map((session, index) => sessionSql(box, session, index, generation)).join('');
  return runSql(box.path(path), `${generation === 1 ? SCHEMA_V1 : SCHEMA_V2}${schema}BEGIN;\n${rows}COMMIT;`);
}

const SESSIONS_AT_ONCE = 50;

/**
 * A large history: `textOf(session, turn)` gives each turn, and each answer comes with `outputBytes` of tool output.
 * The defaults make 100,000 turns in about 400 MB. Sessions are `ses_0` and on; `appendTurn` adds to one.
 */
export function stockLargeOpencode(box, textOf, { sessions = 1000, turns = 100, outputBytes = 6000, ...options } = {}) {
  const line = 'src/module.ts:12: export const value = "output";\n';
  const read = tool('read', { filePath: 'src/module.ts' }, { output: line.repeat(outputBytes / line.length) });
  const sessionOf = (index) => ({
    id: `ses_${index}`,
    title: `Session ${index}`,
    created: START + index * 3_600_000,
    messages: Array.from({ length: turns }, (_, turn) =>
      turn % 2 === 0 ? user(textOf(index, turn)) : assistant({ type: 'step-start' }, read, textOf(index, turn)),
    ),
  });
  for (let first = 0; first < sessions; first += SESSIONS_AT_ONCE) {
    const length = Math.min(SESSIONS_AT_ONCE, sessions - first);
    stockOpencode(
      box,
      Array.from({ length }, (_, at) => sessionOf(first + at)),
      options,
    );
  }
  return box.path(options.path ?? OPENCODE_DB);
}

let appended = 900_000;

/** Adds a user's message, dated now, to the end of a session. */
export const appendTurn = (path, session, text) =>
  runSql(path, messageSql(session, appended++, { ...user(text), time: Date.now() }));
