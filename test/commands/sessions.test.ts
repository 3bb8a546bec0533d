import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { resumeCommand } from '../../src/agents/sessions.ts';
import { digest, list, sessions, show } from '../../src/library.ts';
import { aiderHistory, aiderInput, aiderStart } from '../support/aider.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit } from '../support/git.ts';
import { assertFails, corruptOpencode, ids, POSIX, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool, compaction } = claudeLine;
const onDay = (day, lines) => lines.flat().map((line) => ({ ...line, timestamp: `2026-03-0${day}T10:00:00.000Z` }));
const LONG_REPLY = `Retries work.\n\n${'They back off each time. '.repeat(200)}`.trim();

const box = scratch();
commit(box, 'Add retries', { 'queue.go': 'package queue\n' });
const hash = box.git(['rev-parse', '--short', 'HEAD']).trim();
claudeTranscript(box, onDay(1, [user('Move the queue to Postgres'), compaction('The queue moved.')]), {
  session: 'aa11-old',
});
claudeTranscript(
  box,
  [
    ...onDay(2, [
      user('Add retries to the queue'),
      tool('Edit', { file_path: box.path('queue.go') }),
      tool('Bash', { command: 'git commit' }, `[main ${hash}] Add retries`),
      assistant(LONG_REPLY),
    ]),
    ...onDay(4, [user('Now cap them'), assistant('The cap is still to do.')]),
  ],
  { session: 'aa22-new' },
);
const options = within(box);

test('sessions gives the date, agent, subject, files and commits of each, newest first', async () => {
  const all = await sessions({}, options);
  assert.deepEqual(ids(all.sessions), ['aa22-new', 'aa11-old']);
  assert.deepEqual(all.sessions[0], {
    id: 'aa22-new',
    source: 'claude-code',
    title: 'Add retries to the queue',
    started_at: '2026-03-02T10:00:00.000Z',
    updated_at: '2026-03-04T10:00:00.000Z',
    prompts: 2,
    files: ['queue.go'],
    commits: [{ id: (await list({ kind: 'commit', query: 'retries' }, options)).memories[0].id, title: 'Add retries' }],
  });
  assert.match(
    textOf(box, 'sessions'),
    /claude-code {2}Add retries to the queue\n.*\n {2}Changed: queue.go\n {2}Commit: Add retries/,
  );
});

test('sessions filters by time and agent, describes a session whole, and leaves out the asking one', async () => {
  const find = async (input, given = options) => (await sessions(input, given)).sessions;
  assert.deepEqual(await find({ since: '2026-03-02', until: '2026-03-02' }), await find({ limit: 1 }));
  assert.deepEqual(ids(await find({ offset: 1 })), ['aa11-old']);
  assert.deepEqual(await find({ source: 'codex' }), []);
  assert.deepEqual(ids(await find({}, within(box, { CLAUDE_CODE_SESSION_ID: 'aa11-old' }))), ['aa22-new']);
});

test('each of the sessions in one file has its own subject', async () => {
  const other = scratch();
  aiderHistory(other, [
    aiderInput('Move the queue to Postgres'),
    aiderStart('2026-03-05 10:00:00'),
    aiderInput('Add retries to the queue'),
  ]);
  const found = (await sessions({}, within(other))).sessions;
  assert.deepEqual(
    found.map(({ title }) => title),
    ['Add retries to the queue', 'Move the queue to Postgres'],
  );
  assert.equal((await show({ session: 'latest' }, within(other))).resume, null);
});

test('show pages through whole turns in order, and ends with the command that resumes the session', async () => {
  const first = await show({ session: 'latest', limit: 3 }, options);
  const second = await show({ session: 'aa2', offset: first.next_offset }, options);
  assert.deepEqual(
    [...first.memories, ...second.memories].map(({ content }) => content),
    ['Add retries to the queue', 'git commit', LONG_REPLY, 'Now cap them', 'The cap is still to do.'],
  );
  assert.deepEqual([first.total, second.next_offset], [5, null]);
  assert.equal((await show({ session: 'aa2', type: 'user' }, options)).total, 2);
  assert.deepEqual(first.resume, { command: 'claude --resume aa22-new', directory: box.project });
  assert.match(
    textOf(box, 'show', 'aa2'),
    /\n│ Add retries to the queue\n {2}\$ git commit\n.*\n {2}claude --resume aa22-new\n$/s,
  );
});

