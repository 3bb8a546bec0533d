import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { codex } from '../../src/agents/codex/agent.ts';
import { get } from '../../src/library.ts';
import { sourceOf } from '../../src/sources/all.ts';
import { codexLine, codexRollout, codexTaskGroup } from '../support/codex.ts';
import { contents, turns } from '../support/jsonl.ts';
import { readSource } from '../support/read-source.ts';
import { within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const { line, event, item, turn, user, assistant, command, compaction } = codexLine;
const read = (box, options) => readSource(codex, box, options);
const completed = (type, fields) => event('item_completed', { item: { type, ...fields } });

test('a message in both streams comes once, one said twice comes twice, and injected text never', async () => {
  const box = scratch();
  const shell = (words) =>
    line('response_item', { type: 'function_call', name: 'shell', arguments: JSON.stringify({ command: words }) });
  codexRollout(box, [
    item('developer', 'rules'),
    item(
      'user',
      '# AGENTS.md instructions for x',
      '<environment_context>x</environment_context>',
      '<new_kind>x</new_kind>',
    ),
    user('# Context from my IDE setup:\n\n## My request for Codex:\nFix the queue'),
    event('agent_message', { message: 'Done' }),
    item('assistant', 'Done<oai-mem-citation>x</oai-mem-citation>'),
    event('task_complete', { last_agent_message: 'Done' }),
    line('response_item', { type: 'agent_message', content: [{ type: 'input_text', text: 'mail' }] }),
    assistant('[external_agent_tool_result]\noutput\n[/external_agent_tool_result]'),
    item('user', 'queued'),
    user('go'),
    user('go'),
    user('<p>typed markup</p>'),
    command('npm test'),
    shell(['bash', '-lc', 'make lint']),
    shell(['apply_patch', '*** Begin Patch']),
  ]);
  const found = await read(box);
  assert.deepEqual(turns(found), [
    'user: Fix the queue',
    'assistant: Done',
    'user: queued',
    'user: go',
    'user: go',
    'user: <p>typed markup</p>',
    'command: npm test',
    'command: make lint',
  ]);
  assert.equal(new Set(found.entries.map(({ id }) => id)).size, 8);
});

test('the command that loads this skill is no turn', async () => {
  const box = scratch();
  const skill = '/home/ann lee/.agents/skills/memory-recall/SKILL.md';
  const kept = ['cat skills/deploy/SKILL.md', `git add '${skill}'`];
  const run = [`cat '${skill}'`, `sed -n '1,200p' "${skill}"`, ...kept];
  codexRollout(box, [user('go'), ...run.map((text) => command(text))]);
  assert.deepEqual(turns(await read(box)), ['user: go', ...kept.map((text) => `command: ${text}`)]);
});

test('paginated and bare rollouts are read', async () => {
  const box = scratch();
  const lines = [
    completed('UserMessage', { content: [{ type: 'text', text: 'Ask' }] }),
    item('user', 'Ask'),
    command('ls', 'call'),
    completed('CommandExecution', { id: 'call', command: ['/bin/zsh', '-lc', 'ls'] }),
    completed('AgentMessage', { content: [{ type: 'Text', text: 'Answer' }] }),
  ];
  codexRollout(box, lines, { header: { history_mode: 'paginated' } });
  const context = item('user', `<environment_context><cwd>${box.project}</cwd></environment_context>`);
  const bare = (...items) =>
    jsonl([
      { id: 'old', timestamp: '2025-08-01T00:00:00Z' },
      { record_type: 'state' },
      ...items.map(({ payload }) => payload),
    ]);
  box.write({
    '~/.codex/sessions/rollout-a.jsonl': bare(context, item('user', 'Old')),
    '~/.codex/sessions/rollout-b.jsonl': bare(item('user', 'Nowhere')),
  });
  const found = await read(box);
  assert.deepEqual(contents(found), ['Ask', 'ls', 'Answer', 'Old']);
  assert.deepEqual([found.entries[3].session, found.entries[3].time], ['old', Date.parse('2025-08-01')]);
  assert.ok(contents(await read(box, { allProjects: true })).includes('Nowhere'));
});

test('archived and compressed rollouts are read, and those of subagents and other projects are not', async () => {
  const box = scratch();
  symlinkSync(box.project, box.path('../alias'));
  codexRollout(box, [user('archived')], { folder: '~/.codex/archived_sessions', compressed: true });
  codexRollout(box, [user('plain')], { id: 'both', cwd: box.path('../alias/gone') });
  codexRollout(box, [user('stale')], { id: 'both', compressed: true });
  codexRollout(box, [user('subagent')], { header: { source: { subagent: 'review' } } });
  for (let n = 0; n < 300; n++) codexRollout(box, [user('neighbour')], { cwd: box.path('../shop-two') });
  const found = await read(box);
  assert.deepEqual(contents(found), ['plain', 'archived']);
  assert.equal(found.places[0].detail, '1 rollout; left out: 1 of subagents, 300 of other projects');
});

for (const [name, opening] of Object.entries({ 'with turn ids': () => [turn()], 'without turn ids': () => [] })) {
  test(`copies in forks and reverts share their ids and outlive the parent, ${name}`, async () => {
    const box = scratch();
    const id = randomUUID();
    const past = [...opening(), user('hello'), command('ls'), assistant('hi')];
    const parent = codexRollout(box, past, { id });
    const copy = readFileSync(parent, 'utf8')
      .replaceAll('T10:', 'T11:')
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text));
    codexRollout(box, [...copy, ...opening(), user('fork')], { header: { forked_from_id: id } });
    codexRollout(box, [...past, ...opening(), user('revert')], { id, suffix: `_${randomUUID()}` });
    codexRollout(box, [...opening(), user('hello')]);
    const ids = async () => new Set((await read(box)).entries.map((entry) => entry.id));
    const before = await ids();
    assert.equal(before.size, 6);
    rmSync(parent);
    assert.deepEqual(await ids(), before);
  });
}

