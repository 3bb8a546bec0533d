import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { copilot } from '../../src/agents/copilot/agent.ts';
import { resumeWords } from '../../src/agents/sessions.ts';
import { editorUserFolder } from '../../src/readers/vscode.ts';
import { copilotSession, vscodeChat, vscodeRequest, vscodeUser } from '../support/copilot.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const invocation = (toolCallId, toolSpecificData, more = {}) => ({
  kind: 'toolInvocationSerialized',
  toolCallId,
  toolSpecificData,
  ...more,
});
const terminal = (original, more = {}) => ({ kind: 'terminal', commandLine: { original }, ...more });

test('joins the parts of a response into turns', async () => {
  const box = scratch();
  const uri = { path: box.path('src/retry.ts') };
  const failed = {
    terminalCommandState: { exitCode: 3 },
    terminalCommandOutput: { text: '\x1b[31mran 2\r\nexpected 5\x1b[0m' },
  };
  const response = [
    { kind: 'thinking', value: 'Hm' },
    { value: 'The fault is in ' },
    { kind: 'inlineReference', inlineReference: uri },
    { value: ', in ' },
    { kind: 'inlineReference', inlineReference: { name: 'retry()' } },
    invocation('a', terminal('npm test')),
    invocation('a', terminal('npm test', failed)),
    invocation('b', terminal('npm publish', failed), { isConfirmed: { type: 5 } }),
    invocation('c', { kind: 'subagent', result: 'One setting' }),
    invocation('d', terminal('inner'), { subAgentInvocationId: 'c' }),
    {
      kind: 'questionCarousel',
      questions: [{ id: 'n', title: 'Count', message: 'How many?' }],
      data: { n: { selectedValue: '5' } },
    },
    { value: '\n```\n' },
    { kind: 'codeblockUri', uri },
    { kind: 'textEditGroup', uri },
    { value: '\n```\n' },
    { value: 'Run:\n```sh\nmake' },
    { value: '\n```\n' },
  ];
  vscodeChat(
    box,
    [
      vscodeRequest('Fix the retries', response),
      vscodeRequest('@agent Continue', [{ value: 'Fixed' }], {
        confirmation: 'Continue',
        result: { metadata: { summary: { text: 'So far' } } },
      }),
      vscodeRequest('Undone', [], { shouldBeRemovedOnSend: { requestId: 'x' } }),
    ],
    { whole: true },
  );
  assert.deepEqual(await liveTurns(copilot, box), [
    'user: Fix the retries',
    'assistant: The fault is in retry.ts, in retry()',
    'command: npm test (exit 3)',
    'error: ran 2\nexpected 5',
    'command: npm publish',
    'finding: One setting',
    'answer: How many?\n5',
    'assistant: Run:\n```sh\nmake\n```',
    'summary: So far',
    'assistant: Fixed',
  ]);
  assert.deepEqual((await readSource(copilot, box)).entries[0].files, ['src/retry.ts']);
});

test('replays a log of changes, which wins over the older file and cannot reach outside its chat', async () => {
  const box = scratch();
  vscodeChat(box, [vscodeRequest('Stale')], { id: 'chat', whole: true });
  const changes = [
    { kind: 2, k: ['requests'], i: 1, v: [vscodeRequest('Use a queue', [{ value: 'Half' }])] },
    { kind: 2, k: ['requests', 1, 'response'], i: 0, v: [{ value: 'Whole' }] },
    { kind: 3, k: ['requests', 0, 'response'] },
    { kind: 1, k: ['customTitle'], v: 'Queues' },
    { kind: 1, k: ['inputState'], v: { inputText: 'Unsent' } },
    { kind: 1, k: ['__proto__', 'polluted'], v: true },
    { kind: 1, k: ['constructor', 'prototype', 'polluted'], v: true },
    { kind: 1, k: ['requests', 4e9], v: {} },
  ];
  vscodeChat(box, [vscodeRequest('Start', [{ value: 'Deleted' }]), vscodeRequest('Use polling')], {
    id: 'chat',
    changes,
  });
  assert.deepEqual(await liveTurns(copilot, box), ['user: Start', 'user: Use a queue', 'assistant: Whole']);
  const { entries, units } = await readSource(copilot, box);
  assert.deepEqual(
    [entries.map(({ line }) => line), units[0].last.title, {}.polluted],
    [[1, 2, 2], 'Queues', undefined],
  );
});

test('places a chat by its workspace, in every edition', async () => {
  const box = scratch({
    '../all.code-workspace': '// Mine\n{"folders": [{"path": "other"}, {"path": "shop"},]}',
    'my src/a': '',
  });
  const chat = (text, opened, user) => vscodeChat(box, [vscodeRequest(text)], { workspace: text, opened, user });
  const uri = (path) => pathToFileURL(box.path(path)).href;
  chat('encoded', { folder: uri('my src') }, vscodeUser(box, 'Code - Insiders'));
  chat('listed', { workspace: uri('../all.code-workspace') });
  chat('portable', undefined, box.path('~/stick/user-data/User'));
  chat('stranger', { folder: uri('../other') });
  chat('virtual', { folder: 'vscode-vfs://github/acme/shop' });
  const env = { VSCODE_PORTABLE: box.path('~/stick') };
  assert.deepEqual((await liveTurns(copilot, box, { env })).sort(), [
    'user: encoded',
    'user: listed',
    'user: portable',
  ]);
  assert.equal((await liveTurns(copilot, box, { allProjects: true })).length, 4);
});

test("knows VS Code's folder on each system", () => {
  const folder = (platform, variables = {}) => editorUserFolder('Code', { home: '/me', variables }, platform);
  assert.equal(folder('darwin'), join('/me/Library/Application Support/Code/User'));
  assert.equal(folder('win32', { APPDATA: '/roaming' }), join('/roaming/Code/User'));
  assert.equal(folder('linux', { XDG_CONFIG_HOME: '/xdg' }), join('/xdg/Code/User'));
});

test("reads the memory tool's files for the repository and for the user", async () => {
  const box = scratch();
  const user = vscodeUser(box);
  vscodeChat(box, []);
  box.write({
    [`${user}/workspaceStorage/a1/GitHub.copilot-chat/memory-tool/memories/repo/queue.md`]: 'The queue drops bursts',
    [`${user}/workspaceStorage/b2/GitHub.copilot-chat/memory-tool/memories/repo/other.md`]: 'Of another project',
    [`${user}/globalStorage/github.copilot-chat/memory-tool/memories/style.md`]: 'Be brief',
  });
  const { entries } = await readSource(copilot, box);
  assert.deepEqual(
    entries.map(({ scope, content }) => `${scope}: ${content}`),
    ['project: The queue drops bursts', 'global: Be brief'],
  );
});

test('the CLI resumes its own sessions, and no chat of VS Code', () => {
  const box = scratch();
  assert.deepEqual(resumeWords('copilot', 'a', copilotSession(box, [])), ['copilot', '--resume', 'a']);
  assert.equal(resumeWords('copilot', 'a', vscodeChat(box, [])), undefined);
});
