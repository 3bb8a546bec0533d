import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cline } from '../../src/agents/cline/agent.ts';
import { environmentOf } from '../../src/project/environment.ts';
import { editorUserFolder } from '../../src/readers/vscode.ts';
import { CLINE_DATA, CLINE_TIME, clineMessage, clineSession, clineTask } from '../support/cline.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool } = clineMessage;
const read = (box, options) => readSource(cline, box, options);
const exitCodes = ({ entries }) => entries.filter(({ type }) => type === 'command').map(({ exitCode }) => exitCode);
const told = (...texts) => ({ role: 'user', content: texts.map((text) => ({ type: 'text', text })) });
const openedIn = (folder) => told(`<environment_details>\n# Current Working Directory (${folder}) Files\n`);
const extensionFolder = (box, editor, name) =>
  join(editorUserFolder(editor, environmentOf(box.env)), 'globalStorage', name);

test('a session gives what was said, run, asked and edited', async () => {
  const box = scratch();
  const failed = {
    result: '[Command exited with code 3]\n\n[stderr]\nno queue',
    error: 'Command exited with code 3',
    success: false,
  };
  const messages = [
    user('<user_input mode="act"><mode_notice>Now in act mode</mode_notice>Fix the queue</user_input>'),
    user('[SYSTEM] This run is not complete'),
    user('A reminder', { metadata: { userRunSpan: 0 } }),
    tool('run_commands', { commands: ['make', { command: 'go', args: ['test'] }] }, [
      { result: 'ok', success: true },
      failed,
    ]),
    tool('run_commands', { command: 'rm -r src' }, '{"error":"Rejected. NOT a tool or system failure."}', true),
    tool('editor', { path: box.path('src/queue.go') }, '{"result":"Edited","success":true}'),
    tool('editor', { path: box.path('src/missed.go') }, '{"error":"No match","success":false}'),
    tool('read_files', { files: [] }, [{ result: 'file contents', success: true }]),
    tool('ask_question', { question: 'Which store?' }, 'Postgres'),
    tool('spawn_agent', { task: 'Review' }, '{"text":"It leaks","iterations":2}'),
    tool('submit_and_exit', { summary: 'Fixed' }, 'Submission recorded'),
  ];
  clineSession(box, messages, { metadata: { title: 'Queue work' } });
  const found = await read(box);
  assert.deepEqual(turns(found), [
    'user: Fix the queue',
    'command: make',
    'command: go test',
    'error: no queue',
    'command: rm -r src',
    'answer: Which store?\nPostgres',
    'finding: It leaks',
    'assistant: Fixed',
  ]);
  assert.deepEqual([exitCodes(found), found.entries[0].files], [[0, 3, undefined], ['src/queue.go']]);
  assert.equal(found.units[0].last.title, 'Queue work');
});

test("a compaction's summary stands where it was made, and its copies of messages are left out", async () => {
  const box = scratch();
  const stem = clineSession(box, [user('before'), user('after', { ts: CLINE_TIME + 2 })]);
  const metadata = { kind: 'compaction_summary', summary: 'So far', generatedAt: CLINE_TIME + 1 };
  box.write({
    [`${stem}.compaction.json`]: JSON.stringify({ messages: [user('Summary:', { metadata }), user('before')] }),
  });
  assert.deepEqual(turns(await read(box)), ['user: before', 'summary: So far', 'user: after']);
});

test("other projects' sessions and subagents are left out, and Cline's variables move the store", async () => {
  const box = scratch();
  clineSession(box, [user('theirs')], { cwd: box.path('../other') });
  clineSession(box, [user('inner')], { agent: 'subagent' });
  clineSession(box, [user('moved')], { store: '~/moved/data/sessions' });
  assert.deepEqual([contents(await read(box)), contents(await read(box, { allProjects: true }))], [[], ['theirs']]);
  const places = { CLINE_DIR: '', CLINE_DATA_DIR: 'data', CLINE_SESSION_DATA_DIR: 'data/sessions' };
  for (const [name, path] of Object.entries(places)) {
    assert.deepEqual(contents(await read(box, { env: { [name]: box.path(`~/moved/${path}`) } })), ['moved'], name);
  }
});