test('a rollback withdraws its turns, a compaction gives a digest, and the thread has its name', async () => {
  const box = scratch({
    '~/.codex/session_index.jsonl': jsonl([
      { id: 't', thread_name: 'Old' },
      { id: 't', thread_name: 'New' },
    ]),
  });
  const summary = compaction('Another language model started to solve this. Its summary:\nWe chose Postgres.');
  codexRollout(
    box,
    [user('keep'), user('drop'), assistant('ok'), event('thread_rolled_back', { num_turns: 1 }), summary],
    { id: 't' },
  );
  const { entries, units, asking } = await read(box, { env: { CODEX_THREAD_ID: 'worker', CODEX_SESSION_ID: 't' } });
  assert.deepEqual([units[0].title, units[0].last.withdrawn, units[0].last.compactedAt], ['New', [[4, 8]], 9]);
  assert.deepEqual(
    [entries.at(-1).kind, entries.at(-1).content, asking],
    ['digest', 'We chose Postgres.', ['worker', 't']],
  );
});

test('a rollout of garbage under CODEX_HOME is an error', async () => {
  const box = scratch({ '~/moved/sessions/2026/01/01/rollout-x.jsonl': 'garbage\n' });
  assert.equal((await read(box, { env: { CODEX_HOME: box.path('~/moved') } })).errors[0].code, 'STORE_ERROR');
});

test('a task group applies by its paths, its name for the project, or by being general', async () => {
  const box = scratch({ '../shop two/x': '' });
  symlinkSync(box.project, box.path('~/code'));
  const ours = [
    box.project,
    `\`${box.project}/api\` (main)`,
    `/else and cwd=${box.project}`,
    '$HOME/code',
    `${box.project} checkout`,
    `${box.project}*`,
    `${box.project.slice(0, -1)}*`,
    'the shop repo',
    'all checkouts of the shop repo',
    'any',
    'N/A',
    '*',
    '`global`',
    'cross-project',
    'any working directory (all repos)',
  ];
  const theirs = [
    `${box.project}-*`,
    `${box.project}-two`,
    `${box.project} two`,
    'the shop-two repo',
    'global-payments',
    'cross-border-billing repo',
    'all checkouts of the bank repo',
    'all checkouts of this repo',
    'any repository that uses the release script',
    'local checkout',
    '$HOME',
    'C:\\work\\shop',
  ];
  const groups = [...ours, ...theirs].map((cwd, at) => codexTaskGroup('Group', cwd, [`fact ${at}`]));
  box.write({ '~/.codex/memories/MEMORY.md': groups.join('') });
  assert.deepEqual(contents(await read(box)).sort(), ours.map((_, at) => `fact ${at}`).sort());
  assert.equal((await read(box, { allProjects: true })).entries.length, groups.length);
});

