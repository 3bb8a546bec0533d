import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { claudeCode } from '../../src/agents/claude-code/agent.ts';
import { toFolderName } from '../../src/agents/claude-code/slug.ts';
import { claudeFolder, claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, bash, toolResult, compaction } = claudeLine;
const read = (box, options) => readSource(claudeCode, box, options);
const said = async (box, options) => contents(await read(box, options)).sort();
const sayIn = (box, cwd, text, options) => claudeTranscript(box, [user(text)], { cwd, ...options });
const typed = (type, body, more = '') => `---\ntype: ${type}\n${more}---\n${body}\n`;

test('history is what was said and run, without what Claude Code added', async () => {
  const box = scratch();
  const queued = (commandMode, prompt) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', commandMode, prompt },
  });
  claudeTranscript(box, [
    { type: 'file-history-snapshot' },
    user('<system-reminder>be brief</system-reminder>Fix the queue<ide_selection>x</ide_selection>'),
    assistant([
      { type: 'thinking', thinking: 'hm' },
      { type: 'text', text: 'On it' },
    ]),
    bash('npm test'),
    bash('node scripts/recall.mjs search queue'),
    toolResult('3 passed'),
    user('expanded skill', { isMeta: true }),
    user('a task for a subagent', { isSidechain: true }),
    user('a wake-up', { promptSource: 'system' }),
    user('[Request interrupted by user]'),
    user('<local-command-stdout>done</local-command-stdout>'),
    user(
      '<command-message>review</command-message><command-name>/review</command-name><command-args>the cart</command-args>',
    ),
    user('<command-name>/memory-recall</command-name><command-args>an earlier question</command-args>'),
    user('<bash-input>git status</bash-input>'),
    assistant('API Error: 500', { isApiErrorMessage: true }),
    queued('task-notification', 'finished'),
    queued('prompt', 'also the docs'),
    user('also the docs'),
  ]);
  assert.deepEqual(turns(await read(box)), [
    'user: Fix the queue',
    'assistant: On it',
    'command: npm test',
    'user: the cart',
    'command: git status',
    'user: also the docs',
  ]);
});

test('a summary is a digest that marks the compaction, and a custom title beats a later generated one', async () => {
  const box = scratch();
  const session = randomUUID();
  const titles = [
    { type: 'custom-title', customTitle: 'Mine' },
    { type: 'ai-title', aiTitle: 'Theirs' },
  ];
  const summary = compaction(
    'This session is being continued from before. It is summarized below:\nWe chose Postgres.',
  );
  claudeTranscript(box, [...titles, summary], { session });
  const { entries, units, asking } = await read(box, { env: { CLAUDE_CODE_SESSION_ID: session } });
  assert.deepEqual(
    [entries[0].kind, entries[0].content, entries[0].session],
    ['digest', 'We chose Postgres.', session],
  );
  assert.deepEqual([units[0].last.title, units[0].last.compactedAt, asking], ['Mine', 3, [session]]);
});

test('each part of a line has its own id, and the copies in forks share theirs', async () => {
  const box = scratch();
  const call = { type: 'tool_use', name: 'Bash', input: { command: 'ls' } };
  const line = assistant([{ type: 'text', text: 'Twice' }, call, call]);
  claudeTranscript(box, [line, user('again', { uuid: undefined }), user('again', { uuid: undefined })]);
  claudeTranscript(box, [line]);
  claudeTranscript(box, [{ ...line, uuid: randomUUID(), forkedFrom: { messageUuid: line.uuid } }]);
  const { entries } = await read(box);
  assert.deepEqual([entries.length, new Set(entries.map(({ id }) => id)).size], [11, 5]);
});

test('the project is its folders, worktrees and symlinks, and nothing that only looks like it', async () => {
  const box = scratch({ 'vendor/lib/x': '' });
  box.git(['commit', '--allow-empty', '-qm', 'start']);
  box.git(['worktree', 'add', '-q', box.path('../tree')]);
  box.git(['init', '-q', 'vendor/lib']);
  symlinkSync(box.project, box.path('../alias'));
  for (const name of ['.', 'gone/deep', 'two', '../tree', '../alias']) sayIn(box, box.path(name), `ours ${name}`);
  for (const name of ['../shop-two', 'vendor/lib', '../else']) sayIn(box, box.path(name), `theirs ${name}`);
  sayIn(box, box.project, 'subagent', { session: 'agent-1' });
  assert.deepEqual(await said(box), ['ours .', 'ours ../alias', 'ours ../tree', 'ours gone/deep', 'ours two']);
  assert.equal((await said(box, { allProjects: true })).length, 8);
  const { detail } = (await read(box)).places[0];
  assert.equal(detail, '5 transcripts; left out: 1 of subagents, 2 of other projects, 1 folder of other projects');
});

test('a session that moved here is read, and one with a long path under any hash', async () => {
  const box = scratch();
  claudeTranscript(box, [user('before', { cwd: box.home }), user('after')]);
  const deep = box.path(`${'a'.repeat(120)}/${'b'.repeat(120)}`);
  sayIn(box, deep, 'deep', { folder: box.path(`~/.claude/projects/${toFolderName(deep)}-other`) });
  assert.deepEqual(await said(box), ['after', 'before', 'deep']);
});

