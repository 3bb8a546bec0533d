import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { specstory } from '../../src/sources/specstory/source.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { readSource } from '../support/read-source.ts';
import { POSIX, SETTINGS, sortedContents } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { STORY_SESSION, storyChat, storyMessage, storyText } from '../support/specstory.ts';

const { user, agent, tool } = storyMessage;
const turnsOf = ({ entries }) => entries.map(({ type, content }) => [type, content]);
const read = (messages, files = {}) => readSource(specstory, storyChat(scratch(files), messages));
const found = (box) => sortedContents(box.recall('search', 'queue').results);

test("a chat with Claude Code gives every kind of turn, and edits by this clone's paths", async () => {
  const details = ' - sidechain (big-model)';
  const chat = await read(
    [
      user('Fix the queue\n\n---\n\nand be quick'),
      agent('<think><details><summary>Thought Process</summary>\nHmm\n</details></think>\n\nOn it.'),
      tool('read', 'Read', { input: ' `./a.ts`', output: 'secret plans' }),
      tool('shell', 'Bash', { input: 'Test\n\n`npm test`', output: 'Exit code 2\nError: queue is full' }),
      tool('shell', 'Bash', { input: 'Build\n\n```bash\nmake a\nmake b\n```', output: 'done' }),
      tool('write', 'Edit', { output: 'The file /Users/kim/code/store/src/queue.ts has been updated successfully.' }),
      tool('write', 'Write', { input: '```md\n# Plan\n```', output: 'File created successfully at: /tmp/plan.md' }),
      tool('generic', 'Task', {
        input: 'Look',
        output: 'It is in\n```ts\nq()\n```\nagentId: a1 (for resuming)\n<usage>1</usage>',
      }),
      user('Look for the queue', ' - sidechain'),
      agent('Looking.', details),
      tool('write', 'Edit', { output: 'The file C:\\store\\src\\jobs.ts has been updated.', details }),
      tool('generic', 'AskUserQuestion', {
        input: '**Which store?**\n\nOptions:\n- **Redis** - fast\n\n**Answer:** Postgres',
      }),
      tool('generic', 'ExitPlanMode', {
        output: 'User has approved your plan.\n\n## Approved Plan:\nMove to Postgres',
      }),
      tool('shell', 'Bash', {
        input: '`git push`',
        output:
          "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNot yet",
      }),
      user(
        'This session is being continued from a previous conversation. It is summarized below:\nWe moved the queue.',
      ),
    ],
    { 'src/queue.ts': '', 'src/jobs.ts': '' },
  );
  assert.deepEqual(turnsOf(chat), [
    ['user', 'Fix the queue\n\n---\n\nand be quick'],
    ['assistant', 'On it.'],
    ['command', 'npm test'],
    ['error', 'Error: queue is full'],
    ['command', 'make a\nmake b'],
    ['finding', 'It is in\n```ts\nq()\n```'],
    ['answer', 'Which store?\nPostgres'],
    ['plan', 'Move to Postgres'],
    ['command', 'git push'],
    ['user', 'Not yet'],
    ['summary', 'We moved the queue.'],
  ]);
  const [{ files, session, time, line }, , { exitCode }] = chat.entries;
  assert.deepEqual(
    [files.toSorted(), session, line, exitCode],
    [['src/jobs.ts', 'src/queue.ts'], STORY_SESSION, 11, 2],
  );
  assert.equal(time, Date.parse('2026-01-05T09:00:00Z'));
});

test("Codex's and Cursor's commands and edits are read", async () => {
  const output = 'Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 3\nOutput:\nError: no queue';
  const chat = await read([
    user('Go'),
    tool('shell', 'exec_command', { summary: ' `make`', output }),
    tool('write', 'apply_patch', { input: '**Update: `a.go`**\n\n```diff\n+a\n```' }),
    tool('shell', 'run_terminal_cmd', { summary: ' • Run command: make all', input: '\n```bash\nmake all\n```' }),
    tool('write', 'search_replace', { summary: ' • Edit file: b.go' }),
  ]);
  assert.deepEqual(turnsOf(chat).slice(1), [
    ['command', 'make'],
    ['error', 'Error: no queue'],
    ['command', 'make all'],
  ]);
  assert.deepEqual([chat.entries[0].files, chat.entries[1].exitCode], [['a.go', 'b.go'], 3]);
});

