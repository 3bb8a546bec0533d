import assert from 'node:assert/strict';
import { test } from 'node:test';
import { kiro } from '../../src/agents/kiro/agent.ts';
import { kiroLine, kiroRow, kiroSession } from '../support/kiro.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const { user, assistant, tool, line } = kiroLine;
const toRows = (payloads) => jsonl(payloads.map(kiroRow));

function editorSession(box, payloads, subagent = []) {
  const folder = '~/.kiro/sessions/0123456789abcdef/sess_one';
  box.write({
    [`${folder}/session.json`]: JSON.stringify({ workspacePaths: [box.project] }),
    [`${folder}/messages.jsonl`]: toRows(payloads),
    [`${folder}/sub-executions/child.jsonl`]: toRows(subagent),
  });
}

test("CLI 2 gives speech, commands, edits, summaries and a subagent's report, at the time of the prompt", async () => {
  const box = scratch();
  const lines = [
    user('Fix the retries'),
    tool('shell', { command: 'npm test' }, { exit_status: 'exit status: 3', stdout: '', stderr: 'expected 5' }),
    tool('write', { command: 'create', path: 'retry.ts' }),
    tool('write', { command: 'create', path: 'locked.ts' }, 'Denied', 'error'),
    line('Compaction', { summary: 'Retries were fixed' }),
    assistant('Fixed'),
  ];
  kiroSession(box, lines, { id: 'main', title: 'Retries', created_at: '2026-01-01T00:00:00Z', home: '~/moved' });
  kiroSession(box, [user('Look'), assistant('Seen')], { parent_session_id: 'main', home: '~/moved' });
  kiroSession(box, [user('Elsewhere')], { cwd: box.tmp });
  const options = { env: { KIRO_HOME: '~/moved', KIRO_SESSION_ID: 'main' } };
  assert.deepEqual(await liveTurns(kiro, box, options), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'summary: Retries were fixed',
    'finding: Seen',
    'assistant: Fixed',
  ]);
  const { entries, units, asking } = await readSource(kiro, box, options);
  assert.deepEqual(
    [entries[0].files, units[0].last.title, entries.at(-1).time, asking[0]],
    [['retry.ts'], 'Retries', 1772618400000, 'main'],
  );
});

test('the editor gives the same, less what was reverted, injected or written again', async () => {
  const box = scratch();
  const call = (toolCallId, toolName, args) => ({ type: 'tool_call', toolCallId, toolName, args });
  const payloads = [
    { type: 'session_start', content: 'You are Kiro' },
    { type: 'user', content: 'Fix the retries', id: 'first' },
    { type: 'user', content: 'Go on', _meta: { kiro: { syntheticUserMessageReason: 'hook' } } },
    { type: 'assistant', content: 'Hm', operationType: 'Reasoning' },
    call('a', 'execute_bash', { command: 'npm test' }),
    { type: 'tool_result', toolCallId: 'a', content: 'Output:\nexpected 5\n\nExit Code: 3', success: true },
    call('b', 'fs_write', { path: 'refused.ts' }),
    { type: 'tool_result', toolCallId: 'b', status: 'denied' },
    { type: 'sub_agent_complete', response: 'Seen' },
    { type: 'user', content: 'Try fifty', id: 'second' },
    { type: 'tombstone', kind: 'checkpoint_revert', effectiveFromMessageId: 'second' },
    { type: 'user', content: 'Keep five' },
    { type: 'tombstone', kind: 'summarization', effectiveFromMessageId: 'first' },
    { type: 'assistant', content: 'Retries were fixed', operationType: 'Summary' },
    { type: 'user', content: 'Keep five', id: 'compact_1_third' },
  ];
  editorSession(box, payloads);
  assert.deepEqual(await liveTurns(kiro, box), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'finding: Seen',
    'user: Keep five',
    'summary: Retries were fixed',
  ]);
  editorSession(box, payloads.slice(0, 8), [
    { type: 'user', content: 'Edit' },
    call('c', 'str_replace', { path: 'retry.ts' }),
  ]);
  assert.deepEqual((await readSource(kiro, box)).entries[0].files, ['retry.ts']);
});

test("a message comes back once from a session, a rewind's copy and a conversion", () => {
  const box = scratch();
  const shared = user('queue shared');
  kiroSession(box, [shared], { id: 'first' });
  kiroSession(box, [shared, user('queue anew')], { parent_session_id: 'first', session_created_reason: 'rewind' });
  editorSession(box, [{ type: 'user', content: 'queue shared', id: shared.data.message_id }]);
  const { memories } = box.recall('list', '--kind', 'turn');
  assert.equal(memories.length, 2);
});

test("a broken description is an error, and does not bring another project's session in", async () => {
  const box = scratch();
  const path = kiroSession(box, [user('Elsewhere')], { cwd: box.tmp });
  box.write({ [path]: '{"cwd":' });
  const { entries, errors } = await readSource(kiro, box);
  assert.deepEqual([entries, errors.map(({ message }) => message.includes(path))], [[], [true]]);
});

test('doctor names the stores that are not read', { skip: process.platform !== 'linux' }, () => {
  const box = scratch({
    '~/.kiro/settings/cli.json': '{}',
    '~/.local/share/kiro-cli/data.sqlite3': 'x',
    '~/.config/Kiro/User/globalStorage/kiro.kiroagent/workspace-sessions/a/b.json': '{}',
  });
  assert.match(box.call('recall', ['doctor', '--text']).stdout, /data\.sqlite3.*login.*workspace-sessions/s);
});
