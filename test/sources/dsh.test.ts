import assert from 'node:assert/strict';
import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { projectKeyOf } from '../../src/sources/dsh/names.ts';
import { dsh } from '../../src/sources/dsh/source.ts';
import { dshEvent, dshNotes, dshSession } from '../support/dsh.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const { event, user, assistant, bash, title, compaction } = dshEvent;
const read = (box, options) => readSource(dsh, box, options);

test('a folder is named as DSH names it', () => {
  assert.deepEqual(['/a/b_c.d', 'D:\\x y', '/é~', '/'].map(projectKeyOf), [
    '--a-b_c.d--',
    '--D-x~0020y--',
    '--~00E9~007E--',
    '--root--',
  ]);
});

for (const compressed of [true, false]) {
  test(`history is what was said and run, in a ${compressed ? 'zstd' : 'plain'} log`, async () => {
    const box = scratch();
    const events = [
      user('Fix the queue'),
      user('context', 'runtime-context'),
      title('Queue work'),
      event('assistant/message', {
        message: {
          content: [
            { type: 'reasoning', text: 'hm' },
            { type: 'text', text: 'On it' },
          ],
        },
      }),
      bash('npm test'),
      event('tool/result', { message: { content: [{ type: 'text', text: 'passed' }] } }),
      compaction('We chose Postgres.'),
      { ...user('We chose Postgres.'), surfaceOp: { op: 'replace' } },
    ];
    dshSession(box, events, { compressed });
    const found = await read(box);
    assert.deepEqual(turns(found), [
      'user: Fix the queue',
      'assistant: On it',
      'command: npm test',
      'summary: We chose Postgres.',
    ]);
    assert.deepEqual([found.units[0].last.title, found.units[0].last.compactedAt], ['Queue work', 8]);
  });
}

test('only the highest version of a log is read', async () => {
  const box = scratch();
  for (const version of [0, 2, 10]) dshSession(box, [user(`version ${version}`)], { id: 'a b', version });
  const { entries } = await read(box);
  assert.deepEqual(
    entries.map(({ content, session }) => [content, session]),
    [['version 10', 'a b']],
  );
});

test("a fork's copies share their ids", async () => {
  const box = scratch();
  const past = [user('hello'), assistant('hi'), bash('ls')];
  dshSession(box, past, { id: 'parent' });
  dshSession(box, [...past, user('hello')], { header: { parentSession: 'parent', isSeeded: true } });
  assert.equal(new Set((await read(box)).entries.map(({ id }) => id)).size, 4);
});

test('subagents are left out, and a call from one comes from its parent too', async () => {
  const box = scratch();
  dshSession(box, [user('task')], {
    id: 'worker',
    header: { origin: 'subagent', delegationDepth: 1, parentSession: 'main' },
  });
  const { entries, asking } = await read(box, { env: { DSH_SESSION_ID: 'worker' } });
  assert.deepEqual([entries, asking], [[], ['worker', 'main']]);
});

test('a colliding key does not leak, and a symlinked path is found', async () => {
  const box = scratch();
  symlinkSync(box.project, box.path('../alias'));
  for (const name of ['two', '../shop-two', '../alias', '../else'])
    dshSession(box, [user(name)], { cwd: box.path(name) });
  assert.deepEqual(contents(await read(box)), ['../alias', 'two']);
  assert.equal((await read(box, { allProjects: true })).entries.length, 4);
});

test('the environment moves the home and the logs', async () => {
  const box = scratch();
  dshSession(box, [user('home')], { store: '~/moved/sessions' });
  const log = dshSession(box, [user('configured')], { store: '~/logs' });
  assert.deepEqual(contents(await read(box, { env: { DSH_HOME: '~/moved', DSH_SESSION_JSONL: log } })), [
    'home',
    'configured',
  ]);
  assert.deepEqual(contents(await read(box, { env: { DSH_HOME: ' ' } })), []);
});

test('a log of garbage is an error', async () => {
  const box = scratch();
  writeFileSync(dshSession(box, []), 'garbage');
  assert.equal((await read(box)).errors[0].code, 'STORE_ERROR');
});

test('notes are global memories, and survive hand edits', async () => {
  const box = scratch();
  const path = dshNotes(box, [
    { time: 1790000000000, text: 'Release from main', tags: ['CI'] },
    ' release FROM main',
    { tags: [] },
  ]);
  appendFileSync(path, '\nnot json\n{"text":"Typed by hand","tags":"x"}');
  const { entries, warnings } = await read(box);
  assert.deepEqual(
    entries.map(({ content, scope, tags, time, line }) => [content, scope, tags, time, line]),
    [
      ['Release from main', 'global', ['CI'], 1790000000000, 1],
      ['Typed by hand', 'global', [], undefined, 6],
    ],
  );
  assert.equal(warnings[0].count, 1);
});