test("only the person's words are user turns, also where a chat quotes another", async () => {
  const quoted = [user('Quoted prompt'), tool('shell', 'Bash', { input: '`quoted`' }), user('Quoted again')].join('\n');
  const pasted = `Read this:\n\n${user('Older prompt', ' (2025-03-01 10:00:00Z)')}`;
  const chat = await read([
    user(
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the queue</command-args>',
    ),
    user('You are a careful reviewer.'),
    ...['[Request interrupted by user]', '[Image: source: /a.png]', '<environment_context>x</environment_context>'].map(
      (text) => user(text),
    ),
    tool('shell', 'Bash', { input: '`cat chat.md`', output: quoted }),
    tool('shell', 'Bash', { input: '`head chat.md`', output: quoted.slice(0, quoted.indexOf('</details>')) }),
    user(pasted),
  ]);
  assert.deepEqual(turnsOf(chat), [
    ['user', 'the queue'],
    ['command', 'cat chat.md'],
    ['command', 'head chat.md'],
    ['user', pasted.trim()],
  ]);
});

test('the forms without tags for tool calls give no tool output as a reply', async () => {
  const early = [
    '## SpecStory\n\n## Queue work (05/01/2025, 10:00:00)',
    '_**User**_\n\nFix it',
    '_**Assistant**_\n\n<think>Hmm</think>Looking.',
    ...['Read file: a.ts', '<details>\nListed\n</details>', '```diff\n+a\n```', 'Done.'].map(
      (text) => `_****_\n\n${text}`,
    ),
    '_**User (sidechain)**_\n\nA task',
    '_**Agent (big-model)**_\n\nTool use: **Bash** Install\n\n`npm ci`\n\nError:\n\n```\nnpm error 404\n```',
  ];
  const box = scratch({
    '.specstory/history/2025-01-05_10-00-queue.md': `\uFEFF${early.join('\n\n---\n\n')}`.replaceAll('\n', '\r\n'),
  });
  const chat = await readSource(specstory, box);
  assert.deepEqual(
    chat.entries.map(({ content }) => content),
    ['Fix it', 'Looking.', 'Done.', 'npm ci', 'npm error 404'],
  );
  assert.deepEqual([chat.units[0].last.title, chat.entries[0].time], ['Queue work', Date.parse('2025-01-05T10:00Z')]);
});

test('a turn keeps its id when the ends of its lines are trimmed', async () => {
  const idOf = async (text) => (await read([user(text)])).entries[0].id;
  assert.equal(await idOf('One  \nTwo '), await idOf('One\nTwo'));
});

test('a file in another format gets a warning, and a chat that has only begun gets none', async () => {
  const { warnings } = await read([], { '.specstory/history/other.md': '### Me\n\nHello\n' });
  assert.deepEqual(
    warnings.map(({ code, path }) => [code, path.endsWith('other.md')]),
    [['format_unknown', true]],
  );
});

test("a session comes once: from its longest file, and from the agent's own log if that is here", () => {
  const box = storyChat(scratch(), [user('The queue is slow')]);
  const [{ id }] = box.recall('search', 'queue').results;
  storyChat(box, [user('The queue is slow'), agent('The queue is mended')], { slug: 'design-of-the-plan' });
  assert.deepEqual(found(box), ['The queue is mended', 'The queue is slow']);
  assert.equal(box.recall('get', id).memories[0].content, 'The queue is slow');
  claudeTranscript(box, [claudeLine.user('The queue at home')], { session: STORY_SESSION });
  assert.deepEqual(found(box), ['The queue at home']);
});

test("chats that git ignores and those of a subfolder are read, but not a turned-off agent's or an excluded one", () => {
  const box = storyChat(scratch({ '.gitignore': '/.specstory\n' }), [user('queue at the top')]);
  storyChat(box, [user('queue in api')], { folder: 'packages/api', id: 'api-session', by: 'Codex CLI' });
  assert.deepEqual(found(box), ['queue at the top', 'queue in api']);
  assert.deepEqual(found(box.write({ [SETTINGS]: 'sources: {codex: false}' })), ['queue at the top']);
  assert.deepEqual(found(box.write({ [SETTINGS]: `exclude_sessions: [${STORY_SESSION}]` })), ['queue in api']);
});

test("a chat is a stranger's: never the latest session, and no symlink leads out of the project", POSIX, () => {
  const box = storyChat(scratch({ '~/other.md': storyText([user('queue elsewhere')], { id: 'other' }) }), [
    user('queue of 2099', ' (2099-01-01 00:00:00Z)'),
  ]);
  symlinkSync(box.path('~/other.md'), box.path('.specstory/history/link.md'));
  claudeTranscript(box, [claudeLine.user('My own queue')]);
  assert.deepEqual(found(box), ['My own queue', 'queue of 2099']);
  assert.deepEqual(sortedContents(box.recall('search', '--session', 'latest').results), ['My own queue']);
});