test('memories give each fact once, typed by its section, with the profile marked personal', async () => {
  const box = scratch();
  const sections =
    '## Task 1: x\n### keywords\n- queue\n## User preferences\n- Small commits [Task 1]\n## Failures and how to do differently\n- Never skip CI\n';
  const thread = (cwd, text) => `thread_id: t1\nupdated_at: 2026-03-04T10:00:00+00:00\ncwd: ${cwd}\n\n${text}\n`;
  const files = {
    'MEMORY.md':
      codexTaskGroup('Other', '/else', ['see skills/theirs/SKILL.md']) +
      codexTaskGroup('Queue', box.project, ['Jobs use Postgres']) +
      sections,
    'memory_summary.md':
      "v1\n\n## User Profile\nA pilot\n## User preferences\n- Small commits.\n- Plain words\n## What's in Memory\n### /else\n- their topic\n",
    'raw_memories.md': '- Jobs use Postgres',
    'rollout_summaries/a.md': thread(box.project, '# We moved the queue'),
    'rollout_summaries/b.md': thread('/else', 'theirs'),
    'skills/release/SKILL.md': '---\nname: release\n---\nTag first',
    'skills/theirs/SKILL.md': 'theirs',
    'extensions/ad_hoc/notes/a.md': 'Asked to keep',
    'extensions/ad_hoc/instructions.md': 'a prompt',
  };
  for (const [name, text] of Object.entries(files)) box.write({ [`~/.codex/memories/${name}`]: text });
  const found = await read(box);
  assert.deepEqual(turns(found), [
    'fact: Jobs use Postgres',
    'preference: Small commits [Task 1]',
    'lesson: Never skip CI',
    'user: A pilot',
    'preference: Plain words',
    'summary: # We moved the queue',
    'procedure: Tag first',
    'fact: Asked to keep',
  ]);
  assert.deepEqual(
    found.entries.filter(({ personal }) => personal).map(({ content }) => content),
    ['A pilot', 'Asked to keep'],
  );
  assert.equal(files['MEMORY.md'].split('\n')[found.entries[0].line - 1], '- Jobs use Postgres');
  assert.deepEqual([found.entries[5].session, found.entries[5].line], ['t1', 5]);
});

test('among very many rollouts, an old one that is replaced or appended to is noticed', async () => {
  const box = scratch();
  for (let n = 0; n < 300; n++) codexRollout(box, [], { cwd: '/else' });
  const old = { folder: '~/.codex/sessions/2025/01/01' };
  const [ours, moved] = [
    codexRollout(box, [user('first')], old),
    codexRollout(box, [user('moved')], { ...old, cwd: '/old' }),
  ];
  const memo = new Map();
  const cached = (key, stamp, load) => memo.get(key + stamp) ?? memo.set(key + stamp, load()).get(key + stamp);
  const remembering = { discover: (scan) => sourceOf(codex).discover({ ...scan, cached }) };
  const said = async () => contents(await readSource(remembering, box)).sort();
  await setTimeout(50);
  assert.deepEqual(await said(), ['first']);
  appendFileSync(ours, jsonl(user('second')));
  assert.deepEqual(await said(), ['first', 'second']);
  box.write({ [`${moved}.tmp`]: readFileSync(moved, 'utf8').replace('"/old"', JSON.stringify(box.project)) });
  renameSync(`${moved}.tmp`, moved);
  assert.deepEqual(await said(), ['first', 'moved', 'second']);
});

