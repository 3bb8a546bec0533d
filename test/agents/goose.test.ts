import assert from 'node:assert/strict';
import { test } from 'node:test';
import { goose } from '../../src/agents/goose/agent.ts';
import { gooseMessage, gooseSession } from '../support/goose.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { sortedContents } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE, runSql } from '../support/sqlite.ts';

const { user, assistant, tool } = gooseMessage;

test(
  "gives speech, commands, edits, a subagent's work and summaries, and nothing of Goose's own",
  NEEDS_SQLITE,
  async () => {
    const box = scratch();
    const home = '~/root/data';
    const messages = [
      user('Fix the retries'),
      user('It is noon', false),
      tool('shell', { command: 'npm test' }, 'expected 5\n\nCommand exited with code 3', { isError: true }).reverse(),
      tool('edit', { path: 'retry.ts' }),
      tool('write', { path: 'refused.ts' }, 'The user has declined to run this tool.'),
      tool('delegate', { instructions: 'Look' }, 'Seen', { _meta: { subagent_session_id: 'child' } }),
      user('Retries were fixed', false),
      assistant('The previous message is a summary.', false),
      user('Fix the retries'),
      assistant('Fixed'),
      user('/compact'),
      assistant('Compaction complete'),
    ];
    gooseSession(box, messages, { home, name: 'Retries' });
    const child = [user('Look'), tool('write', { path: 'notes.md' }), assistant('Seen')];
    gooseSession(box, child, { home, id: 'child', session_type: 'sub_agent' });
    gooseSession(box, [user('Not to be kept')], { home, id: 'hidden', session_type: 'hidden' });
    gooseSession(box, [user('Elsewhere')], { home, id: 'other', working_dir: box.tmp });
    const options = { env: { GOOSE_PATH_ROOT: box.path('~/root') } };
    assert.deepEqual(await liveTurns(goose, box, options), [
      'user: Fix the retries',
      'command: npm test (exit 3)',
      'error: expected 5',
      'finding: Seen',
      'summary: Retries were fixed',
      'assistant: Fixed',
    ]);
    const { entries, units } = await readSource(goose, box, options);
    assert.deepEqual([entries[0].files, units[0].last.title], [['retry.ts', 'notes.md'], 'Retries']);
  },
);

test('a fork adds no copies, deleted rows go, and the asking session is left out', NEEDS_SQLITE, () => {
  const box = scratch();
  const shared = user('queue shared');
  gooseSession(box, [shared, user('queue rewound')]);
  const path = gooseSession(box, [shared], { id: 'fork', extension_data: 'queue key' });
  gooseSession(box, [user('queue question')], { id: 'now' });
  const found = () => sortedContents(box.recall('search', 'queue', { env: { AGENT_SESSION_ID: 'now' } }).results);
  assert.deepEqual(found(), ['queue rewound', 'queue shared']);
  runSql(path, 'DELETE FROM messages WHERE id = 2;');
  assert.deepEqual(found(), ['queue shared']);
});

test('a broken row is counted, and a database of another layout is an error', NEEDS_SQLITE, async () => {
  const box = scratch();
  const path = gooseSession(box, [user('Whole'), { ...user(''), content_json: '[{' }]);
  const { entries, warnings } = await readSource(goose, box);
  assert.deepEqual([entries.length, warnings.map(({ code }) => code)], [1, ['rows_skipped']]);
  runSql(path, 'DROP TABLE sessions;');
  assert.match((await readSource(goose, box)).errors[0].message, /not a layout of Goose/);
});
