import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { cursor } from '../../src/agents/cursor/agent.ts';
import { list } from '../../src/library.ts';
import {
  cursorChats,
  cursorDatabase,
  cursorLine,
  cursorRow,
  cursorTranscript,
  cursorWorkspace,
} from '../support/cursor.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { insert, NEEDS_SQLITE, runSql } from '../support/sqlite.ts';

const { user, assistant, tool } = cursorLine;
const read = (box, options) => readSource(cursor, box, options);
const sorted = async (box, options) => contents(await read(box, options)).sort();

describe('transcripts', () => {
  test('give what was said, run, planned and edited, at the time of the prompt', async () => {
    const box = scratch();
    cursorTranscript(box, [
      { role: 'user', message: { content: [{ type: 'text', text: '<user_info>OS: linux</user_info>' }] } },
      user('Fix the queue', '<timestamp>Sunday, Aug 2, 2026, 3:51 AM (UTC+5:30)</timestamp>\n<rules>Be brief</rules>'),
      assistant('On it.\n\n[REDACTED]'),
      tool('Read', { path: box.path('read.go') }),
      tool('Shell', { command: 'go test' }),
      tool('StrReplace', { path: box.path('queue.go') }),
      tool('ApplyPatch', '*** Begin Patch\n*** Add File: new.go\n'),
      tool('CreatePlan', { name: 'Queue', plan: 'Use a table' }),
      { type: 'turn_ended', status: 'success' },
    ]);
    const found = await read(box);
    assert.deepEqual(turns(found), [
      'user: Fix the queue',
      'assistant: On it.',
      'command: go test',
      'plan: Use a table',
    ]);
    assert.deepEqual(
      [found.entries[0].files, found.entries[3].time],
      [['queue.go', 'new.go'], Date.parse('2026-08-01T22:21Z')],
    );
  });

  test('are placed by their paths where a folder could be named for two directories', async () => {
    const box = scratch();
    const inFolder = (text, cwd) =>
      cursorTranscript(box, [user(text), tool('Read', { path: join(cwd, 'a.go') })], { cwd });
    inFolder('subfolder', box.path('two'));
    inFolder('neighbour', box.path('../shop-two'));
    cursorTranscript(box, [user('either')], { cwd: box.path('two') });
    cursorTranscript(box, [user('top')]);
    cursorTranscript(box, [user('elsewhere')], { cwd: box.path('../other') });
    assert.deepEqual(await sorted(box), ['subfolder', 'top']);
    assert.equal((await sorted(box, { allProjects: true })).length, 5);
  });

  test("follow Cursor's variables, and a subagent's id names the chat above it", async () => {
    const box = scratch();
    const path = cursorTranscript(box, [user('moved')], { id: 'chat', root: '~/xdg/cursor' });
    box.write({ [join(dirname(path), 'subagents', 'worker.jsonl')]: JSON.stringify(user('inner')) });
    for (const env of [{ CURSOR_CONFIG_DIR: box.path('~/xdg/cursor') }, { XDG_CONFIG_HOME: box.path('~/xdg') }]) {
      const found = await read(box, { env: { ...env, CURSOR_CONVERSATION_ID: 'worker' } });
      assert.deepEqual([contents(found), found.asking], [['moved'], ['worker', 'chat']]);
    }
  });
});

