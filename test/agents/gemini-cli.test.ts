import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { test } from 'node:test';
import { geminiCli } from '../../src/agents/gemini-cli/agent.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const { user, gemini, tool } = geminiRecord;
const shell = (command, report) =>
  tool('run_shell_command', { command }, `<untrusted_context>\n${report}\nProcess Group PGID: 7\n</untrusted_context>`);

test('gives each event once, and sees the failure in a command that is marked as a success', async () => {
  const box = scratch();
  geminiChat(box, [
    user('<session_context>\nToday</session_context>'),
    user('Fix @retry.ts\n--- Content from referenced files ---\nconst a<hook_context>Hook</hook_context>'),
    shell('npm test', 'Output: Error: expected 5\nExit Code: 3'),
    shell('make', 'Output: (empty)'),
    tool('replace', { file_path: box.path('retry.ts') }),
    tool('write_file', { file_path: box.path('no.ts') }, '', { status: 'error' }),
    tool('ask_user', { questions: [{ question: 'How many?' }] }, '{"answers":{"0":"5"}}', {
      resultDisplay: 'How many? → 5',
    }),
    tool(
      'invoke_agent',
      { agent_name: 'scout' },
      "Subagent 'scout' finished.\nTermination Reason: GOAL\nResult:\nOne setting",
    ),
    tool('invoke_agent', { agent_name: 'generalist' }, '{\n  "response": "Two more"\n}'),
    tool('invoke_agent', { agent_name: 'recall-worker' }, 'Nothing'),
    user('Please continue.'),
    gemini([{ text: 'Hm', thought: true }, { text: 'Fixed' }]),
    gemini('Update available', { type: 'info' }),
    user('/stats'),
    user(
      'I ran the following shell command:\n```sh\ncargo build\n```\n\nThis produced the following result:\n```\nerror: no crate\n```',
    ),
    user('The whole command file', { displayContent: [{ text: '/review the retries' }] }),
    { $set: { summary: 'Retries' } },
  ]);
  assert.deepEqual(await liveTurns(geminiCli, box), [
    'user: Fix @retry.ts',
    'command: npm test (exit 3)',
    'error: Error: expected 5',
    'command: make',
    'answer: How many? → 5',
    'finding: One setting',
    'finding: Two more',
    'assistant: Fixed',
    'command: cargo build',
    'error: error: no crate',
    'user: /review the retries',
  ]);
  const { entries, units } = await readSource(geminiCli, box);
  assert.deepEqual([entries[0].files, entries[3].exitCode, units[0].last.title], [['retry.ts'], 0, 'Retries']);
});

test('a plan is the file as it stood when it was put to the person, and their feedback is a prompt', async () => {
  const box = scratch();
  const file_path = box.path('~/.gemini/tmp/shop/plans/queue.md');
  geminiChat(box, [
    tool('write_file', { file_path, content: 'Use polling' }),
    tool(
      'exit_plan_mode',
      { plan_filename: 'queue.md' },
      'Plan rejected. User feedback: Too slow\n\nThe plan is stored at: x',
    ),
    tool('replace', { file_path, old_string: 'polling', new_string: 'a $& queue' }),
    tool('exit_plan_mode', { plan_filename: 'queue.md' }, 'Plan approved.'),
  ]);
  assert.deepEqual(await liveTurns(geminiCli, box), ['plan: Use polling', 'user: Too slow', 'plan: Use a $& queue']);
});

test("a compaction's copies come once in either form, and what is said again later stays", async () => {
  const summary = () => [
    user('<state_snapshot>So far</state_snapshot>'),
    gemini('Got it. Thanks for the additional context!'),
  ];
  const copies = () => [...summary(), user('Go on'), gemini('Going')];
  const [first, second] = [user('Start'), user('Go on')];
  for (const compaction of [
    [...copies(), { $patch: { removeIds: [first.id, second.id] } }],
    [{ $set: { messages: copies() } }],
  ]) {
    const box = scratch();
    geminiChat(box, [first, second, gemini('Going'), compaction, user('Go on')]);
    assert.deepEqual(await liveTurns(geminiCli, box), [
      'user: Start',
      'user: Go on',
      'assistant: Going',
      'summary: So far',
      'user: Go on',
    ]);
  }
});