test('a file that is cut short is an error that names it, and an empty one is no session yet', async () => {
  const box = scratch();
  const [cut, empty, manifest, other] = [1, 2, 3, 4].map((id) => clineSession(box, [user('lost')], { id: `s${id}` }));
  clineSession(box, [user('kept')]);
  box.write({
    [`${cut}.messages.json`]: '{"messages":[{"ro',
    [`${empty}.messages.json`]: '',
    [`${manifest}.json`]: '{"cw',
    [`${other}.messages.json`]: '{"version":2,"turns":[]}',
  });
  const found = await read(box);
  assert.deepEqual([contents(found), found.warnings.map(({ code }) => code)], [['kept'], ['format_unknown']]);
  assert.deepEqual(
    found.errors.map(({ message }) => /(s\d\.\S+) \(it is cut short/.exec(message)?.[1]),
    ['s1.messages.json', 's3.json'],
  );
});

test('a task of the earlier format gives the same, with exit codes and refusals from what the model was told', async () => {
  const box = scratch();
  const shown = [
    ['task', 'Fix the queue'],
    ['api_req_started', { request: '<task>Fix the queue</task>' }],
    ['reasoning', 'hm'],
    ['plan_mode_respond', { response: 'Use a table' }],
    ['command', 'go te', { partial: true }],
    ['command', 'go testREQ_APP'],
    ['command_output', 'FAIL queue'],
    ['command_output', 'expected 5'],
    ['command', 'go test'],
    ['followup', { question: 'Which store?', selected: 'Postgres' }],
    ['followup', { question: 'Which port?' }],
    ['user_feedback', '5432'],
    ['subagent', { items: [{ result: 'It leaks' }, { error: 'stopped' }] }],
    ['tool', { tool: 'editedExistingFile', path: 'queue.go' }],
    ['tool', { tool: 'newFileCreated', path: 'refused.go' }],
    ['user_feedback', 'not that file'],
    ['tool', { tool: 'summarizeTask', content: 'So far' }],
    ['completion_result', 'FixedHAS_CHANGES'],
  ];
  const sent = [
    openedIn(box.project),
    told("[execute_command for 'go test'] Result:\nCommand failed with exit code 1.\nOutput:\nFAIL queue"),
    told("[execute_command for 'go test'] Result:\nCommand executed.\nOutput:\nexit code 7 is handled"),
    told("[write_to_file for 'refused.go'] Result:", 'The user denied this operation.'),
  ];
  clineTask(box, shown, { sent });
  const found = await read(box);
  assert.deepEqual(turns(found), [
    'user: Fix the queue',
    'plan: Use a table',
    'command: go test',
    'error: FAIL queue\nexpected 5',
    'command: go test',
    'answer: Which store?\nPostgres',
    'answer: Which port?\n5432',
    'finding: It leaks',
    'user: not that file',
    'summary: So far',
    'assistant: Fixed',
  ]);
  assert.deepEqual([exitCodes(found), found.entries[0].files], [[1, undefined], ['queue.go']]);
});

test("a task is placed by Cline's list, in the data folder and in any editor's", async () => {
  const box = scratch();
  for (const base of [
    CLINE_DATA,
    ...['Code', 'Windsurf'].map((editor) => extensionFolder(box, editor, 'saoudrizwan.claude-dev')),
  ]) {
    const list = [box.project, box.path('../other')].map((cwd, id) => ({ id: `${id}`, cwdOnTaskInitialization: cwd }));
    box.write({ [`${base}/state/taskHistory.json`]: JSON.stringify(list) });
    for (const id of ['0', '1', '2']) clineTask(box, [['task', `task ${id}`]], { id, base });
  }
  assert.deepEqual(contents(await read(box)), ['task 0', 'task 0', 'task 0']);
});

test('a task that was migrated to a session comes once', async () => {
  const box = scratch();
  clineTask(box, [['task', 'old']], { id: '7', sent: [openedIn(box.project)] });
  const copies = [user('<task>old</task>', { ts: undefined }), user('Warning: this is a legacy conversation, which')];
  clineSession(box, [...copies, user('new'), assistant('done')], {
    id: '7',
    metadata: { migratedFromLegacyTask: true },
  });
  assert.deepEqual(contents(await read(box)).sort(), ['done', 'new', 'old']);
});

test("Roo Code's tasks are read without their subtasks", async () => {
  const box = scratch();
  const base = extensionFolder(box, 'Code', 'rooveterinaryinc.roo-cline');
  const shown = [
    ['text', 'Fix the queue'],
    ['text', 'On it'],
    ['command', 'go test'],
    ['tool', { tool: 'appliedDiff', batchDiffs: [{ path: 'a.go' }, { path: 'b.go' }] }],
    ['subtask_result', 'It leaks'],
    ['condense_context', '', { contextCondense: { summary: 'So far' } }],
  ];
  const status = "Command executed in terminal within working directory '/x'. Command execution was not successful.";
  const sent = [
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'c', name: 'execute_command', input: { command: 'go test' } }],
    },
    {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: 'c', content: `${status}\nExit code: 2\nOutput:\n` }],
    },
  ];
  clineTask(box, shown, { base, sent, item: { workspace: box.project } });
  clineTask(box, [['text', 'Review']], { base, item: { workspace: box.project, parentTaskId: 'p' } });
  box.write({ [`${base}/tasks/_index.json`]: '{}' });
  const found = await read(box);
  assert.deepEqual(turns(found), [
    'user: Fix the queue',
    'assistant: On it',
    'command: go test',
    'finding: It leaks',
    'summary: So far',
  ]);
  assert.deepEqual([exitCodes(found), found.entries[0].files, found.errors], [[2], ['a.go', 'b.go'], []]);
});
