import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { findAgent } from '../../src/agents/all.ts';
import { claudeFolder, claudeTranscript, claudeLine as line } from '../support/claude-code.ts';
import { codexLine as codex, codexRollout } from '../support/codex.ts';
import { copilotEvent as copilot, copilotSession } from '../support/copilot.ts';
import { geminiRecord as gemini, geminiChat } from '../support/gemini-cli.ts';
import { qwenLine as qwen, qwenChat } from '../support/qwen-code.ts';
import { readSource } from '../support/read-source.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const FAILURE = 'Error: the queue is full';
const REPORT = 'The queue drops bursts.';
const story = ({ entries }) =>
  entries.map(({ type, content, files }) => `${type}: ${content}${files?.length ? ` (${files})` : ''}`);
const at = (minute, ...lines) => lines.flat().map((each) => ({ ...each, timestamp: `2026-03-04T10:0${minute}:00Z` }));
const marked = (marks, ...lines) => lines.flat().map((each) => ({ ...each, ...marks }));

const claudeWork = (task = 'Look at the queue', report = REPORT) =>
  marked(
    { isSidechain: true },
    at(1, line.user(task), line.tool('Bash', { command: 'npm test' }, `Exit code 1\n${FAILURE}`, true)),
    at(1, line.tool('Write', { file_path: 'queue.ts' }), line.assistant(report)),
  );
const addSubagent = (box, name, lines) =>
  claudeTranscript(box, lines, { session: name, folder: `${claudeFolder(box)}/main/subagents` });

test('a subagent’s edits, failures and lost report go to the exchange that started it, and a worker’s do not', async () => {
  const box = scratch();
  const lines = [at(0, line.user('Fix it'), line.assistant('Started.')), at(5, line.user('Thanks'))];
  claudeTranscript(box, lines, { session: 'main' });
  addSubagent(box, 'agent-a1', claudeWork());
  addSubagent(box, 'agent-a2', claudeWork('You are the recall worker.'));
  addSubagent(box, 'agent-a3', claudeWork('Look it up', 'Found:\nMEMORY RECALL REPORT: one'));
  addSubagent(box, 'agent-acompact-4', claudeWork());
  box.write({ [`${claudeFolder(box)}/main/subagents/agent-a5.jsonl`]: 'no log' });
  const found = await readSource(findAgent('claude-code'), box);
  assert.deepEqual(story(found), [
    'user: Fix it (queue.ts)',
    `error: ${FAILURE}`,
    `finding: ${REPORT}`,
    'assistant: Started.',
    'user: Thanks',
  ]);
  assert.deepEqual([...new Set(found.entries.map(({ session }) => session))], ['main']);
});

test('a report stands once when it arrives later, and a subagent that goes on is read again', () => {
  const box = scratch();
  const lines = [at(0, line.user('Fix it'), line.assistant('Started.')), at(5, line.user('Wait'))];
  const path = claudeTranscript(box, lines, { session: 'main' });
  const count = (type) => box.recall('list', '--type', type).total;
  addSubagent(box, 'agent-a1', claudeWork().slice(0, 2));
  assert.deepEqual([count('error'), count('finding')], [0, 0]);
  addSubagent(box, 'agent-a1', claudeWork());
  assert.deepEqual([count('error'), count('finding')], [1, 1]);
  const notice = `<task-notification><status>completed</status><result>${REPORT}</result></task-notification>`;
  for (const said of [notice, 'Go on', 'And on']) {
    appendFileSync(path, jsonl(marked({ sessionId: 'main' }, at(6, line.user(said)))));
    assert.deepEqual([count('error'), count('finding')], [1, 1]);
  }
});

test('a Codex subagent gives its own work, and not the past that it copied', async () => {
  const box = scratch();
  const past = [codex.turn(), codex.user('Fix it'), codex.command('make', 'c1'), codex.output('c1', 'Error: old', 2)];
  codexRollout(box, past, { id: 'main' });
  const work = [
    [codex.turn(), ...codex.user('Look'), codex.command('npm test', 'c2'), codex.output('c2', FAILURE, 1)],
    codex.command('apply_patch <<E\n*** Begin Patch\n*** Add File: queue.ts\nE'),
    codex.assistant(REPORT),
  ];
  const spawned = (more) => ({ source: { subagent: { thread_spawn: { parent_thread_id: 'main', ...more } } } });
  codexRollout(box, [...past, ...work], { header: spawned() });
  codexRollout(box, codex.assistant('Nothing was found.'), { header: spawned({ agent_role: 'recall-worker' }) });
  assert.deepEqual(story(await readSource(findAgent('codex'), box)), [
    'user: Fix it (queue.ts)',
    'command: make',
    'error: Error: old',
    `error: ${FAILURE}`,
    `finding: ${REPORT}`,
  ]);
});

test('subagents that write to the session’s own log give their edits and failures', async () => {
  const box = scratch();
  const [call, result] = line.tool('Task', { prompt: 'Look' }, REPORT);
  claudeTranscript(box, [line.user('Fix it'), call, claudeWork(), result]);
  const [start, end] = copilot.tool('task', { prompt: 'Look' }, REPORT);
  const work = [
    copilot.user('Look'),
    copilot.tool('bash', { command: 'npm test' }, `${FAILURE}\n<exited with exit code 1>`),
    copilot.tool('create', { path: 'queue.ts' }),
  ];
  copilotSession(box, [copilot.user('Fix it'), start, marked({ agentId: 'a1' }, ...work), end]);
  for (const source of ['claude-code', 'copilot']) {
    const expected = ['user: Fix it (queue.ts)', `error: ${FAILURE}`, `finding: ${REPORT}`];
    assert.deepEqual(story(await readSource(findAgent(source), box)), expected, source);
  }
});

test('the subagents of Qwen Code and Gemini CLI are found beside their chats', async () => {
  const box = scratch();
  const run = ['run_shell_command', { command: 'npm test' }, `Output: ${FAILURE}\nExit Code: 1`];
  qwenChat(box, [qwen.user('Fix it')], { id: 'main' });
  const work = marked({ isSidechain: true }, qwen.user('Look'), qwen.tool(...run));
  qwenChat(box, work, { id: 'agent-1', folder: 'subagents/main' });
  const chat = geminiChat(box, [gemini.user('Fix it')], { id: 'main' });
  const log = jsonl([{ sessionId: 'a1', kind: 'subagent' }, gemini.user('Look'), ...gemini.tool(...run)]);
  box.write({ [chat.replace(/session-[^/\\]*$/, 'main/a1.jsonl')]: log });
  for (const source of ['qwen-code', 'gemini-cli']) {
    assert.deepEqual(story(await readSource(findAgent(source), box)), ['user: Fix it', `error: ${FAILURE}`], source);
  }
});
