import assert from 'node:assert/strict';
import { test } from 'node:test';
import { copilot } from '../../src/agents/copilot/agent.ts';
import { geminiCli } from '../../src/agents/gemini-cli/agent.ts';
import { pi } from '../../src/agents/pi/agent.ts';
import { qwenCode } from '../../src/agents/qwen-code/agent.ts';
import { placeRun, sampleText } from '../support/agent-samples.ts';
import { vscodeChat } from '../support/copilot.ts';
import { geminiChat } from '../support/gemini-cli.ts';
import { piSession } from '../support/pi.ts';
import { qwenChat } from '../support/qwen-code.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const INJECTED =
  /<(?:session_context|untrusted_context|current_datetime|shellId|userRequest|state_snapshot)|Content from referenced|Process Group|additional context|SUBTASK|vendor prompt|coding agent harness|^```$/;
const MAC_PROJECT = '/Users/dev/projects/testing-git';

async function readChecked(source, box, expected) {
  const { entries, errors, warnings } = await readSource(source, box);
  assert.deepEqual([errors, warnings], [[], []]);
  assert.equal(new Set(entries.map(({ id }) => id)).size, entries.length);
  const types = entries.map(({ type }) => type);
  assert.deepEqual(
    Object.fromEntries(types.map((type) => [type, types.filter((each) => each === type).length])),
    expected,
  );
  for (const { kind, content } of entries) if (kind === 'turn') assert.doesNotMatch(content, INJECTED);
  return entries;
}

for (const [source, run, folder, counts] of [
  [geminiCli, 'gemini-cli/run-0.72.0', '~/.gemini', { user: 2, assistant: 5, command: 4, error: 2, summary: 1 }],
  [qwenCode, 'qwen-code/run-0.24.4', '~/.qwen', { user: 2, assistant: 3, command: 2, error: 1, summary: 1 }],
  [
    copilot,
    'copilot-cli/run-1.0.102',
    '~/.copilot',
    { user: 2, assistant: 3, command: 2, error: 1, finding: 1, summary: 1 },
  ],
  [pi, 'pi/run-1.10.0', '~/.pi/agent', { user: 2, assistant: 3, command: 3, error: 2, summary: 1 }],
]) {
  test(`${run} tells of the failed command and the edits`, async () => {
    const box = scratch();
    placeRun(box, run, folder);
    const entries = await readChecked(source, box, counts);
    const error = entries.findIndex(({ type }) => type === 'error');
    assert.deepEqual(
      [entries[0].content, entries[0].files],
      ['The retry test fails, please fix it', ['retry.txt', 'NOTES.md']],
    );
    assert.deepEqual(
      [entries[error - 1].exitCode, entries[error].content],
      [3, 'retry test failed: expected 5, got 3'],
    );
  });
}

for (const [source, name, cwd, place, counts, files] of [
  [
    geminiCli,
    'gemini-cli/session-2025-12-06T18-25-18f475c0.json',
    MAC_PROJECT,
    geminiChat,
    { user: 1, assistant: 6 },
    ['index.ts'],
  ],
  [qwenCode, 'qwen-code/session-0.18.1.jsonl', '/tmp/qwentest', qwenChat, { user: 1, assistant: 1 }, []],
  [copilot, 'copilot-vscode/chat-log.jsonl', MAC_PROJECT, vscodeChat, { user: 2, assistant: 2 }, ['jokes.csv']],
  [copilot, 'copilot-vscode/chat-whole.json', MAC_PROJECT, vscodeChat, { user: 3, assistant: 5 }, ['index.ts']],
  [
    pi,
    'pi/session-v1-excerpt.jsonl',
    '/Users/dev/workspaces/pi-mono',
    piSession,
    { user: 2, assistant: 4, command: 1 },
    ['packages/coding-agent/src/tui/user-message-selector.ts'],
  ],
]) {
  test(name, async () => {
    const box = scratch();
    box.write({ [place(box, [], { whole: name.endsWith('.json') })]: sampleText(box, name, cwd) });
    const entries = await readChecked(source, box, counts);
    assert.deepEqual(
      entries.flatMap((entry) => entry.files ?? []),
      files,
    );
  });
}
