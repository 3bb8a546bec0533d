import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { TranscriptReplay } from '../../src/agents/antigravity/transcript.ts';
import { transcriptAdapter } from '../../src/agents/claude-code/transcript.ts';
import { rolloutAdapter } from '../../src/agents/codex/rollout.ts';
import { eventsAdapter } from '../../src/agents/copilot/cli-events.ts';
import { VscodeChatReplay } from '../../src/agents/copilot/vscode-chat.ts';
import { logAdapter } from '../../src/agents/dsh/log.ts';
import { notesFormat } from '../../src/agents/dsh/source.ts';
import { ChatReplay } from '../../src/agents/gemini-cli/chat.ts';
import { wireAdapter } from '../../src/agents/kimi-code/wire.ts';
import { cliAdapter, editorAdapter } from '../../src/agents/kiro/log.ts';
import { logAdapter as ohMyPiAdapter } from '../../src/agents/oh-my-pi/log.ts';
import { logAdapter as piAdapter } from '../../src/agents/pi/log.ts';
import { chatAdapter } from '../../src/agents/qwen-code/chat.ts';
import { canResume } from '../../src/readers/jsonl/cursor.ts';
import { replayedLog, sessionLog } from '../../src/sessions/log.ts';
import { antigravityStep } from '../support/antigravity.ts';
import { claudeLine, claudeRefusal } from '../support/claude-code.ts';
import { codexLine } from '../support/codex.ts';
import { copilotEvent, vscodeRequest } from '../support/copilot.ts';
import { dshEvent } from '../support/dsh.ts';
import { geminiRecord } from '../support/gemini-cli.ts';
import { contents, readAll } from '../support/jsonl.ts';
import { kimiRecord } from '../support/kimi-code.ts';
import { kiroLine, kiroRow } from '../support/kiro.ts';
import { piEntry } from '../support/pi.ts';
import { check } from '../support/property.ts';
import { qwenLine } from '../support/qwen-code.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { COMPRESSED, zstdFrame } from '../support/zstd.ts';

const box = scratch({}, { git: false });
const MARK = 'spoken';
const words = fc.constantFrom('yes', 'café', '队列 😀', 'two\nlines').map((text) => `${MARK} ${text}`);

