import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pi } from '../../src/agents/pi/agent.ts';
import { liveTurns } from '../support/live-turns.ts';
import { piEntry, piSession } from '../support/pi.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool, message, entry } = piEntry;

test('gives speech, commands, edits and summaries, and nothing injected or kept from the model', async () => {
  const box = scratch();
  piSession(box, [
    entry('session_info', { name: 'Retries' }),
    message({ role: 'system', content: 'You are pi' }),
    user('<skill name="fix" location="/s">\nSteps\n</skill>\n\nFix the retries'),
    entry('custom_message', { content: 'From an extension' }),
    tool('bash', { command: 'npm test' }, 'expected 5\n\nCommand exited with code 3', true),
    tool('edit', { path: 'src/retry.ts' }),
    tool('write', { path: 'locked.ts' }, 'EACCES', true),
    assistant('Fixed'),
    message({ role: 'bashExecution', command: 'make', output: '', exitCode: 0 }),
    message({ role: 'bashExecution', command: 'vault login', output: '', excludeFromContext: true }),
    entry('compaction', { summary: 'Retries were fixed' }),
  ]);
  assert.deepEqual(await liveTurns(pi, box), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'assistant: Fixed',
    'command: make',
    'summary: Retries were fixed',
  ]);
  const { entries, units } = await readSource(pi, box);
  assert.deepEqual([entries[0].files, units[0].last.title], [['src/retry.ts'], 'Retries']);
});

test('leaves out an abandoned branch, through entries of any type', async () => {
  const box = scratch();
  piSession(box, [
    user('Start'),
    assistant('Started', { id: 'fork' }),
    user('Use polling'),
    assistant('Polling it is'),
    entry('branch_summary', { parentId: 'fork', summary: 'Polling was tried' }),
    entry('not_yet_invented', {}),
    user('Use a queue'),
  ]);
  assert.deepEqual(await liveTurns(pi, box), ['user: Start', 'assistant: Started', 'user: Use a queue']);
});

test('a turn keeps its id in a fork, and when an old file is given ids', async () => {
  const box = scratch();
  const shared = user('Start');
  piSession(box, [shared, user('Start')]);
  piSession(box, [{ ...shared, id: undefined, parentId: undefined }]);
  const { entries } = await readSource(pi, box);
  assert.deepEqual([entries.length, new Set(entries.map(({ id }) => id)).size], [3, 2]);
});

test("follows pi's variables, and places a session by its header", async () => {
  const box = scratch();
  piSession(box, [user('usual')]);
  piSession(box, [user('neighbour')], { cwd: `${box.project}-two` });
  piSession(box, [user('moved')], { folder: '~/agent/sessions/--link--' });
  const running = piSession(box, [user('chosen')], { folder: '~/flat' });
  piSession(box, [user('stranger')], { folder: '~/flat', cwd: box.home });
  const read = (env) => liveTurns(pi, box, { env });
  assert.deepEqual(await read({}), ['user: usual']);
  assert.deepEqual(await read({ PI_CODING_AGENT_DIR: '~/agent' }), ['user: moved']);
  assert.deepEqual(await read({ PI_CODING_AGENT_SESSION_DIR: '~/flat' }), ['user: usual', 'user: chosen']);
  assert.deepEqual(await read({ PI_SESSION_FILE: running }), ['user: usual', 'user: chosen']);
  assert.deepEqual((await readSource(pi, box, { env: { PI_SESSION_ID: 'now' } })).asking, ['now']);
});
