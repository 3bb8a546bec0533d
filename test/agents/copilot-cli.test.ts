import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { copilot } from '../../src/agents/copilot/agent.ts';
import { HOLD_LINE } from '../../src/rules/lines.ts';
import { copilotEvent, copilotSession } from '../support/copilot.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { sortedContents } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const { user, assistant, tool, event } = copilotEvent;
const refusal = (message) => ({ success: false, result: undefined, error: { code: 'denied', message } });

test("gives every event, sees the failure in a command marked as a success, and skips subagents' turns", async () => {
  const box = scratch();
  copilotSession(box, [
    user('Fix the retries'),
    event('system.message', { content: 'You are Copilot' }),
    user('Skill text', { source: 'skill-review' }),
    user('Keep going', { isAutopilotContinuation: true }),
    tool('bash', { command: 'npm test' }, 'expected 5\n<shellId: 1 completed with exit code 3>'),
    tool('bash', { command: 'make' }, '<command with shellId: 2 is still running after 30 seconds.>'),
    tool('read_bash', { shellId: '2' }, 'no rule\n<exited with exit code 2>'),
    tool('create', { path: box.path('a.ts') }),
    tool('apply_patch', '*** Begin Patch\n*** Update File: b.ts\n*** End Patch'),
    tool('ask_user', { question: 'How many?' }, 'User selected: 5'),
    user('Look', {}, { agentId: 'scout' }),
    assistant('Looking', { agentId: 'scout' }),
    tool('task', { prompt: 'Look' }, 'One setting'),
    tool('task', { prompt: 'Look on' }, 'Agent started in background with agent_id: more. You will be notified.'),
    tool(
      'read_agent',
      { agent_id: 'more' },
      'Agent completed. agent_id: more, status: completed, elapsed: 3s\n\nTwo more',
    ),
    tool(
      'edit',
      { path: box.path('no.ts') },
      '',
      refusal('The user rejected this tool call. User feedback: Leave that'),
    ),
    event('tool.user_requested', { toolCallId: 'typed', toolName: 'bash', arguments: { command: 'git push' } }),
    tool('bash', { command: 'git push' }, '', { shellExecution: { exitCode: 0 } }, 'typed'),
    event('session.task_complete', { summary: 'Fixed' }),
    event('session.compaction_complete', { success: true, summaryContent: 'Retries were fixed' }),
  ]);
  assert.deepEqual(await liveTurns(copilot, box), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'command: make (exit 2)',
    'error: no rule',
    'answer: How many?\nUser selected: 5',
    'finding: One setting',
    'finding: Two more',
    'user: Leave that',
    'command: git push',
    'assistant: Fixed',
    'summary: Retries were fixed',
  ]);
  assert.deepEqual((await readSource(copilot, box)).entries[0].files, ['a.ts', 'b.ts']);
});

test('a rewind takes back an event and all after it', async () => {
  const box = scratch();
  const wrong = user('Use polling');
  copilotSession(box, [
    user('Start'),
    wrong,
    assistant('Polling'),
    event('session.snapshot_rewind', { upToEventId: wrong.id }),
    user('Use a queue'),
  ]);
  assert.deepEqual(await liveTurns(copilot, box), ['user: Start', 'user: Use a queue']);
});

test('the files beside a log give its plan, its title and, for an old log, its directory', async () => {
  const box = scratch();
  const folder = dirname(copilotSession(box, [user('Start')], { context: {} }));
  const workspace = (name) => box.write({ [join(folder, 'workspace.yaml')]: `cwd: '${box.project}'\nname: ${name}\n` });
  const title = () => box.recall('search', 'start').results[0].title;
  workspace('|-\n  Queue: work').write({ [join(folder, 'plan.md')]: '# Plan\nUse a queue\n' });
  assert.deepEqual(await liveTurns(copilot, box), ['user: Start', 'plan: # Plan\nUse a queue']);
  assert.equal(title(), 'Queue: work');
  workspace('2026');
  assert.equal(title(), '2026');
});

test('follows COPILOT_HOME, reads flat logs, and leaves out other projects and turns made in them', async () => {
  const box = scratch();
  box.git(['init', '-q', '../other']);
  const other = box.path('../other');
  copilotSession(box, [user('queue here'), event('session.context_changed', { cwd: other }), user('queue there')]);
  copilotSession(box, [user('queue of a stranger')], { cwd: other });
  copilotSession(box, [user('moved')], { home: '~/moved' });
  box.write({
    '~/.copilot/session-state/flat.jsonl': jsonl([
      event('session.start', { context: { cwd: box.project } }),
      user('queue flat'),
    ]),
    '~/.copilot/session-state/unused/workspace.yaml': 'id: unused',
  });
  assert.deepEqual(sortedContents(box.recall('search', 'queue').results), ['queue flat', 'queue here']);
  assert.deepEqual(await liveTurns(copilot, box, { env: { COPILOT_HOME: box.path('~/moved') } }), ['user: moved']);
});

test("in a large store, other projects' sessions stay out and are still read when asked for", () => {
  const box = scratch();
  for (let at = 0; at < 300; at++) copilotSession(box, [user(at ? 'other' : 'queue there')], { cwd: box.home });
  assert.deepEqual(box.recall('search', 'queue').results, []);
  copilotSession(box, [user('queue here')]);
  assert.deepEqual(sortedContents(box.recall('search', 'queue').results), ['queue here']);
  assert.equal(box.recall('search', 'queue', '--all-projects').results.length, 2);
});

test("a subagent's id leads to the open session that names it, or else to the one that was written last", async () => {
  const box = scratch();
  for (const [id, minutes] of [
    ['first', 3],
    ['second', 2],
    ['closed', 1],
  ]) {
    const path = copilotSession(box, [user('Look', {}, { agentId: `worker of ${id}` })], { id });
    utimesSync(path, new Date(), new Date(Date.now() - minutes * 60_000));
    if (id !== 'closed') box.write({ [join(dirname(path), 'inuse.7.lock')]: '' });
  }
  const asking = async (id) => (await readSource(copilot, box, { env: { COPILOT_AGENT_SESSION_ID: id } })).asking;
  assert.deepEqual(await asking('first'), ['first']);
  assert.deepEqual(await asking('worker of first'), ['first']);
  assert.deepEqual(await asking('not logged yet'), ['second']);
});

test('a log with no readable line is an error, and zeros after a power cut cost only their line', async () => {
  const box = scratch();
  const [broken, padded] = ['a', 'b'].map((id) => copilotSession(box, [], { id }));
  box.write({
    [broken]: 'not a log\n',
    [padded]: `${jsonl([event('session.start', { context: { cwd: box.project } })])}\0\0\0\n${jsonl([user('a\u2028b')])}`,
  });
  const { entries, errors, warnings } = await readSource(copilot, box);
  assert.deepEqual(
    [entries.map(({ content }) => content), errors.map(({ path }) => path), warnings.map(({ code }) => code)],
    [['a\u2028b'], [broken], ['lines_skipped']],
  );
});

test('a command that a hook held is not one that the person refused', async () => {
  const box = scratch();
  copilotSession(box, [user('Ship it'), tool('bash', { command: 'git push' }, '', refusal(HOLD_LINE))]);
  assert.deepEqual(await liveTurns(copilot, box), ['user: Ship it']);
});
