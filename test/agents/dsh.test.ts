import assert from 'node:assert/strict';
import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { dsh } from '../../src/agents/dsh/agent.ts';
import { toFolderName } from '../../src/agents/dsh/source.ts';
import { list } from '../../src/library.ts';
import { dshEvent, dshNotes, dshSession } from '../support/dsh.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { event, user, assistant, bash, title, compaction } = dshEvent;
const read = (box, options) => readSource(dsh, box, options);

test('a folder is named as DSH names it', () => {
  assert.deepEqual(['/a/b_c.d', 'D:\\x y', '/é~', '/'].map(toFolderName), [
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

for (const dispatch of ['code', 'ptc']) {
  test(`the commands of a program in Code Mode are read from its ${dispatch} dispatches`, async () => {
    const box = scratch();
    const call = { subCallId: 'c1:code:1', name: 'bash', arguments: { command: 'go test' } };
    const content = [{ type: 'text', text: 'FAIL queue\n[exit code: 2]' }];
    dshSession(box, [
      event('tool/call', { callId: 'c1', name: 'run_code', arguments: '{"code":"await tools.bash()"}' }),
      event(`tool/${dispatch}-dispatch-start`, call),
      event(`tool/${dispatch}-dispatch`, { ...call, isError: false, content }),
    ]);
    assert.deepEqual(turns(await read(box)), ['command: go test', 'error: FAIL queue']);
  });
}

test('a command with no marker exited with 0, unless it has not ended by itself', async () => {
  const box = scratch();
  const outputs = [
    'ok',
    'no\n[Command finished with exit code 4]',
    'slow\n[timed out after 10ms]\n[killed by signal: SIGTERM]',
    '[still running after 10ms; moved to background job b1]',
    'started background job b2',
  ];
  dshSession(
    box,
    outputs.map((output) => dshEvent.tool('bash', { command: 'make' }, output)),
  );
  const commands = (await read(box)).entries.filter(({ type }) => type === 'command');
  assert.deepEqual(
    commands.map(({ exitCode }) => exitCode),
    [0, 4, undefined, undefined, undefined],
  );
});

test("answers, refusals and subagents' reports come without DSH's wrapping", async () => {
  const box = scratch();
  const { tool } = dshEvent;
  const ask = (result) => tool('ask_user_question', { questions: [{ question: 'Which?' }] }, JSON.stringify(result));
  dshSession(box, [
    ask({ answers: [{ id: 'q', selected: ['Postgres'], custom: 'version 16' }] }),
    ask({ pending: true, callId: 'c', message: 'No answer yet' }),
    tool('subagent', { prompt: 'Review' }, 'started subagent s1'),
    user('Background subagent s1 reported:\nIt leaks', 'subagent-report'),
    user('Background subagent s1 finished.\n\nIts closing message:\n\nIt races', 'subagent-settled'),
    user('Background subagent s2 finished.\n\nIt left no closing message.', 'subagent-settled'),
    tool('edit', { file_path: 'refused.go' }, 'Error: the user rejected tool "edit"'),
    tool(
      'exit_plan_mode',
      { plan: '# Redis' },
      'Error: The user chose to keep planning; their feedback: no new services',
    ),
  ]);
  const found = await read(box);
  assert.deepEqual(turns(found), [
    'answer: Which?\nPostgres\nversion 16',
    'finding: It leaks',
    'finding: It races',
    'plan: # Redis',
    'user: no new services',
  ]);
  assert.deepEqual([found.entries[0].files, Boolean(found.entries[3].refusedPlan)], [[], true]);
});

test('turns after a move into another repository are left out, until the agent moves back', async () => {
  const box = scratch();
  box.git(['init', '-q', '../other']);
  const move = (place) => event('working-directory/change', { cwd: box.path(place) });
  dshSession(box, [user('here'), move('../other'), user('there'), move('src'), user('back')]);
  const { memories } = await list({ kind: 'turn' }, within(box));
  assert.deepEqual(memories.map(({ origin }) => origin.line).sort(), [2, 6]);
});

test('a DSH that runs with its logs somewhere unknown is named in a warning', async () => {
  const { warnings } = await read(scratch(), { env: { DSH_SESSION_ID: 'session-1' } });
  assert.match(warnings[0].message, /keeps no logs in .*symlink/);
});
