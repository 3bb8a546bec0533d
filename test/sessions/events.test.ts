import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeCode } from '../../src/agents/claude-code/agent.ts';
import { codex } from '../../src/agents/codex/agent.ts';
import { dsh } from '../../src/agents/dsh/agent.ts';
import { opencode } from '../../src/agents/opencode/agent.ts';
import { list } from '../../src/library.ts';
import { claudeLine, claudeRefusal, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { dshEvent, dshSession } from '../support/dsh.ts';
import { turns } from '../support/jsonl.ts';
import * as oc from '../support/opencode.ts';
import { readSource } from '../support/read-source.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const REPORT = 'MEMORY RECALL REPORT: found\nold words\nEND OF MEMORY RECALL REPORT';
const facts = ({ entries }) => ({
  files: entries[0].files,
  exit: entries.find(({ type }) => type === 'command').exitCode,
});

test('Claude Code gives errors, plans, refusals, answers, findings and edited files', async () => {
  const box = scratch();
  const { user, assistant, tool } = claudeLine;
  const notice = (summary, result) =>
    user(`<task-notification><status>completed</status><summary>${summary}</summary><result>${result}</result>`);
  const polled = `<retrieval_status>success</retrieval_status><task_type>local_agent</task_type><status>completed</status>`;
  const lines = [
    user('Fix the queue'),
    tool('Bash', { command: 'go test' }, 'Exit code 2\n--- FAIL: TestQueue', true),
    tool('Read', { file_path: box.path('src/read.go') }, 'file contents'),
    tool('Edit', { file_path: box.path('src/queue.go') }),
    tool('Edit', { file_path: box.path('src/missed.go') }, '<tool_use_error>No match</tool_use_error>', true),
    tool('Write', { file_path: box.path('~/.claude/plans/a.md') }),
    tool('AskUserQuestion', {}, 'User has answered your questions: "Which?"="Postgres". You can now continue with it.'),
    tool('Task', { prompt: 'Review' }, [
      { type: 'text', text: 'It leaks' },
      { type: 'text', text: 'agentId: a1' },
    ]),
    tool('Agent', { subagent_type: 'recall-worker' }, 'nothing'),
    tool('Agent', {}, REPORT),
    tool('Agent', {}, 'Async agent launched successfully.'),
    notice('Agent "Audit" finished', 'It races'),
    notice('Agent "recall worker" finished', 'nothing'),
    tool('TaskOutput', { task_id: 'a' }, `${polled}<output>\n[Tool: Bash] {"command":"ls"}\nIt hangs\n</output>`),
    tool('ExitPlanMode', { plan: 'Use Redis' }, claudeRefusal('no new services'), true),
    tool('Edit', { file_path: box.path('src/refused.go') }, claudeRefusal('no new services'), true),
    assistant('Understood'),
  ];
  claudeTranscript(box, lines, { cwd: box.path('src') });
  const found = await readSource(claudeCode, box);
  assert.deepEqual(turns(found), [
    'user: Fix the queue',
    'command: go test',
    'error: --- FAIL: TestQueue',
    'answer: User has answered your questions: "Which?"="Postgres".',
    'finding: It leaks',
    'finding: It races',
    'finding: It hangs',
    'plan: Use Redis',
    'user: no new services',
    'assistant: Understood',
  ]);
  assert.deepEqual(facts(found), { files: ['src/queue.go'], exit: 2 });
  assert.deepEqual(found.entries.at(-2).files, []);
});

test('a bare slash command or a picture opens an exchange', async () => {
  const box = scratch();
  const { user, assistant, tool } = claudeLine;
  const work = (name) => [assistant(name), tool('Edit', { file_path: box.path(`${name}.go`) })];
  claudeTranscript(box, [
    ...[user('Fix it'), ...work('a')],
    ...[user('<command-name>/review</command-name>\n<command-args></command-args>'), ...work('b')],
    ...[user([{ type: 'image', source: {} }]), ...work('c')],
  ]);
  const { entries } = await readSource(claudeCode, box);
  assert.deepEqual(
    entries.flatMap(({ content, files }) => (files ? `${content}: ${files}` : [])),
    ['Fix it: a.go', 'b: b.go', 'c: c.go'],
  );
});

test('calls that waited behind a refused one did not run', async () => {
  const box = scratch();
  const refusal = claudeRefusal('leave those alone');
  const pairs = ['a.go', 'b.go'].map((file) => claudeLine.tool('Edit', { file_path: box.path(file) }, refusal, true));
  const done = claudeLine.tool('Edit', { file_path: box.path('done.go') });
  claudeTranscript(box, [
    claudeLine.user('Fix it'),
    done,
    pairs.map(([call]) => call),
    pairs.map(([, result]) => result),
  ]);
  assert.deepEqual((await readSource(claudeCode, box)).entries[0].files, ['done.go']);
});

test('a command in the background gives each of its failures once, also after a new prompt', async () => {
  const box = scratch();
  const poll = (output) =>
    claudeLine.tool(
      'TaskOutput',
      { task_id: 'b1' },
      `<retrieval_status>ok</retrieval_status><output>${output}</output>`,
    );
  const [first, second] = ['--- FAIL: TestA', '--- FAIL: TestB'];
  claudeTranscript(box, [claudeLine.user('And now?'), poll('building'), poll(first), poll(first), poll(second)]);
  assert.deepEqual(turns(await readSource(claudeCode, box)), ['user: And now?', `error: ${first}`, `error: ${second}`]);
});

test('a plan says that it was refused, unless a new session carried it out', async () => {
  const box = scratch();
  const refused = (plan) => claudeLine.tool('ExitPlanMode', { plan }, claudeRefusal(), true);
  claudeTranscript(box, [claudeLine.user('Plan'), refused('Use Redis'), refused('Use Postgres\n')]);
  const planContent = 'Use Postgres\n';
  claudeTranscript(box, [claudeLine.user(`Implement the following plan:\n\n${planContent}`, { planContent })]);
  const { memories } = await list({ type: 'plan' }, within(box));
  assert.deepEqual(memories.map(({ notices }) => notices.map(({ code }) => code).join()).sort(), [
    '',
    '',
    'plan_refused',
  ]);
});

test('Codex gives errors, plans, answers, findings and edited files, each once', async () => {
  const box = scratch();
  const { user, assistant, command, call, output, event, item, line } = codexLine;
  const patch = (id, path) =>
    line('response_item', {
      type: 'custom_tool_call',
      name: 'apply_patch',
      call_id: id,
      input: `*** Update File: ${path}\n`,
    });
  const done = (text) =>
    item(
      'user',
      `<subagent_notification>\n${JSON.stringify({ status: { completed: text } })}\n</subagent_notification>`,
    );
  codexRollout(box, [
    user('Fix the queue'),
    command('go test', 'run'),
    output('run', 'Chunk ID: 1\nProcess running with session ID 7\nOutput:\nstarting'),
    call('write_stdin', { session_id: 7 }, 'poll'),
    output('poll', '--- FAIL: TestQueue', 1),
    event('exec_command_end', { call_id: 'run', aggregated_output: 'starting\n--- FAIL: TestQueue', exit_code: 1 }),
    patch('good', 'src/queue.go'),
    patch('bad', 'src/missed.go'),
    output('bad', 'apply_patch verification failed: no such lines'),
    call('request_user_input', { questions: [{ id: 'q', question: 'Which store?' }] }, 'ask'),
    output('ask', JSON.stringify({ answers: { q: { answers: ['Postgres'] } } })),
    output('wait', JSON.stringify({ status: { a: { completed: 'It leaks' } } })),
    done('It leaks'),
    done(REPORT),
    event('item_completed', { item: { type: 'Plan', text: 'Use a table' } }),
    assistant('Here it is.\n<proposed_plan>\nUse a table\n</proposed_plan>'),
  ]);
  const found = await readSource(codex, box);
  assert.deepEqual(turns(found), [
    'user: Fix the queue',
    'command: go test',
    'error: --- FAIL: TestQueue',
    'answer: Which store?\nPostgres',
    'finding: It leaks',
    'plan: Use a table',
    'assistant: Here it is.',
  ]);
  assert.deepEqual(facts(found), { files: ['src/queue.go'], exit: 1 });
});

test('DSH gives errors, plans, findings and edited files', async () => {
  const box = scratch();
  const { user, tool } = dshEvent;
  dshSession(box, [
    user('Fix the queue'),
    tool('bash', { command: 'go test' }, '--- FAIL: TestQueue\n[exit code: 1]'),
    tool('edit', { file_path: 'src/queue.go' }),
    tool('exit_plan_mode', { plan: 'Use a table' }),
    tool('subagent', { prompt: 'Review' }, 'It leaks'),
    user('It races', 'subagent-report'),
  ]);
  const found = await readSource(dsh, box);
  assert.deepEqual(turns(found).slice(2), [
    'error: --- FAIL: TestQueue',
    'plan: Use a table',
    'finding: It leaks',
    'finding: It races',
  ]);
  assert.deepEqual(facts(found), { files: ['src/queue.go'], exit: 1 });
});

for (const generation of [1, 2]) {
  test(
    `opencode ${generation}.x gives errors, answers, findings, refusals and edited files`,
    NEEDS_SQLITE,
    async () => {
      const box = scratch();
      const refusal =
        'The user rejected permission to use this specific tool call with the following feedback: not that file';
      const parts = [
        oc.shell('go test', { output: '--- FAIL: TestQueue', metadata: { exit: 1 } }),
        oc.tool('edit', { filePath: box.path('src/queue.go'), oldString: 'a' }),
        oc.tool('question', { questions: [{ question: 'Which store?' }] }, { output: '"Which store?"="Postgres"' }),
        oc.tool(
          'task',
          { subagent_type: 'explore' },
          { output: 'task_id: 1\n\n<task_result>\nIt leaks\n</task_result>' },
        ),
        oc.tool('task', { subagent_type: 'recall-worker' }),
        oc.tool('write', { filePath: 'src/refused.go' }, { status: 'error', error: refusal }),
      ];
      const content = parts.map(({ tool, state: { output, error, ...state } }) => ({
        type: 'tool',
        name: tool,
        state: { ...state, content: [{ type: 'text', text: output }], error: { message: error } },
      }));
      const messages =
        generation === 1
          ? [oc.user('Fix'), oc.assistant(...parts)]
          : [
              { type: 'user', text: 'Fix' },
              { type: 'assistant', content },
            ];
      oc.stockOpencode(box, [{ messages }], { generation });
      const found = await readSource(opencode, box);
      assert.deepEqual(turns(found).slice(2), [
        'error: --- FAIL: TestQueue',
        'answer: "Which store?"="Postgres"',
        'finding: It leaks',
        'user: not that file',
      ]);
      assert.deepEqual(facts(found), { files: ['src/queue.go'], exit: 1 });
    },
  );
}
