import assert from 'node:assert/strict';
import { readFileSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { ohMyPi } from '../../src/agents/oh-my-pi/agent.ts';
import { pi } from '../../src/agents/pi/agent.ts';
import { liveTurns } from '../support/live-turns.ts';
import { ohMyPiSession } from '../support/oh-my-pi.ts';
import { piEntry, piSession } from '../support/pi.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool, message, entry } = piEntry;

test('gives every kind of turn, and as the user only what the person typed', async () => {
  const box = scratch();
  const report = '<task-result id="Look">\n<output>\n{"report":"Seen"}\n</output>\n</task-result>';
  const entries = [
    user('Fix the retries'),
    message({ role: 'user', content: 'Go on', attribution: 'agent' }),
    message({ role: 'user', content: 'Go on', synthetic: true }),
    tool('bash', { command: 'npm test' }, 'expected 5\n\nWall time: 0.1 seconds\n\nCommand exited with code 3', true),
    tool('edit', { input: '[a.ts#5DE1]\nPUT 1.=1:\n+five\n[b.ts#00AA]\nPUT 1.=1:\n+five' }),
    tool('write', { path: 'local://retries-plan.md', content: 'Back off' }),
    tool('write', { path: 'xd://tool' }),
    tool('ask', { questions: [{ question: 'How many?' }] }, 'User selected: Five'),
    tool('task', { tasks: [] }, 'Spawned agent'),
    entry('custom_message', { customType: 'async-result', content: report }),
    assistant('Fixed', { id: 'fork' }),
    user('Try fifty'),
    entry('custom_message', {
      customType: 'skill-prompt',
      content: 'A skill',
      details: { args: 'the notes' },
      parentId: 'fork',
    }),
  ];
  const path = ohMyPiSession(box, entries, { title: 'Retries' });
  const work = [user('Look'), tool('write', { path: 'c.ts' }), tool('yield', { data: { report: 'Seen' } })];
  ohMyPiSession(box, work, { folder: path.replace('.jsonl', '') });
  assert.deepEqual(await liveTurns(ohMyPi, box), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'plan: Back off',
    'answer: How many?\nUser selected: Five',
    'finding: Seen',
    'assistant: Fixed',
    'user: the notes',
  ]);
  const read = await readSource(ohMyPi, box);
  assert.deepEqual(
    read.entries.flatMap(({ files = [] }) => files),
    ['a.ts', 'b.ts', 'c.ts'],
  );
  assert.equal(read.units[0].last.title, 'Retries');
});

test('follows its variables and profiles, and shares a folder with pi without reading a log twice', async () => {
  const box = scratch();
  const folders = [
    '~/.other/agent',
    '~/.other/profiles/work/agent',
    '~/data/omp',
    '~/data/omp/profiles/work',
    '~/both',
  ];
  for (const folder of folders) ohMyPiSession(box, [user(folder)], { folder: `${folder}/sessions/-shop` });
  ohMyPiSession(box, [user('chosen')], { folder: '~/chosen' });
  for (const folder of ['~/both/sessions/--shop--', '~/chosen']) piSession(box, [user('pi')], { folder });
  const env = {
    PI_CONFIG_DIR: '.other',
    XDG_DATA_HOME: box.path('~/data'),
    PI_CODING_AGENT_DIR: '~/both',
    PI_CODING_AGENT_SESSION_DIR: '~/chosen',
  };
  assert.deepEqual(
    await liveTurns(ohMyPi, box, { env }),
    [...folders, 'chosen'].map((text) => `user: ${text}`),
  );
  assert.deepEqual(await liveTurns(pi, box, { env }), ['user: pi', 'user: pi']);
});

test('the session that was written last is asking, if the call comes from oh-my-pi', async () => {
  const box = scratch();
  const earlier = new Date(Date.now() - 60_000);
  utimesSync(ohMyPiSession(box, [user('Earlier')]), earlier, earlier);
  ohMyPiSession(box, [user('Now')], { id: 'now' });
  assert.deepEqual((await readSource(ohMyPi, box, { env: { OMPCODE: '1' } })).asking, ['now']);
  assert.deepEqual((await readSource(ohMyPi, box)).asking, []);
});

test('reads the logs that it has archived, and names one that is cut short', async () => {
  const box = scratch();
  const packed = gzipSync(readFileSync(ohMyPiSession(box, [user('Long ago')], { folder: box.tmp })));
  const folder = '~/.omp/agent/archive/sessions/-shop';
  box.write({ [`${folder}/whole.jsonl.gz`]: packed });
  assert.deepEqual(await liveTurns(ohMyPi, box), ['user: Long ago']);
  box.write({ [`${folder}/cut.jsonl.gz`]: packed.subarray(0, 40) });
  const { entries, errors } = await readSource(ohMyPi, box);
  assert.equal(entries.length, 1);
  assert.match(errors[0].message, /cut\.jsonl\.gz.*gzip data is damaged/);
});