describe("the editor's database", NEEDS_SQLITE, () => {
  const said = (text) => ({ type: 1, text });
  const saying = (id, chat = {}) => ({ id, bubbles: [said(id)], ...chat });
  const called = (name, params, result = {}, more = {}) => ({
    type: 2,
    toolFormerData: {
      name,
      status: 'completed',
      params: JSON.stringify(params),
      result: JSON.stringify(result),
      ...more,
    },
  });

  test('gives the listed messages in order, with results, and counts broken rows', async () => {
    const box = scratch();
    const bubbles = [
      { ...said('Fix the queue'), createdAt: '2026-03-05T10:00:00Z' },
      { type: 2, capabilityType: 30, text: '', thinking: { text: 'hm' } },
      called('run_terminal_command_v2', { command: 'go test' }, { output: 'FAIL queue', exitCodeV2: 1 }),
      called('read_file', { targetFile: 'read.go' }, { contents: 'file contents' }),
      called('edit_file_v2', { relativeWorkspacePath: box.path('queue.go') }),
      called('search_replace', { relativeWorkspacePath: 'refused.go' }, {}, { userDecision: 'rejected' }),
      called('create_plan', { plan: 'Use a table' }),
      { ...said('A background task finished'), isSimulatedMsg: true },
      '{"type":2,"te',
      { type: 2, text: 'Fixed' },
    ];
    const latestConversationSummary = { summary: { summary: 'So far' }, lastBubbleId: 'c-6' };
    const taken = cursorRow('bubbleId:c:unlisted', said('taken back')) + cursorRow('composerData:broken', '{"na');
    const asBlobs = 'UPDATE cursorDiskKV SET value = CAST(value AS BLOB);';
    cursorChats(
      box,
      [{ id: 'c', name: 'Queue work', text: 'a draft', bubbles, latestConversationSummary }],
      taken + asBlobs,
    );
    const found = await read(box);
    assert.deepEqual(turns(found), [
      'user: Fix the queue',
      'command: go test',
      'error: FAIL queue',
      'plan: Use a table',
      'summary: So far',
      'assistant: Fixed',
    ]);
    const [{ files, time }, { exitCode }] = found.entries;
    assert.deepEqual([files, time, exitCode], [['queue.go'], Date.parse('2026-03-05T10:00Z'), 1]);
    assert.deepEqual([found.units[0].last.title, found.warnings.map(({ count }) => count)], ['Queue work', [1]]);
  });

  test('places a chat by any of the lists, else by its files, and leaves out subagents', async () => {
    const box = scratch();
    const unplaced = (id, chat = {}) => saying(id, { folder: null, ...chat });
    const originalFileStates = { [pathToFileURL(box.path('src/a.go')).href]: {} };
    cursorWorkspace(box, 'ours', box.project, ['listed']);
    cursorWorkspace(box, 'theirs', box.path('../other'), ['listed elsewhere']);
    const value = { allComposers: [{ composerId: 'header', workspaceIdentifier: { id: 'ours' } }] };
    const lists = `CREATE TABLE composerHeaders (composerId, workspaceId); INSERT INTO composerHeaders VALUES ('table', 'ours');
      ${insert('ItemTable', { key: 'composer.composerHeaders', value })}`;
    const chats = [
      saying('own', { subagentComposerIds: ['child'] }),
      saying('child'),
      saying('other', { folder: box.path('../other') }),
      { id: 'old', conversation: [{ ...said('inline'), bubbleId: 'b' }] },
      ...['listed', 'header', 'table', 'nowhere'].map((id) => unplaced(id)),
      ...['edited', 'listed elsewhere'].map((id) => unplaced(id, { originalFileStates })),
    ];
    cursorChats(box, chats, lists);
    assert.deepEqual(await sorted(box), ['edited', 'header', 'inline', 'listed', 'own', 'table']);
  });

  test('speaks for a chat that has a transcript too, unless it cannot be read', async () => {
    const box = scratch();
    cursorChats(box, [{ id: 'c', folder: null, bubbles: [said('from the database')] }]);
    cursorTranscript(box, [user('from the transcript')], { id: 'c' });
    assert.deepEqual(await sorted(box), ['from the database']);
    const found = await read(box.write({ [cursorDatabase(box)]: 'This is no database, but a long enough text.' }));
    assert.deepEqual([contents(found), found.errors.length], [['from the transcript'], 1]);
  });

  test('shows a new chat, a replaced message, an update of the same length and a deletion at the next call', async () => {
    const box = scratch();
    const titles = async () => (await list({ kind: 'turn' }, within(box))).memories.map(({ title }) => title).sort();
    const path = cursorChats(box, [saying('first')]);
    assert.deepEqual(await titles(), ['first']);
    cursorChats(box, [saying('second')], cursorRow('bubbleId:first:first-0', said('fixed')));
    assert.deepEqual(await titles(), ['fixed', 'second']);
    runSql(path, "UPDATE cursorDiskKV SET value = replace(value, 'fixed', 'mixed');");
    assert.deepEqual(await titles(), ['mixed', 'second']);
    runSql(path, "DELETE FROM cursorDiskKV WHERE key = 'composerData:first';");
    assert.deepEqual(await titles(), ['second']);
  });
});