test('a rewind takes back a message and all after it, and the original of a copy too', async () => {
  const box = scratch();
  const [wrong, copy] = [user('Use polling'), user('Use threads')];
  geminiChat(box, [
    [user('Start'), wrong, gemini('Polling'), { $rewindTo: wrong.id }],
    [user('Use threads'), { $set: { messages: [copy] } }, { $rewindTo: copy.id }, user('Use a queue')],
  ]);
  assert.deepEqual(await liveTurns(geminiCli, box), ['user: Start', 'user: Use a queue']);
});

test('finds a folder by its marker, the registry or its hash, and takes one copy of an upgraded chat', async () => {
  const box = scratch({ '~/.gemini/tmp/bin/rg': '' });
  const hash = createHash('sha256').update(box.project).digest('hex');
  box.write({ '~/.gemini/projects.json': JSON.stringify({ projects: { [box.path('src')]: 'src' } }) });
  geminiChat(box, [user('registered')], { cwd: null, folder: 'src' });
  geminiChat(box, [user('old')], { cwd: null, folder: hash, whole: true });
  geminiChat(box, [user('stale')], { cwd: null, folder: hash, whole: true, id: 'upgraded' });
  geminiChat(box, [user('stale')], { whole: true, id: 'upgraded' });
  geminiChat(box, [user('resumed')], { id: 'upgraded' });
  geminiChat(box, [user('stranger')], { cwd: box.path('../other/shop'), folder: 'shop-1' });
  geminiChat(box, [user('moved')], { root: '~/moved/.gemini' });
  assert.deepEqual((await liveTurns(geminiCli, box)).sort(), ['user: old', 'user: registered', 'user: resumed']);
  assert.equal((await liveTurns(geminiCli, box, { allProjects: true })).length, 4);
  assert.deepEqual(await liveTurns(geminiCli, box, { env: { GEMINI_CLI_HOME: box.path('~/moved') } }), ['user: moved']);
});

test('a broken chat is an error that names the file and does not quote it', async () => {
  const box = scratch();
  const path = geminiChat(box, [], { whole: true });
  box.write({ [path]: '{"messages": hunter2' });
  const { errors } = await readSource(geminiCli, box);
  assert.deepEqual(
    errors.map(({ code, path }) => [code, path]),
    [['STORE_ERROR', path]],
  );
  assert.doesNotMatch(errors[0].message, /hunter2/);
});

test('under Gemini CLI the asking chat is the one that was written last, by itself or by a subagent', async () => {
  const box = scratch();
  const age = (path, minutes) => utimesSync(path, new Date(), new Date(Date.now() - minutes * 60_000));
  const asking = async (env) => (await readSource(geminiCli, box, { env })).asking;
  const first = geminiChat(box, [user('one')], { id: 'first' });
  age(first, 60);
  assert.deepEqual(await asking({ GEMINI_CLI: '1' }), []);
  age(first, 2);
  age(geminiChat(box, [user('two')], { id: 'second' }), 1);
  assert.deepEqual([await asking({}), await asking({ GEMINI_CLI: '1' })], [[], ['second']]);
  box.write({ '~/.gemini/tmp/shop/chats/first/worker.jsonl': '{}\n' });
  assert.deepEqual(await asking({ GEMINI_CLI: '1' }), ['first']);
  assert.deepEqual(await asking({ GEMINI_CLI: '1', GEMINI_SESSION_ID: 'named' }), ['named']);
});

test("reads the user's GEMINI.md by the item, and the project's memory without its drafts", async () => {
  const box = scratch({
    '~/.gemini/GEMINI.md': 'Be brief.\n\n## Gemini Added Memories\n- Use pnpm\n- Use pnpm\n',
    '~/.gemini/tmp/shop/memory/MEMORY.md': 'The queue drops bursts',
    '~/.gemini/tmp/shop/memory/skills/deploy/SKILL.md': 'A draft',
  });
  geminiChat(box, []);
  assert.deepEqual(await liveTurns(geminiCli, box), [
    'instruction: Be brief.',
    'fact: Use pnpm',
    'fact: The queue drops bursts',
  ]);
});
