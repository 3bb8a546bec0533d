import { pathToFileURL } from 'node:url';
import { jsonl } from './scratch.ts';
import { insert, runSql } from './sqlite.ts';

const step = (source, type, fields) => ({ source, type, status: 'DONE', ...fields });
const asJsonTexts = (args) =>
  Object.fromEntries(Object.entries(args).map(([key, value]) => [key, JSON.stringify(value)]));

/** Steps of a transcript. */
export const antigravityStep = {
  user: (text) =>
    step('USER_EXPLICIT', 'USER_INPUT', {
      content: `<USER_REQUEST>\n${text}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nIt is noon.\n</ADDITIONAL_METADATA>`,
    }),
  /** A reply with its calls, each as `[name, arguments]`. */
  reply: (content, ...calls) =>
    step('MODEL', 'PLANNER_RESPONSE', {
      content,
      thinking: 'Hm',
      tool_calls: calls.map(([name, args]) => ({ name, args: asJsonTexts(args) })),
    }),
  result: (text, more = {}) =>
    step('MODEL', 'GENERIC', { content: `Created At: 1\nCompleted At: 2\n${text}`, ...more }),
  system: (type, content) => step('SYSTEM', type, { content }),
};

/** Writes a transcript whose steps are numbered in order, unless they have a number. */
export function antigravityTranscript(
  box,
  steps,
  { id = 'talk', home = '~/.gemini/antigravity-cli', name = 'transcript.jsonl' } = {},
) {
  const numbered = steps.map((each, at) => ({ step_index: at, created_at: '2026-03-04T10:00:00Z', ...each }));
  box.write({ [`${home}/brain/${id}/.system_generated/logs/${name}`]: jsonl(numbered) });
}

/** Writes the database that says where each conversation belongs. */
export function antigravitySummaries(box, conversations = [{ id: 'talk' }]) {
  const rows = conversations.map(({ id, cwd = box.project, parent = '' }) =>
    insert('conversation_summaries', {
      conversation_id: id,
      workspace_uris: [pathToFileURL(cwd).href],
      parent_conversation_id: parent,
    }),
  );
  const table = 'CREATE TABLE conversation_summaries (conversation_id, title, workspace_uris, parent_conversation_id);';
  runSql(box.path('~/.gemini/antigravity-cli/conversation_summaries.db'), table + rows.join(''));
}
