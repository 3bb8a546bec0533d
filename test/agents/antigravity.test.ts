import assert from 'node:assert/strict';
import { test } from 'node:test';
import { antigravity } from '../../src/agents/antigravity/agent.ts';
import { antigravityStep, antigravitySummaries, antigravityTranscript } from '../support/antigravity.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const { user, reply, result, system } = antigravityStep;
const CHILD = '11111111-2222-4333-8444-555555555555';
const run = (CommandLine, Cwd) => ['run_command', { CommandLine, Cwd }];
const messageFrom = (sender, text) =>
  system(
    'SYSTEM_MESSAGE',
    `<SYSTEM_MESSAGE>\n[Message] timestamp=1 sender=${sender} priority=HIGH content=${text}\n</SYSTEM_MESSAGE>`,
  );

test('gives speech, commands, edits, plans, answers, reports and summaries, and nothing injected', async () => {
  const box = scratch();
  const write = (path, CodeContent) => ['write_to_file', { TargetFile: box.path(path), CodeContent }];
  antigravityTranscript(box, [
    user('Fix the retries'),
    system('CHECKPOINT', '{{ CHECKPOINT 0 }}\n\n# USER Objective:\nRetries\n'),
    reply('', ['view_file', {}], run('npm test', box.project), write('retry.ts'), write('locked.ts')),
    result('The command failed with exit code: 9, says this file'),
    result('\n\t\tThe command failed with exit code: 3\n\t\tOutput:\n\t\texpected 5'),
    result('Created'),
    result('Denied', { status: 'ERROR' }),
    reply('', write('~/.gemini/antigravity-cli/brain/talk/implementation_plan.md', 'Back off')),
    reply('', ['ask_question', { questions: [{ question: 'How many?' }] }]),
    result('A1: Five'),
    messageFrom('system', 'The server restarted'),
    messageFrom(`${CHILD}/task-3`, 'A command ended'),
    messageFrom(CHILD, 'Nothing else retries'),
    system(
      'CHECKPOINT',
      '{{ CHECKPOINT 1 }}\nCut.\n# Work\nFixed\n# Conversation Logs\nSee them\n\n**IMPORTANT: hush**',
    ),
  ]);
  assert.deepEqual(await liveTurns(antigravity, box), [
    'user: Fix the retries',
    'command: npm test (exit 3)',
    'error: expected 5',
    'plan: Back off',
    'answer: How many?\nA1: Five',
    'finding: Nothing else retries',
    'summary: # Work\nFixed',
  ]);
  const { entries, units } = await readSource(antigravity, box);
  assert.deepEqual([entries[0].files, units[0].last.title], [['retry.ts'], 'Retries']);
});

test("reads the editor's full transcript alone, in the order of its steps", async () => {
  const box = scratch();
  const home = '~/.gemini/antigravity-ide';
  const call = { name: 'run_command', args: { CommandLine: '"make"', Cwd: box.project } };
  const steps = [
    user('Build'),
    result('The command exited with code 2.\nOutput:\nno rule', { step_index: 2 }),
    { ...reply(''), tool_calls: [call], step_index: 1 },
    { ...user('Again'), step_index: 0 },
  ];
  antigravityTranscript(box, steps, { home, name: 'transcript_full.jsonl' });
  antigravityTranscript(box, [user('Bui')], { home });
  const expected = ['user: Build', 'command: "make" (exit 2)', 'error: no rule', 'user: Again'];
  assert.deepEqual(await liveTurns(antigravity, box), expected);
});

test('places a conversation by the summaries, the history or its first command', NEEDS_SQLITE, async () => {
  const box = scratch();
  const inScratch = run('ls', box.path('~/.gemini/antigravity-cli/scratch'));
  for (const id of ['listed', 'typed', 'unplaced']) antigravityTranscript(box, [user(id)], { id });
  antigravityTranscript(box, [user('ran'), reply('', inScratch, run('', box.project))], { id: 'ran' });
  antigravityTranscript(box, [user('other'), reply('', run('', box.project))], { id: 'other' });
  antigravityTranscript(box, [user('Look'), reply('Seen')], { id: 'child' });
  antigravitySummaries(box, [{ id: 'listed' }, { id: 'other', cwd: box.tmp }, { id: 'child', parent: 'listed' }]);
  box.write({
    '~/.gemini/antigravity-cli/history.jsonl': jsonl([{ conversationId: 'typed', workspace: box.project }]),
  });
  const expected = ['user: listed', 'finding: Seen', 'user: ran', 'command: ls', 'user: typed'];
  assert.deepEqual(await liveTurns(antigravity, box), expected);
});

test("a subagent that only its parent's transcript names is no session", async () => {
  const box = scratch();
  const started = result(`Created the following subagents:\n{\n "conversationId":  "${CHILD}"\n}`);
  antigravityTranscript(box, [user('Delegate'), reply('', ['invoke_subagent', { Cwd: box.project }]), started]);
  antigravityTranscript(box, [user('Look'), reply('', run('', box.project)), reply('Seen')], { id: CHILD });
  assert.deepEqual(await liveTurns(antigravity, box), ['user: Delegate', 'finding: Seen']);
});

test('doctor counts the conversations that have no transcript', () => {
  const box = scratch({ '~/.gemini/antigravity/conversations/old.pb': 'x' });
  assert.match(
    box.call('recall', ['doctor', '--text']).stdout,
    /1 conversation with no transcript.*found and not skipped/s,
  );
});