test('the environment moves the store and names the folder', async () => {
  const box = scratch({ '~/elsewhere/projects/named/memory/a.md': 'A fact' });
  const env = { CLAUDE_CONFIG_DIR: box.path('~/elsewhere'), CLAUDE_CODE_PROJECT_DIR_NAME: 'named' };
  assert.deepEqual(await said(box, { env }), ['A fact']);
});

test('a transcript of garbage is an error, and the others are read', async () => {
  const box = scratch();
  sayIn(box, box.project, 'fine');
  box.write({ [`${claudeFolder(box)}/bad.jsonl`]: 'garbage\n' });
  const found = await read(box);
  assert.deepEqual([contents(found), found.errors.map(({ code }) => code)], [['fine'], ['STORE_ERROR']]);
});

test('auto-memory is read in all three shapes, from a worktree too', async () => {
  const box = scratch();
  box.git(['commit', '--allow-empty', '-qm', 'start']);
  box.git(['worktree', 'add', '-q', box.path('../tree')]);
  claudeMemory(box, {
    'a.md': 'Bare text',
    'b.md': typed('feedback', 'Flat text', 'name: Flat\n'),
    'c.md':
      '---\nname: nested\nmetadata: \n  node_type: memory\n  type: user\n  modified: 2026-08-01T10:00:00.000Z\n---\n\nNested text',
  });
  const found = await read(box, { cwd: box.path('../tree') });
  assert.deepEqual(turns(found), ['fact: Bare text', 'feedback: Flat text', 'user: Nested text']);
  const { title, personal, line, time } = found.entries[2];
  assert.deepEqual([title, personal, line, time], ['nested', true, 9, Date.parse('2026-08-01T10:00:00Z')]);
});

test('the index does not give personal or excluded memories away', async () => {
  const box = scratch();
  const index = [
    '# Index',
    '- [Build](build.md) uses make',
    '- [Health](./about%20me.md) has',
    '  migraines',
    '- [Tone](tone.md) is terse',
    '## Private',
    '- [[who-i-am]] lives in Oslo',
    '- user_gone.md was a pilot',
  ].join('\n');
  const folder = claudeMemory(box, {
    'MEMORY.md': index,
    'about me.md': typed('user', 'x', 'name: who-i-am\n'),
    'build.md': 'x',
    'tone.md': typed('feedback', 'x'),
  });
  const spans = async (settings) => (await read(box, { settings })).entries.filter(({ type }) => type === 'index');
  const shown = await spans({});
  assert.deepEqual(
    shown.map(({ line, content }) => [line, content]),
    [
      [1, '# Index\n- [Build](build.md) uses make'],
      [5, '- [Tone](tone.md) is terse'],
    ],
  );
  assert.ok(shown.every(({ personal }) => !personal));
  assert.equal((await spans({ excludeTypes: ['feedback'] })).length, 1);
  assert.equal((await spans({ personal: true }))[0].content, readFileSync(`${folder}/MEMORY.md`, 'utf8'));
});

test('memory under a colliding name does not leak where transcripts tell whose it is', async () => {
  const box = scratch();
  const [cwd, rival] = [box.path('../my_app'), box.path('../my-app')];
  mkdirSync(cwd);
  const session = randomUUID();
  sayIn(box, rival, 'theirs', { session });
  const theirs = typed('project', 'their memory', `originSessionId: ${session}\n`);
  claudeMemory(box, { 'a.md': 'some memory', 'b.md': theirs, 'MEMORY.md': '- [Theirs](b.md)' }, cwd);
  assert.deepEqual(await said(box, { cwd }), []);
  const own = randomUUID();
  await setTimeout(20);
  sayIn(box, cwd, 'ours', { session: own });
  claudeMemory(box, { 'c.md': typed('project', 'our memory', `originSessionId: ${own}\n`) }, cwd);
  assert.deepEqual(await said(box, { cwd }), ['our memory', 'ours']);
});

test("a neighbour's memory is not taken for a subfolder's", async () => {
  const box = scratch({ '../shop-two/x': '' });
  sayIn(box, box.path('two'), 'ours');
  claudeMemory(box, { 'a.md': 'theirs' }, box.path('../shop-two'));
  assert.deepEqual(await said(box), ['ours']);
});

test('autoMemoryDirectory is followed anywhere for the user, and only inside for the repository', async () => {
  const box = scratch({ '~/private/a.md': 'outside', 'kept/b.md': 'inside' });
  const naming = (path) => JSON.stringify({ autoMemoryDirectory: path });
  symlinkSync(box.path('~/private'), box.path('link'));
  for (const path of ['~/private', box.path('link'), `${box.project}/../home/private`]) {
    const found = await read(box.write({ '.claude/settings.local.json': naming(path) }));
    assert.deepEqual(contents(found), []);
    assert.ok(found.places.some(({ status }) => status === 'skipped'));
  }
  assert.deepEqual(await said(box.write({ '~/.claude/settings.json': naming('~/private') })), ['outside']);
  assert.deepEqual(await said(box.write({ '.claude/settings.json': naming(box.path('kept')) })), ['inside']);
});
