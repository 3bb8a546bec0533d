// Kimi Code and Goose, which get only the skill: each finds it, and what each really writes is read back.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installed } from './support/installed.ts';
import { installedBox, runSession } from './support/session.ts';
import { chatCompletions, textOf } from './support/wire.ts';

const REPORT = `The limit is set in one place. ${'Nothing else in the project reads it. '.repeat(6)}`.trim();

const common = {
  wire: chatCompletions,
  threadOf: (_headers, { messages }) =>
    textOf(messages.find(({ role }) => role === 'user').content).includes('Look over'),
};

const kimiCode = {
  ...common,
  name: 'Kimi Code',
  agent: 'kimi-code',
  skip: Number.parseInt(process.versions.node, 10) < 22 && 'needs Node 22.19',
  tools: { shell: 'Bash', write: 'Write' },
  delegate: (prompt) => ({ tool: 'Agent', input: { description: 'Review', prompt, subagent_type: 'coder' } }),
  launch: (_box, url, prompt) => ({
    command: [process.execPath, installed('@moonshot-ai/kimi-code/dist/main.mjs'), '-p', prompt],
    env: {
      KIMI_MODEL_NAME: 'mock',
      KIMI_MODEL_API_KEY: 'dummy',
      KIMI_MODEL_BASE_URL: `${url}/v1`,
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      KIMI_DISABLE_TELEMETRY: '1',
    },
  }),
};

const goose = {
  ...common,
  name: 'Goose',
  agent: 'goose',
  skip: process.arch !== 'x64' && 'only its build for x64 is pinned',
  tools: { shell: 'shell', write: 'write' },
  delegate: (instructions) => ({ tool: 'delegate', input: { instructions } }),
  launch: (_box, url, prompt) => ({
    command: [installed('@aaif/goose-binary-linux-x64/bin/goose'), 'run', '-t', prompt],
    env: {
      GOOSE_PROVIDER: 'openai',
      GOOSE_MODEL: 'mock',
      GOOSE_DISABLE_KEYRING: '1',
      OPENAI_HOST: url,
      OPENAI_API_KEY: 'dummy',
    },
  }),
};

for (const host of [kimiCode, goose]) {
  test(`${host.name} is offered the skill, and its history is what was said and done`, {
    skip: host.skip,
  }, async () => {
    const box = installedBox([host]);
    const failing = 'echo "error: limit too low" >&2; exit 3';
    const write = (path) => ({ tool: host.tools.write, input: { path: box.path(path), content: 'x' } });
    let found = '';
    function* primary(request) {
      assert.match(request, /memory-recall/);
      yield { tool: host.tools.shell, input: { command: failing } };
      yield write('retry.txt');
      yield host.delegate('Look over the limit');
      const command = `node ${box.path('~/.agents/skills/memory-recall/scripts/recall.mjs')} search walrus --text`;
      found = (yield { tool: host.tools.shell, input: { command } }).result;
      yield { say: 'I raised the limit.' };
    }
    function* worker() {
      yield write('notes.md');
      yield { say: REPORT };
    }
    await runSession(host, box, 'Fix the walrus retries', { primary, worker });
    assert.match(found, /No results/, 'The session found its own question.');

    const { memories } = box.recall('list', '--kind', 'turn');
    const turns = box.recall('get', ...memories.map(({ id }) => id)).memories;
    assert.deepEqual(turns.map(({ type, content }) => `${type}: ${content}`).sort(), [
      'assistant: I raised the limit.',
      `command: ${failing}`,
      'error: error: limit too low',
      `finding: ${REPORT}`,
      'user: Fix the walrus retries',
    ]);
    const { exit_code, files } = turns.find(({ type }) => type === 'command');
    assert.deepEqual([exit_code, files.toSorted()], [3, ['notes.md', 'retry.txt']]);
  });
}