const STORES = {
  'claude-code': {
    format: sessionLog({ id: 'session' }, transcriptAdapter('session')),
    makers: [
      ...['user', 'assistant', 'bash', 'toolResult', 'compaction'].map((name) => claudeLine[name]),
      (text) => claudeLine.tool('Edit', { file_path: '/shop/a.ts' }, text),
      (text) => claudeLine.tool('Bash', { command: text }, `Exit code 1\n${text}`, true),
      (text) => claudeLine.tool('ExitPlanMode', { plan: text }, claudeRefusal(text), true),
      (text) => claudeLine.tool('Task', {}, text),
      // Prompts that name one another make branches.
      ...['a', 'b', 'c'].flatMap((uuid) =>
        [null, 'a', 'b', 'c'].map((parentUuid) => (text) => claudeLine.user(text, { uuid, parentUuid })),
      ),
      (text) => ({ type: 'ai-title', aiTitle: text }),
      (text) => ({ type: 'custom-title', customTitle: text }),
      (text) => ({ type: 'attachment', attachment: { type: 'queued_command', prompt: text } }),
    ],
  },
  codex: {
    format: sessionLog({ id: 'thread' }, rolloutAdapter('thread')),
    makers: [
      codexLine.user,
      codexLine.assistant,
      codexLine.command,
      codexLine.compaction,
      (text) => [codexLine.command(text, 'call'), codexLine.output('call', text, 1)],
      (text) => codexLine.item('user', text),
      (text) => codexLine.event('thread_name_updated', { thread_name: text }),
      () => codexLine.turn(),
      () => codexLine.event('thread_rolled_back', { num_turns: 1 }),
    ],
  },
  dsh: {
    format: sessionLog({ id: 'session', created: 1 }, logAdapter('session')),
    makers: [
      dshEvent.user,
      dshEvent.assistant,
      dshEvent.bash,
      dshEvent.title,
      (text) => dshEvent.tool('bash', { command: text }, `${text}\n[exit code: 1]`),
      dshEvent.compaction,
    ],
  },
  'qwen-code': {
    format: sessionLog({ id: 'session' }, chatAdapter('session')),
    makers: [
      qwenLine.assistant,
      (text) => qwenLine.tool('run_shell_command', { command: text }, `Output: ${text}\nExit Code: 1`, 'error'),
      (text) => qwenLine.system('custom_title', { customTitle: text }),
      (text) =>
        qwenLine.system('chat_compression', {
          compressedHistory: [{ parts: [{ text: `${text}\n\nResume the prior task` }] }],
        }),
      ...[null, 'a', 'b'].flatMap((parentUuid) => [
        () => qwenLine.system('rewind', {}, { parentUuid }),
        ...['a', 'b'].map((uuid) => (text) => qwenLine.user(text, { uuid, parentUuid })),
      ]),
    ],
  },
  pi: {
    format: sessionLog({ id: 'session' }, piAdapter('session')),
    makers: [
      piEntry.assistant,
      (text) => piEntry.tool('bash', { command: text }, `${text}\n\nCommand exited with code 1`, true),
      (text) => piEntry.message({ role: 'bashExecution', command: text, output: text, exitCode: 1 }),
      (text) => piEntry.entry('compaction', { summary: text }),
      ...[null, 'a', 'b'].flatMap((parentId) => ['a', 'b'].map((id) => (text) => piEntry.user(text, { id, parentId }))),
    ],
  },
  copilot: {
    format: sessionLog({ id: 'session' }, eventsAdapter('session', 'Title')),
    makers: [
      copilotEvent.user,
      copilotEvent.assistant,
      (text) => copilotEvent.tool('bash', { command: text }, `${text}\n<exited with exit code 1>`),
      (text) => copilotEvent.tool('ask_user', { question: text }, text),
      () => copilotEvent.event('session.resume', { context: { cwd: '/shop' } }),
      (text) => {
        const undone = [copilotEvent.user(text), copilotEvent.user(text)];
        return [...undone, copilotEvent.event('session.snapshot_rewind', { upToEventId: undone[0].id })];
      },
    ],
  },
  'copilot in VS Code': {
    format: replayedLog({ id: 'session' }, () => new VscodeChatReplay()),
    makers: [
      (text) => ({ kind: 0, v: { customTitle: text, requests: [vscodeRequest(text)] } }),
      (text) => ({ kind: 2, k: ['requests'], v: [vscodeRequest(text, [{ value: text }])] }),
      (text) => ({
        kind: 2,
        k: ['requests', 0, 'response'],
        i: 0,
        v: [{ kind: 'toolInvocationSerialized', toolSpecificData: { kind: 'terminal', command: text } }],
      }),
      (text) => ({ kind: 1, k: ['requests', 0, 'message', 'text'], v: text }),
    ],
  },
  'gemini-cli': {
    format: replayedLog({ id: 'session' }, () => new ChatReplay()),
    makers: [
      geminiRecord.gemini,
      (text) => geminiRecord.user(text, { id: 'a' }),
      (text) => geminiRecord.user(`<state_snapshot>${text}</state_snapshot>`),
      (text) => geminiRecord.tool('run_shell_command', { command: text }, `Output: ${text}\nExit Code: 1`),
      (text) => geminiRecord.tool('write_file', { file_path: 'plan.md', content: text }),
      (text) => ({ $set: { summary: text, messages: [geminiRecord.user(text)] } }),
      () => ({ $rewindTo: 'a' }),
    ],
  },
  antigravity: {
    format: replayedLog({ id: 'session' }, () => new TranscriptReplay(false)),
    makers: [
      antigravityStep.user,
      antigravityStep.result,
      (text) => antigravityStep.reply(text, ['run_command', { CommandLine: text }]),
    ].map((make, at) => (text) => ({ step_index: at, ...make(text) })),
  },
  'kiro CLI': {
    format: sessionLog({ id: 'session' }, cliAdapter),
    makers: [
      kiroLine.user,
      kiroLine.assistant,
      (text) => kiroLine.tool('shell', { command: text }, { exit_status: 'exit status: 1', stderr: text }),
    ],
  },
  'kiro editor': {
    format: sessionLog({ id: 'session' }, editorAdapter),
    makers: [
      (content) => kiroRow({ type: 'user', content }),
      (content) => kiroRow({ type: 'assistant', content }),
      (command) => kiroRow({ type: 'tool_call', toolCallId: 'a', toolName: 'execute_bash', args: { command } }),
      (content) => kiroRow({ type: 'tool_result', toolCallId: 'a', content, success: false }),
      (content) => {
        const undone = [kiroRow({ type: 'user', content }), kiroRow({ type: 'user', content })];
        return [
          ...undone,
          kiroRow({ type: 'tombstone', kind: 'checkpoint_revert', effectiveFromMessageId: undone[0].id }),
        ];
      },
    ],
  },
  'kimi-code': {
    format: sessionLog({ id: 'session' }, wireAdapter),
    makers: [
      kimiRecord.user,
      kimiRecord.assistant,
      (text) => kimiRecord.tool('Bash', { command: text }, text, { isError: true }),
      (text) => kimiRecord.tool('Bash', { command: text }, `Tool "Bash" was not run because the user. Reason: ${text}`),
      () => kimiRecord.record('context.undo', { count: 1 }),
    ],
  },
  'oh-my-pi': {
    format: sessionLog({ id: 'session' }, ohMyPiAdapter({ id: 'session' })),
    makers: [
      piEntry.user,
      (title) => ({ type: 'title', title }),
      (text) => piEntry.tool('write', { path: 'local://a-plan.md', content: text }),
      (args) => piEntry.entry('custom_message', { customType: 'skill-prompt', details: { args } }),
      (text) =>
        piEntry.entry('custom_message', {
          customType: 'async-result',
          content: `<task-result ><output>${text}</output>`,
        }),
    ],
  },
  'dsh-memo': { format: notesFormat, makers: [(text) => ({ time: 1790000000000, text, tags: ['a'] })] },
};