test('show says why it has no session, and does not take a broken store for a missing session', () => {
  assertFails(box.call('recall', ['show', 'aa']), 'VALIDATION_ERROR', /aa11-old, aa22-new/);
  assertFails(box.call('recall', ['show', 'zz']), 'MEMORY_NOT_FOUND', /recall sessions/);
  const broken = scratch({ '.memory/a.md': 'A note.' });
  corruptOpencode(broken);
  assertFails(broken.call('recall', ['show', 'zz']), 'STORE_ERROR', /may be in a store that fails/);
});

test('a session id stays one word in a shell, or there is no command', POSIX, () => {
  for (const id of ['a b', "it's", '$(echo x)', '`echo x`', 'a;b', '~', '*']) {
    const script = `claude() { printf '%s\\n' "$@"; }; ${resumeCommand('claude-code', id, '/a.jsonl')}`;
    assert.equal(execFileSync('sh', ['-c', script], { encoding: 'utf8' }), `--resume\n${id}\n`);
  }
  for (const id of ['--help', 'a\nb', 'a\x1b[2J', 'a\\'])
    assert.equal(resumeCommand('codex', id, '/a.jsonl'), undefined);
  assert.equal(resumeCommand('cline', 'a', '/sessions/a/a.messages.json'), 'cline --id a');
  assert.equal(resumeCommand('cline', 'a', '/tasks/a/ui_messages.json'), undefined);
  assert.equal(resumeCommand('copilot', 'a', '/storage/chatSessions/a.jsonl'), undefined);
  assert.equal(resumeCommand('claude-code', 'a', '/home/.claude/history.jsonl'), undefined);
});

test('digest outlines the sessions that have no summary, and gives commits only when asked', async () => {
  const { memories, outlines } = await digest({}, options);
  assert.deepEqual(
    memories.map(({ content }) => content),
    ['The queue moved.'],
  );
  assert.deepEqual(
    outlines.map(({ session, opening, closing }) => [session, opening.content, closing.content]),
    [['aa22-new', 'Add retries to the queue', 'The cap is still to do.']],
  );
  assert.deepEqual((await digest({ query: 'cap' }, options)).outlines, outlines);
  assert.deepEqual((await digest({ session: 'aa1' }, options)).outlines, []);
  assert.match(textOf(box, 'digest', '--session', 'latest'), /It ended .*\n```\nThe cap is still to do/);
  const commits = await digest({ kind: 'commit', query: 'retries' }, options);
  assert.deepEqual([commits.memories.map(({ title }) => title), commits.outlines], [['Add retries'], []]);
});

test('list counts the turns that it does not show, and takes a part of a session id', async () => {
  const text = textOf(box, 'list', '--since', '2026-03-04', '--until', '2026-03-04');
  assert.match(text, /^No saved memory or summary was found\.\nNot listed: 2 turns\. Add --kind turn/);
  assert.deepEqual(
    (await list({ query: '11-ol' }, options)).memories.map(({ snippet }) => snippet),
    ['The queue moved.'],
  );
  assert.equal((await list({ session: 'aa1' }, options)).total, 2);
  assert.match((await list({ session: 'aa' }, options)).hint, /2 sessions/);
});

test('the brief names the subject of the latest session but for the asking one', () => {
  assert.match(box.recall('brief').brief, /latest session .*"Add retries to the queue"/);
  assert.match(
    box.recall('brief', { env: { CLAUDE_CODE_SESSION_ID: 'aa22-new' } }).brief,
    /"Move the queue to Postgres"/,
  );
});