test('memories_v2 gives only what memories lacks, and the id that a repeat once had still opens', async () => {
  const box = scratch();
  const thread = (day, text) =>
    `thread_id: t${day}\nupdated_at: 2026-03-0${day}T10:00:00Z\ncwd: ${box.project}\n\n${text}`;
  for (const [folder, more] of [
    ['memories', []],
    ['memories_v2', ['New']],
  ]) {
    box.write({
      [`~/.codex/${folder}/MEMORY.md`]: codexTaskGroup('Queue', box.project, [
        'Fact',
        ...more.map((word) => `${word} fact`),
      ]),
      [`~/.codex/${folder}/memory_summary.md`]: `## General Tips\n- Tip\n${more.map((word) => `- ${word} tip`)}`,
      [`~/.codex/${folder}/rollout_summaries/${folder}.md`]: thread(1, `As ${folder} has it`),
    });
  }
  box.write({ '~/.codex/memories_v2/rollout_summaries/b.md': thread(2, 'New thread') });
  assert.deepEqual(contents(await read(box)), [
    'Fact',
    'Tip',
    'As memories has it',
    'New fact',
    'New tip',
    'New thread',
  ]);
  const [{ id }] = (await read(box)).entries;
  assert.equal((await get({ ids: [`${id}~ki5m`] }, within(box))).memories[0].content, 'Fact');
});

test('a command that a code-mode script ran comes once, whether or not the rollout logs it as an item', async () => {
  const input = 'text(await tools.exec_command({cmd: "go test \\"./...\\"", max_output_tokens: 200}));';
  const printed = ['Script completed\nWall time 0.4 seconds\nOutput:\n', '{"exit_code":1,"output":"FAIL queue"}'];
  const output = printed.map((text) => ({ type: 'input_text', text }));
  const ran = {
    id: 'exec-1',
    command: ['bash', '-lc', 'go test "./..."'],
    aggregated_output: 'FAIL queue',
    exit_code: 1,
  };
  for (const history_mode of ['legacy', 'paginated']) {
    const box = scratch();
    const lines = [
      line('response_item', { type: 'custom_tool_call', name: 'exec', call_id: 'c', input }),
      history_mode === 'paginated' ? completed('CommandExecution', ran) : [],
      line('response_item', { type: 'custom_tool_call_output', call_id: 'c', output }),
    ];
    codexRollout(box, lines, { header: { history_mode } });
    const found = await read(box);
    assert.deepEqual([turns(found), found.entries[0].exitCode], [['command: go test "./..."', 'error: FAIL queue'], 1]);
  }
});

test('mail and reviews are findings unless they failed, answers name their questions, and a move has two paths', async () => {
  const box = scratch();
  const mail = (text) => ({
    author: '/root/a',
    content: `Message Type: FINAL_ANSWER\nSender: /root/a\nPayload:\n${text}`,
  });
  const review = (text) => item('user', `<user_action>\n  <results>\n  ${text}\n  </results>\n</user_action>`);
  codexRollout(box, [
    line('inter_agent_communication', mail('It leaks')),
    line('response_item', { type: 'agent_message', ...mail('Agent errored: status 422') }),
    review('It races'),
    review('None.'),
    codexLine.call(
      'request_user_input',
      {
        questions: [
          { id: 'store', question: 'Store?' },
          { id: 'port', question: 'Port?' },
        ],
      },
      'ask',
    ),
    codexLine.output('ask', JSON.stringify({ answers: { port: { answers: ['80'] }, store: { answers: ['Redis'] } } })),
    completed('FileChange', { id: 'p', changes: { [box.path('a.go')]: { move_path: box.path('b.go') } } }),
  ]);
  const found = await read(box);
  assert.deepEqual(turns(found), ['finding: It leaks', 'finding: It races', 'answer: Port?\n80\n\nStore?\nRedis']);
  assert.deepEqual(found.entries[0].files, ['a.go', 'b.go']);
});
