import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { environmentOf } from '../../src/project/environment.ts';
import { editorUserFolder } from '../../src/readers/vscode.ts';
import { jsonl } from './scratch.ts';
import { insert, runSql } from './sqlite.ts';

const line = (role, ...content) => ({ role, message: { content } });

/** Lines of a Cursor transcript. */
export const cursorLine = {
  user: (text, before = '') => line('user', { type: 'text', text: `${before}<user_query>\n${text}\n</user_query>` }),
  assistant: (text) => line('assistant', { type: 'text', text }),
  tool: (name, input) => line('assistant', { type: 'text', text: '[REDACTED]' }, { type: 'tool_use', name, input }),
};

/** Writes a transcript and gives its path. */
export function cursorTranscript(box, lines, { cwd = box.project, id = randomUUID(), root = '~/.cursor' } = {}) {
  const slug = cwd.replace(/[^A-Za-z\d]+/g, '-').replace(/^-/, '');
  const path = box.path(`${root}/projects/${slug}/agent-transcripts/${id}/${id}.jsonl`);
  box.write({ [path]: jsonl(lines) });
  return path;
}

const TABLES = ['ItemTable', 'cursorDiskKV']
  .map((name) => `CREATE TABLE IF NOT EXISTS ${name} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);\n`)
  .join('');

export const cursorUserFolder = (box) => editorUserFolder('Cursor', environmentOf(box.env));
export const cursorDatabase = (box) => join(cursorUserFolder(box), 'globalStorage', 'state.vscdb');
export const cursorRow = (key, value) => insert('cursorDiskKV', { key, value });

/** Adds chats to the editor's database. Each is `{id, folder, bubbles}`, with any more fields of its row. */
export function cursorChats(box, chats, sql = '') {
  const rows = chats.flatMap(({ id = randomUUID(), folder = box.project, bubbles = [], ...fields }) => [
    cursorRow(`composerData:${id}`, {
      createdAt: Date.parse('2026-03-04T10:00:00Z'),
      workspaceIdentifier: folder ? { uri: { fsPath: folder } } : undefined,
      fullConversationHeadersOnly: bubbles.map((_, at) => ({ bubbleId: `${id}-${at}` })),
      blobEncryptionKey: 'a key of the chat',
      ...fields,
    }),
    ...bubbles.map((bubble, at) => cursorRow(`bubbleId:${id}:${id}-${at}`, bubble)),
  ]);
  return runSql(cursorDatabase(box), TABLES + rows.join('') + sql);
}

/** Writes a workspace for a folder, with its own list of chats. */
export function cursorWorkspace(box, name, folder, chats = []) {
  const path = join(cursorUserFolder(box), 'workspaceStorage', name);
  box.write({ [join(path, 'workspace.json')]: JSON.stringify({ folder: pathToFileURL(folder).href }) });
  const value = { allComposers: chats.map((composerId) => ({ composerId })) };
  runSql(join(path, 'state.vscdb'), TABLES + insert('ItemTable', { key: 'composer.composerData', value }));
}
