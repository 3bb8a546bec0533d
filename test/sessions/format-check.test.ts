import assert from 'node:assert/strict';
import { test } from 'node:test';
import { list } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { copilotEvent, copilotSession, vscodeChat } from '../support/copilot.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import * as oc from '../support/opencode.ts';
import { piEntry, piSession } from '../support/pi.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const ten = (make) => Array.from({ length: 10 }, (_, at) => make(at)).flat();
const renamedBlocks = [{ type: 'prose', value: 'Hi' }];
const slashCommand = (name) => claudeLine.user(`<command-name>/${name}</command-name><command-args></command-args>`);
const RECALL = 'recall search queue';

const CHANGED = {
  "Claude Code's types": (box) =>
    claudeTranscript(
      box,
      ten((at) => [{ type: 'user-message', uuid: `u${at}`, text: 'Hi' }, { type: 'last-prompt' }]),
    ),
  "Claude Code's blocks": (box) =>
    claudeTranscript(box, [slashCommand('model'), ...ten(() => claudeLine.assistant(renamedBlocks))]),
  "Codex's roles": (box) =>
    codexRollout(
      box,
      ten(() => codexLine.line('response_item', { type: 'message', role: 'human', content: 'Hi' })),
    ),
  "pi's roles": (box) =>
    piSession(
      box,
      ten(() => piEntry.message({ role: 'human', content: 'Hi' })),
    ),
  "pi's types": (box) =>
    piSession(
      box,
      ten(() => piEntry.entry('utterance', { text: 'Hi' })),
    ),
  "pi's blocks": (box) =>
    piSession(
      box,
      ten(() => piEntry.message({ role: 'user', content: renamedBlocks })),
    ),
  "Gemini CLI's content": (box) =>
    geminiChat(
      box,
      ten((at) => ({ id: `u${at}`, type: 'user', parts: [{ text: 'Hi' }] })),
    ),
  "Gemini CLI's types": (box) =>
    geminiChat(
      box,
      ten(() => geminiRecord.user('Hi', { type: 'human' })),
      { whole: true },
    ),
  "Gemini CLI's fields": (box) =>
    geminiChat(
      box,
      ten((at) => ({ id: `u${at}`, role: 'user', content: 'Hi' })),
    ),
  "the Copilot CLI's events": (box) =>
    copilotSession(
      box,
      ten(() => ['user.prompt', 'assistant.reply'].map((type) => copilotEvent.event(type, { content: 'Hi' }))),
    ),
  "VS Code's requests": (box) =>
    vscodeChat(
      box,
      ten((at) => ({ requestId: `r${at}`, prompt: 'Hi' })),
    ),
  "VS Code's list of requests": (box) => vscodeChat(box, undefined),
};

for (const [name, write] of Object.entries(CHANGED)) {
  test(`a change to ${name} gives a warning that names the log`, async () => {
    const box = scratch();
    const changed = write(box);
    const { warnings } = await list({}, within(box));
    assert.deepEqual(
      warnings.map(({ code, path }) => [code, path]),
      [['format_unknown', changed]],
    );
  });
}

test('a session that holds no conversation gives no warning', async () => {
  const box = scratch();
  const { user, assistant, tool } = claudeLine;
  claudeTranscript(
    box,
    ten(() => [slashCommand('model'), user('<local-command-stdout>Set</local-command-stdout>')]),
  );
  claudeTranscript(
    box,
    ten(() => [{ type: 'some-new-note' }, { type: 'system', uuid: 's' }]),
  );
  claudeTranscript(
    box,
    ten(() => user('Look around', { isSidechain: true })),
  );
  claudeTranscript(box, [
    slashCommand('memory-recall'),
    ...ten(() => [assistant([{ type: 'thinking' }]), ...tool('Read', {}), ...tool('Bash', { command: RECALL })]),
  ]);
  piSession(
    box,
    ten(() => [piEntry.entry('model_change'), piEntry.message({ role: 'custom', content: 'Context' })]),
  );
  piSession(box, [
    piEntry.user('<skill name="memory-recall">\nRecall\n</skill>'),
    ...ten(() => piEntry.tool('bash', { command: RECALL })),
  ]);
  geminiChat(
    box,
    ten(() => [geminiRecord.user('/model'), geminiRecord.gemini('Switched', { type: 'info' })]),
  );
  geminiChat(box, [
    geminiRecord.user('/memory-recall'),
    ...ten(() => geminiRecord.tool('run_shell_command', { command: RECALL })),
  ]);
  copilotSession(
    box,
    ten(() => [copilotEvent.event('session.model_change'), copilotEvent.assistant('Hi', { agentId: 'a' })]),
  );
  vscodeChat(box, [], { changes: ten((at) => ({ kind: 1, k: ['inputState'], v: { inputText: `draft ${at}` } })) });
  const { errors, warnings } = await list({}, within(box));
  assert.deepEqual([errors, warnings], [[], []]);
});

test('a log in which nothing is understood is named, and one with no conversation yet is not', async () => {
  const box = scratch();
  claudeTranscript(box, [{ type: 'file-history-snapshot' }, { type: 'permission-mode' }]);
  codexRollout(box, []);
  const changed = [
    claudeTranscript(box, [
      { type: 'user', body: 'Hello' },
      { type: 'utterance', text: 'Hi' },
    ]),
    codexRollout(box, [codexLine.line('utterance', { text: 'Hello' }), codexLine.line('utterance', { text: 'Hi' })]),
  ];
  const { warnings } = await list({}, within(box));
  assert.deepEqual(
    warnings.map(({ code, path }) => [code, path]),
    changed.map((path) => ['format_unknown', path]),
  );
});

test("sessions in an unknown form in opencode's database give one warning", NEEDS_SQLITE, async () => {
  const warned = async (messages, generation) => {
    const box = scratch();
    oc.stockOpencode(box, [{ messages }, { messages }], { generation });
    return (await list({}, within(box))).warnings.map(({ code }) => code);
  };
  const [renamedPart, picture] = [{ type: 'prose', body: 'Hi' }, { type: 'file' }];
  const aborted = { ...oc.assistant(), data: { error: { name: 'MessageAbortedError' } } };
  assert.deepEqual(await warned([oc.user(renamedPart), oc.assistant(renamedPart)], 1), ['format_unknown']);
  assert.deepEqual(
    await warned(
      [
        { ...oc.user('Hi'), role: 'human' },
        { ...oc.user('Hi'), role: 'bot' },
      ],
      1,
    ),
    ['format_unknown'],
  );
  assert.deepEqual(await warned([{ type: 'user', body: 'Hi' }, { type: 'reply' }], 2), ['format_unknown']);
  assert.deepEqual(await warned([oc.user(picture), aborted], 1), []);
  assert.deepEqual(await warned([{ type: 'agent-switched' }, { type: 'model-switched' }], 2), []);
});

test('a log whose tool calls are understood, but none of its messages, gives a warning', async () => {
  const box = scratch();
  const commands = Array.from({ length: 5 }, (_, at) => `make part${at}`);
  const changed = codexRollout(box, [
    codexLine.event('user_message', { body: 'Build it' }),
    ...commands.map((command) => codexLine.command(command)),
  ]);
  claudeTranscript(
    box,
    commands.map((command) => claudeLine.user(`<bash-input>${command}</bash-input>`)),
  );
  const { warnings } = await list({}, within(box));
  assert.deepEqual(
    warnings.map(({ code, path }) => [code, path]),
    [['format_unknown', changed]],
  );
});
