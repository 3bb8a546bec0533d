import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { aider } from '../../src/agents/aider/agent.ts';
import { list } from '../../src/library.ts';
import {
  AIDER_HISTORY,
  aiderHistory,
  aiderStart,
  aiderInput as input,
  aiderNotice as notice,
  aiderReply as reply,
} from '../support/aider.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { POSIX, SETTINGS, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const FENCE = '```';
const WORK = [
  notice('/usr/bin/aider --api-key gemini=hunter2'),
  input('/add queue.py'),
  notice('Added queue.py to the chat'),
  input('/ask Why is it slow?\nIt was fast.'),
  input('Why is it slow?\nIt was fast.'),
  reply('<thinking-content-1a>\nhm\n</thinking-content-1a>\n\nIt polls.'),
  notice('Tokens: 9k sent.\nCost: $0.04 message.'),
  input('Stop polling'),
  reply(
    `Here:\n\nqueue.py\n${FENCE}python\n<<<<<<< SEARCH\npoll()\n=======\nwait()\n>>>>>>> REPLACE\n${FENCE}\n\nNow it waits.`,
  ),
  notice('Applied edit to queue.py'),
  notice('Commit 4537e1a fix: Wait for jobs'),
  notice('Run shell command? (Y)es/(N)o [Yes]: y'),
  notice('Running pytest'),
  input('# Fix any errors below, if possible.\n\nE501'),
  input('Add file to the chat? (Y)es/(N)o [Yes]: all'),
  input('/run make lint'),
  input('<blank>'),
];
const TURNS = [
  'user: Why is it slow?\nIt was fast.',
  'assistant: It polls.',
  'user: Stop polling',
  'assistant: Here:',
  'assistant: Now it waits.',
  'command: pytest',
  'command: make lint',
];

test('history is what was typed, answered and run, with the edits and commits of each exchange', async () => {
  const box = scratch();
  const path = aiderHistory(box, WORK);
  const found = await readSource(aider, box);
  assert.deepEqual(turns(found), TURNS);
  const { files, madeCommits, line, session, time } = found.entries[2];
  assert.deepEqual([files, madeCommits], [['queue.py'], [{ hash: '4537e1a', subject: 'fix: Wait for jobs' }]]);
  assert.equal(readFileSync(path, 'utf8').split('\n')[line - 1], '#### Stop polling  ');
  assert.deepEqual([session, time], ['aider-2026-03-04-100000', new Date(2026, 2, 4, 10).getTime()]);
});

test('a history that an editor has saved again gives the same turns and ids', async () => {
  const box = scratch();
  const text = readFileSync(aiderHistory(box, WORK), 'utf8');
  const clean = await readSource(aider, box);
  for (const saved of [
    text.replaceAll('\n', '\r\n'),
    text.replace(/ +$/gm, ''),
    text.replace(/(?<=.)$/gm, '  '),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ]) {
    const found = await readSource(aider, box.write({ [AIDER_HISTORY]: saved }));
    assert.deepEqual(found.entries, clean.entries);
  }
});

test("the model's own headings and quotations stay in its reply, and whole files and diffs do not", async () => {
  const box = scratch();
  const prose = '#### Cause\n\n> It polls\n\nSo it is slow.';
  const edits = `a.py\n${FENCE}\nwait()\n${FENCE}\n${FENCE}diff\n--- b.py\n+++ b.py\n${FENCE}`;
  aiderHistory(box, [input('Why?'), reply(`${prose}\n${edits}`), notice('Applied edit to a.py')]);
  assert.deepEqual(contents(await readSource(aider, box)), ['Why?', prose]);
});

test('each header starts a session and an exchange, and an append changes no id', async () => {
  const box = scratch();
  aiderHistory(box, [input('First')]);
  const [before] = (await readSource(aider, box)).entries;
  aiderHistory(box, [input('First'), aiderStart('2026-03-05 09:00:00'), input('!ls'), notice('Applied edit to a.py')]);
  const [first, second] = (await readSource(aider, box)).entries;
  assert.deepEqual(first, before);
  assert.deepEqual([second.session, second.files], ['aider-2026-03-05-090000', ['a.py']]);
});

test('AIDER_CHAT_HISTORY_FILE is read, and a file outside the project belongs to none', async () => {
  const box = scratch();
  aiderHistory(box, [input('inside')], 'logs/chat.md');
  const outside = aiderHistory(box, [input('outside')], '~/chat.md');
  const read = async (path, allProjects = false) =>
    contents(await readSource(aider, box, { env: { AIDER_CHAT_HISTORY_FILE: path }, allProjects }));
  assert.deepEqual([await read('logs/chat.md'), await read(box.path('logs/chat.md'))], [['inside'], ['inside']]);
  assert.deepEqual([await read(outside), await read(outside, true)], [[], ['outside']]);
});

test("a cloned repository's history cannot lead to another file", POSIX, async () => {
  for (const target of ['~/private.md', '.env', '.git/notes.md']) {
    const box = scratch({ [target]: input('secret') });
    symlinkSync(box.path(target), box.path(AIDER_HISTORY));
    const { entries, warnings } = await readSource(aider, box);
    assert.deepEqual([entries, warnings.map(({ code }) => code)], [[], ['file_skipped']], target);
  }
});

test('its text is masked, and an edit cannot name a file outside the repository', async () => {
  const box = scratch();
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  aiderHistory(box, [input(`Use ${token}`), notice('Applied edit to ../../etc/passwd')]);
  assert.deepEqual((await readSource(aider, box)).entries[0].files, []);
  assert.doesNotMatch(JSON.stringify(await list({ kind: 'turn' }, within(box))), new RegExp(token));
});

test('a very long line is read, and a history past the limit is refused by name', async () => {
  const box = scratch();
  aiderHistory(box, [reply(`${'a.'.repeat(300_000)} b\n<<<<<<< SEARCH`)]);
  assert.equal((await readSource(aider, box)).entries.length, 1);
  aiderHistory(box, [(input('a') + reply('b')).repeat(25_001)]);
  const { entries, errors } = await readSource(aider, box);
  assert.deepEqual([entries, errors[0].code], [[], 'LIMIT_EXCEEDED']);
  assert.match(errors[0].message, /history\.md holds more than 50,000 messages/);
});

test('exclude_sessions takes one session out of the file', async () => {
  const box = scratch();
  aiderHistory(box, [input('First'), aiderStart('2026-03-05 09:00:00'), input('Second')]);
  const titles = async () => (await list({ kind: 'turn' }, within(box))).memories.map(({ title }) => title);
  assert.deepEqual(await titles(), ['Second', 'First']);
  box.write({ [SETTINGS]: 'exclude_sessions: [aider-2026-03-05-090000]' });
  assert.deepEqual(await titles(), ['First']);
});
