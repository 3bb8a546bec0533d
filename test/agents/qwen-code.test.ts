import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { qwenCode } from '../../src/agents/qwen-code/agent.ts';
import { toFolderName } from '../../src/agents/qwen-code/source.ts';
import { liveTurns } from '../support/live-turns.ts';
import { qwenChat, qwenLine } from '../support/qwen-code.ts';
import { readSource } from '../support/read-source.ts';
import { note, POSIX } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool, system } = qwenLine;
const notice = (summary, result) =>
  user(
    `<task-notification>\n<status>completed</status>\n<summary>${summary}</summary>\n<result>${result}</result>\n</task-notification>`,
    { subtype: 'notification' },
  );

test('gives every event of a chat, and nothing that a machine wrote as the user', async () => {
  const box = scratch();
  const report =
    'Command: npm test\nDirectory: (root)\nOutput: ran 2\nError: expected 5\nError: (none)\nExit Code: 3\nSignal: (none)';
  qwenChat(box, [
    user('Expanded', { systemPayload: { displayText: 'Fix the retries' } }),
    user('Tick', { subtype: 'cron' }),
    user('Go on with the goal', { provenance: 'goal_runtime' }),
    tool('run_shell_command', { command: 'npm test' }, report, 'error'),
    tool('edit', { file_path: box.path('retry.ts') }),
    tool('write_file', { file_path: box.path('no.ts') }, '[Operation Cancelled]', 'cancelled'),
    tool('exit_plan_mode', { plan: 'Rewrite it' }, 'Plan execution was not approved. Remaining in plan mode.'),
    tool('ask_user_question', { questions: [{ question: 'How many?' }] }, 'Five'),
    tool('agent', { prompt: 'Look' }, 'One setting'),
    tool('agent', { prompt: 'Look on' }, 'Background agent launched successfully.'),
    notice('Agent "Look on" completed.', 'List&lt;Job&gt; is unbounded'),
    notice('Shell "make" completed.', 'built'),
    user('And be quick<qwen:user-prompt-submit-context>Hook</qwen:user-prompt-submit-context>', {
      subtype: 'mid_turn_user_message',
    }),
    assistant('Fixed'),
    system('custom_title', { customTitle: 'Retries' }),
    system('chat_compression', { compressedHistory: [{ parts: [{ text: 'Fix the retries' }] }] }),
    system('chat_compression', {
      compressedHistory: [{ parts: [{ text: 'All done\n\nResume the prior task using' }] }],
    }),
  ]);
  assert.deepEqual(await liveTurns(qwenCode, box), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: ran 2\nError: expected 5',
    'plan: Rewrite it',
    'answer: How many?\nFive',
    'finding: One setting',
    'finding: List<Job> is unbounded',
    'user: And be quick',
    'assistant: Fixed',
    'summary: All done',
  ]);
  const { entries, units } = await readSource(qwenCode, box);
  assert.deepEqual([entries[0].files, units[0].last.title], [['retry.ts'], 'Retries']);
  assert.ok(entries.find(({ type }) => type === 'plan').refusedPlan);
});

test('a rewind takes turns back at once, and a branch shares their ids and is the younger', async () => {
  const box = scratch();
  const start = user('Start');
  qwenChat(box, [start, user('Use polling'), assistant('Polling'), system('rewind', {}, { parentUuid: start.uuid })], {
    id: 'b',
  });
  assert.deepEqual(await liveTurns(qwenCode, box), ['user: Start']);
  qwenChat(box, [user('Start', { forkedFrom: { sessionId: 'b', messageUuid: start.uuid } })], { id: 'a' });
  const { entries, units } = await readSource(qwenCode, box);
  assert.equal(entries[0].id, entries[1].id);
  assert.ok(units[0].created > units[1].created);
});

test("follows Qwen Code's variables, and reads archived chats", async () => {
  const box = scratch();
  qwenChat(box, [user('archived')], { folder: 'chats/archive' });
  qwenChat(box, [user('moved')], { data: '~/data' });
  const read = (env) => liveTurns(qwenCode, box, { env });
  assert.deepEqual(await read({}), ['user: archived']);
  for (const env of [
    { QWEN_HOME: '~/data' },
    { QWEN_RUNTIME_DIR: '~/data' },
    { QWEN_CODE_PROJECT_DIR: box.path('~/data/projects/x') },
  ]) {
    assert.deepEqual(await read(env), ['user: moved']);
  }
  assert.deepEqual((await readSource(qwenCode, box, { env: { QWEN_CODE_SESSION_ID: 'now' } })).asking, ['now']);
});

test('reads each kind of memory, marks the personal ones, and keeps them out of the index file', async () => {
  const box = scratch({
    '.qwen/team-memory/ci.md': 'CI is slow',
    '~/.qwen/QWEN.md': '## Qwen\u00a0Added Memories\n- Use pnpm\n',
  });
  const folder = `~/.qwen/projects/${toFolderName(box.project)}/memory`;
  box.write({
    [`${folder}/MEMORY.md`]: '- [Me](user/me.md) left-handed\n- [Tabs](feedback/tabs.md) tabs\n',
    [`${folder}/feedback/tabs.md`]: note('No tabs', { type: 'feedback' }),
    [`${folder}/user/me.md`]: note('Left-handed', { type: 'user' }),
    '~/.qwen/memories/style.md': 'Be brief',
    '~/elsewhere/memories/style.md': 'Be long',
  });
  const { entries } = await readSource(qwenCode, box);
  assert.deepEqual(
    entries.map(({ scope, type, content, personal }) => `${scope} ${personal ? 'personal' : type}: ${content}`).sort(),
    [
      'global fact: Be brief',
      'global fact: Use pnpm',
      'project fact: CI is slow',
      'project feedback: No tabs',
      'project index: - [Tabs](feedback/tabs.md) tabs',
      'project personal: Left-handed',
    ],
  );
  const moved = await liveTurns(qwenCode, box, { env: { QWEN_CODE_MEMORY_BASE_DIR: '~/elsewhere' } });
  assert.deepEqual(moved.sort(), ['fact: Be long', 'fact: CI is slow', 'fact: Use pnpm']);
});

test("a folder that another project's name gives too keeps its chats apart, and its memory is skipped", async () => {
  const box = scratch();
  qwenChat(box, [user('ours')]);
  qwenChat(box, [user('theirs')], { cwd: `${box.base}-shop` });
  box.write({ [`~/.qwen/projects/${toFolderName(box.project)}/memory/a.md`]: 'Whose?' });
  assert.deepEqual(await liveTurns(qwenCode, box), ['user: ours']);
  assert.ok((await readSource(qwenCode, box)).places.some(({ status }) => status === 'skipped'));
});

test("a repository's team memory cannot lead out of it", POSIX, async () => {
  const box = scratch({ '.qwen/settings.json': '{}', '~/private/diary.md': 'Dear diary' });
  symlinkSync(box.path('~/private'), box.path('.qwen/team-memory'));
  const { entries, warnings } = await readSource(qwenCode, box);
  assert.deepEqual([entries, warnings.map(({ code }) => code)], [[], ['file_skipped']]);
});