const outcome = ({ entries, warnings, title, compactedAt, withdrawn }) => ({
  entries,
  warnings,
  title,
  compactedAt,
  withdrawn,
});

// Every way to a value inside a record.
const waysIn = (value) =>
  value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[key], ...waysIn(value[key]).map((way) => [key, ...way])])
    : [];

for (const [name, { format, makers }] of Object.entries(STORES)) {
  const records = fc.tuple(fc.constantFrom(...makers), words).map(([make, text]) => [make(text)].flat());
  const stretch = fc.oneof({ weight: 6, arbitrary: records.map(jsonl) }, fc.constantFrom('\n', '{"cut\n', '7\r\n'));

  test(`${name}: reading a file as it grows gives what one read gives, and no cursor holds its text`, () =>
    check(
      fc.asyncProperty(
        fc.array(stretch, { maxLength: 20, size: 'max' }),
        fc.array(fc.nat(), { maxLength: 5 }),
        fc.boolean(),
        async (stretches, cuts, compressed) => {
          const path = box.path(compressed ? 'grows.zstd' : 'grows.jsonl');
          const bytes = Buffer.concat(
            ['{}\n', ...stretches].map((text) => (compressed ? zstdFrame(text, 90) : Buffer.from(text))),
          );
          const ends = [...cuts.map((cut) => cut % bytes.length), bytes.length].sort((a, b) => a - b);
          writeFileSync(path, '');
          let known = await readAll(path, format);
          for (const [at, end] of ends.entries()) {
            appendFileSync(path, bytes.subarray(ends[at - 1] ?? 0, end));
            known = await readAll(path, format, known.cursor && canResume(path, known.cursor) ? known : undefined);
            assert.deepEqual(outcome(known), outcome(await readAll(path, format)));
            assert.ok(!JSON.stringify(known.cursor ?? '').includes(MARK));
          }
        },
      ),
      50,
    ));

  test(`${name}: a record with any value in any place never throws`, () =>
    check(
      fc.property(
        records,
        fc.nat(),
        fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1, valueOf: 1 })),
        (others, pick, value) => {
          const record = structuredClone(others[pick % others.length]);
          const ways = waysIn(record);
          const way = ways[pick % ways.length];
          way.slice(0, -1).reduce((inner, key) => inner[key], record)[way.at(-1)] = value;
          const reader = format('log');
          for (const each of others.with(pick % others.length, record)) reader.add(each, 1);
          const { entries, provisional = [] } = reader.take(true);
          for (const entry of [...entries, ...provisional]) assert.ok(entry.content.trim());
        },
      ),
      1000,
    ));
}

test('zstd: frames and blocks may end anywhere in the text', () =>
  check(
    fc.asyncProperty(
      fc.array(words),
      fc.integer({ min: 1, max: 80 }),
      fc.integer({ min: 1, max: 40 }),
      async (texts, frameBytes, blockBytes) => {
        const bytes = Buffer.from(jsonl(texts.map((text) => ({ text }))));
        const frames = [];
        for (let at = 0; at < bytes.length; at += frameBytes)
          frames.push(zstdFrame(bytes.subarray(at, at + frameBytes), blockBytes));
        writeFileSync(box.path('framed.zstd'), Buffer.concat(frames));
        assert.deepEqual(contents(await readAll(box.path('framed.zstd'))), texts);
      },
    ),
  ));

test('zstd: damage to a frame never costs the frames before it', () =>
  check(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 }), async (changes) => {
      const frame = Buffer.from(COMPRESSED.frame);
      for (const [at, byte] of changes) frame[at % frame.length] = byte;
      writeFileSync(box.path('damaged.zstd'), Buffer.concat([COMPRESSED.frame, frame]));
      assert.deepEqual(contents(await readAll(box.path('damaged.zstd'))).slice(0, 60), COMPRESSED.texts);
    }),
    200,
  ));
