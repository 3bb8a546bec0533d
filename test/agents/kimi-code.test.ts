import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { kimiCode } from '../../src/agents/kimi-code/agent.ts';
import { kimiRecord, kimiSession } from '../support/kimi-code.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { sortedContents } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const { user, assistant, tool, record } = kimiRecord;

test('gives every kind of turn, and as the user only what the person typed', async () => {
  const box = scratch();
  const home = '~/moved';
  const records = [
    record('turn.prompt', { input: [{ type: 'text', text: 'Fix the retries' }] }),
    user(['The body of a skill', 'Fix the retries'], { kind: 'user', skillActivations: [{}] }),
    user('It is noon', { kind: 'injection' }),
    tool('Bash', { command: 'npm test' }, 'expected 5\nCommand failed with exit code: 3.', { isError: true }),
    tool('Edit', { path: 'retry.ts' }),
    tool('AskUserQuestion', { questions: [{ question: 'How many?' }] }, '{"answers":{"How many?":"Five"}}'),
    tool('AskUserQuestion', { questions: [{ question: 'Why?' }] }, '{"answers":{},"note":"Dismissed"}'),
    tool('Agent', { prompt: 'Look' }, 'agent_id: agent-0\n[summary]\nSeen\nresume_hint: Go on'),
    record('subagent.completed', { resultSummary: 'Seen' }),
    tool('ExitPlanMode', {}, 'User rejected the plan. Feedback:\n\nNo jitter', { display: { plan: 'Back off' } }),
    user('<bash-input>\nmake &amp;&amp; ls\n</bash-input>', { kind: 'shell_command', phase: 'input' }),
    user('<bash-stdout></bash-stdout><bash-stderr>no rule</bash-stderr>', { kind: 'shell_command', isError: true }),
    user('The body of a skill', { kind: 'skill_activation', trigger: 'user-slash', skillArgs: 'the notes' }),
    record('context.append_message', { message: { role: 'assistant', content: [{ type: 'text', text: 'Imported' }] } }),
    record('context.apply_compaction', { summary: 'Retries were fixed', contextSummary: 'You were compacted' }),
  ];
  kimiSession(box, records, { home, title: 'Retries' });
  kimiSession(box, [user('Elsewhere')], { home, id: 'session_two', cwd: box.tmp });
  const options = { env: { KIMI_CODE_HOME: home } };
  assert.deepEqual(await liveTurns(kimiCode, box, options), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'answer: How many?\nFive',
    'finding: Seen',
    'plan: Back off',
    'user: No jitter',
    'command: make && ls',
    'error: no rule',
    'user: the notes',
    'assistant: Imported',
    'summary: Retries were fixed',
  ]);
  const { entries, units } = await readSource(kimiCode, box, options);
  assert.deepEqual([entries[0].files, units[0].last.title], [['retry.ts'], 'Retries']);
});

test("a subagent's edits count in the session", async () => {
  const box = scratch();
  kimiSession(box, [user('Delegate')]);
  kimiSession(box, [user('Look', { kind: 'system_trigger' }), tool('Write', { path: 'a.ts' }), assistant('Seen')], {
    agent: 'agent-0',
  });
  assert.deepEqual(await liveTurns(kimiCode, box), ['user: Delegate', 'finding: Seen']);
  assert.deepEqual((await readSource(kimiCode, box)).entries[0].files, ['a.ts']);
});

test('an undo takes back whole turns, also after the log was indexed, and a fork adds no copies', () => {
  const box = scratch();
  const kept = user('queue kept');
  const steered = user('queue steered', { kind: 'user', inTurn: true });
  const path = kimiSession(box, [kept, user('queue first'), user('queue second'), steered]);
  kimiSession(box, [kept], { id: 'session_fork' });
  const found = () => sortedContents(box.recall('search', 'queue').results);
  assert.equal(found().length, 4);
  appendFileSync(
    path,
    jsonl([record('context.undo', { count: 1 }), record('context.undo', { count: 1 }), user('queue anew')]),
  );
  assert.deepEqual(found(), ['queue anew', 'queue kept']);
});

test('a session is asking while a recall of its own, or of a subagent, has no result', async () => {
  const box = scratch();
  const [call, result] = tool('Bash', { command: 'node scripts/recall.mjs explore --query queue' });
  kimiSession(box, [user('Earlier'), call, result], { id: 'earlier' });
  kimiSession(box, [user('Now')], { id: 'now' });
  kimiSession(box, [call], { id: 'now', agent: 'agent-0' });
  assert.deepEqual((await readSource(kimiCode, box)).asking, ['now/agent-0', 'now']);
});
