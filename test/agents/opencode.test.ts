import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { opencode } from '../../src/agents/opencode/agent.ts';
import { sourceOf } from '../../src/sources/all.ts';
import {
  appendTurn,
  assistant,
  messageId,
  messageSql,
  OPENCODE_DB,
  partId,
  START,
  shell,
  stockLargeOpencode,
  stockOpencode,
  summary,
  tool,
  user,
} from '../support/opencode.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';
import { insert, NEEDS_SQLITE, runSql, startWriter } from '../support/sqlite.ts';

const said = ({ entries }) => entries.map(({ type, content }) => `${type}: ${content}`);
const saying = (text, session = {}) => ({ ...session, messages: [user(text)] });

function read(sessions, options = {}) {
  const box = scratch();
  stockOpencode(box, sessions, options);
  return readSource(opencode, box, options);
}

describe('opencode 1.x', NEEDS_SQLITE, () => {
  test('history is what was said and run, and nothing else', async () => {
    const messages = [
      {
        ...user('Why is CI slow? 日本 🙂', { type: 'text', text: 'injected', synthetic: true }),
        data: { summary: {} },
      },
      assistant(
        { type: 'reasoning', text: 'thinking' },
        { type: 'text', text: 'shown only', ignored: true },
        tool('read', { command: 'not a shell' }),
        shell('npm test'),
        shell('node scripts/recall.mjs search ci'),
        'The cache is cold.',
      ),
    ];
    const found = await read([{ id: 'ses_a', title: 'Slow CI', messages }, saying('worker', { parent: 'ses_a' })]);
    assert.deepEqual(said(found), [
      'user: Why is CI slow? 日本 🙂',
      'command: npm test',
      'assistant: The cache is cold.',
    ]);
    assert.deepEqual([found.entries[0].session, found.entries[0].time], ['ses_a', START]);
    assert.equal(found.units[0].last.title, 'Slow CI');
    assert.equal(found.places[0].detail, '1 session; left out: 1 of subagents');
  });

  test('the quotes of `opencode run` are taken off', async () => {
    const prompts = ['"say \\"hi\\" twice"', '"one" or "the other"', '"word"'];
    const found = await read([{ messages: prompts.map((text) => user(text)) }]);
    assert.deepEqual(said(found), ['user: say "hi" twice', 'user: "one" or "the other"', 'user: "word"']);
  });

  test('a summary is a digest and marks the compaction, unless it failed', async () => {
    const failed = { ...assistant('half'), data: { summary: true, error: { name: 'MessageAbortedError' } } };
    const messages = [user('a'), user({ type: 'compaction' }), summary('So far'), user('b'), failed];
    const found = await read([{ messages }]);
    assert.deepEqual(said(found), ['user: a', 'summary: So far', 'user: b']);
    assert.equal(found.entries[1].kind, 'digest');
    assert.equal(found.units[0].last.compactedAt, found.entries[1].position);
  });

  test('what was undone is left out, from a message or from a part', async () => {
    const messages = [user('kept'), assistant('first', 'second'), user('undone')];
    const revert = { messageID: messageId('ses_0', 1) };
    assert.deepEqual(said(await read([{ messages, revert }])), ['user: kept']);
    const fromPart = { ...revert, partID: partId('ses_0', 1, 1) };
    assert.deepEqual(said(await read([{ messages, revert: fromPart }])), ['user: kept', 'assistant: first']);
  });

  test("a fork's copies share ids with their originals", async () => {
    const copied = { ...user('again'), time: START };
    const { entries, units } = await read([{ messages: [copied] }, { messages: [copied, user('again')] }]);
    assert.equal(entries[0].id, entries[1].id);
    assert.notEqual(entries[1].id, entries[2].id);
    assert.ok(units[0].created < units[1].created);
  });

  test("only this project's sessions are read, unless all are asked for", async () => {
    const box = scratch();
    const path = stockOpencode(box, [
      saying('below', { directory: box.path('src/gone') }),
      saying('neighbour', { directory: `${box.project}-two` }),
      saying('old', { directory: '' }),
    ]);
    runSql(path, insert('project', { id: 'p1', worktree: box.project }));
    assert.deepEqual(said(await readSource(opencode, box)), ['user: below', 'user: old']);
    const { units } = await readSource(opencode, box, { allProjects: true });
    assert.equal(units[1].directory, `${box.project}-two`);
  });

  test('a row of broken JSON costs that row, and is counted', async () => {
    const box = scratch();
    const path = stockOpencode(box, [{ messages: [user('a', 'b'), user('c'), user('d', 'e')] }]);
    runSql(
      path,
      `UPDATE part SET data = '{"running"' WHERE id = '${partId('ses_0', 0, 0)}';
       UPDATE message SET data = '' WHERE id = '${messageId('ses_0', 1)}';
       UPDATE part SET data = '{"type":"text","text":7}' WHERE id = '${partId('ses_0', 2, 0)}';
       UPDATE session SET revert = '{';`,
    );
    const found = await readSource(opencode, box);
    assert.deepEqual([said(found), found.errors], [['user: b', 'user: e'], []]);
    assert.equal(found.warnings[0].count, 2);
  });

  test('a missing optional column is no fault, and a missing table is an error', async () => {
    const box = scratch();
    const path = stockOpencode(box, [saying('here')]);
    runSql(path, 'ALTER TABLE session RENAME COLUMN revert TO other; DROP TABLE project;');
    assert.deepEqual(said(await readSource(opencode, box)), ['user: here']);
    runSql(path, 'DROP TABLE part;');
    assert.match((await readSource(opencode, box)).errors[0].message, /no such table: part/);
  });

  test('all channels are read, or the one database that OPENCODE_DB names', async () => {
    const box = scratch({ [OPENCODE_DB]: 'damaged' });
    stockOpencode(box, [saying('local')], { path: '~/.local/share/opencode/opencode-local.db' });
    stockOpencode(box, [saying('named')], { path: '~/data/opencode/named.db' });
    const found = await readSource(opencode, box);
    assert.deepEqual([said(found), found.errors.length], [['user: local'], 1]);
    const env = { XDG_DATA_HOME: box.path('~/data'), OPENCODE_DB: 'named.db' };
    assert.deepEqual(said(await readSource(opencode, box, { env })), ['user: named']);
    assert.deepEqual(said(await readSource(opencode, box, { env: { OPENCODE_DB: ':memory:' } })), []);
  });

  test('sessions fetched in groups keep their own turns', async () => {
    const box = scratch();
    stockLargeOpencode(box, (session, turn) => `ses_${session} ${turn}`, { sessions: 30, turns: 4 });
    const { entries } = await readSource(opencode, box);
    assert.equal(entries.length, 120);
    assert.ok(entries.every(({ content, session }, at) => content === `${session} ${at % 4}`));
  });
});

describe('opencode 2.x', NEEDS_SQLITE, () => {
  test('each type of message is read or left out', async () => {
    const call = (name, command) => ({ type: 'tool', name, state: { input: { command }, content: [{ text: 'out' }] } });
    const content = [
      { type: 'reasoning', text: 'hm' },
      'odd',
      call('shell', 'ls'),
      call('edit', 'x'),
      { type: 'text', text: 'Done' },
    ];
    const messages = [
      { type: 'user', text: 'Go' },
      { type: 'synthetic', text: 'injected' },
      { type: 'assistant', content },
      { type: 'shell', command: 'pwd', output: 'out' },
      { type: 'compaction', status: 'completed', summary: 'So far' },
      { type: 'compaction', status: 'running', summary: 'half' },
      { type: 'from-the-future', text: 'unknown' },
    ];
    const found = await read([{ title: null, messages }], { generation: 2 });
    assert.deepEqual(said(found), ['user: Go', 'command: ls', 'assistant: Done', 'command: pwd', 'summary: So far']);
  });

  test('an upgraded session is read from the newer tables alone', async () => {
    const box = scratch();
    stockOpencode(box, [saying('before'), saying('never upgraded')]);
    stockOpencode(box, [{ messages: [{ type: 'user', text: 'after' }] }], { generation: 2 });
    assert.deepEqual(said(await readSource(opencode, box)), ['user: never upgraded', 'user: after']);
  });
});

describe('freshness', NEEDS_SQLITE, () => {
  test("a new, edited or deleted row changes its own session's stamp only", async () => {
    const box = scratch();
    const path = stockOpencode(box, [saying('still'), { messages: [user('a', 'b')] }]);
    const stamps = async () => (await readSource(opencode, box)).units.map(({ stamp }) => stamp);
    const change = (sql) => () => runSql(path, `${sql} WHERE id = '${partId('ses_1', 0, 0)}';`);
    let before = await stamps();
    for (const step of [
      () => appendTurn(path, 'ses_1', 'more'),

      change(`UPDATE part SET data = '{"type":"text","text":"by hand"}'`),
      change(`UPDATE part SET data = replace(data, 'hand', 'foot')`),
      change('DELETE FROM part'),
      () => runSql(path, "UPDATE session SET title = 'Renamed' WHERE id = 'ses_1';"),
    ]) {
      step();
      const after = await stamps();
      assert.deepEqual([after[0] === before[0], after[1] === before[1]], [true, false]);
      before = after;
    }
  });

  test('while the agent runs, a search finds a new turn and an edit of the same length in an old session', async (context) => {
    const box = scratch();
    const sessions = Array.from({ length: 60 }, (_, at) => saying(at === 3 ? 'Port 5432.' : `Session ${at}.`));
    const writer = startWriter(context, stockOpencode(box, sessions));
    const found = (query) => box.recall('search', query).results[0]?.content;
    await writer.run(messageSql('ses_59', 1, user('A zebra.')));
    assert.deepEqual(['zebra', 'port'].map(found), ['A zebra.', 'Port 5432.']);
    await writer.run("UPDATE part SET data = replace(data, '5432', '5433');");
    assert.equal(found('port'), 'Port 5433.');
  });

  test('a call from inside the agent sees a new turn, and an update that the agent makes in an old session', async (context) => {
    const box = scratch();
    const writer = startWriter(context, stockOpencode(box, [saying('Port 5432.'), saying('Another session.')]));
    const found = (query) => box.recall('search', query, { env: { OPENCODE: '1' } }).results[0]?.content;
    assert.equal(found('port'), 'Port 5432.');
    await writer.run(messageSql('ses_1', 1, user('A zebra.')));
    assert.equal(found('zebra'), 'A zebra.');
    await writer.run("UPDATE part SET data = replace(data, '5432', '5433'), time_updated = time_updated + 1;");
    assert.equal(found('port'), 'Port 5433.');
  });

  test('an unchanged database is not listed again, and what is remembered holds no stored text', async () => {
    const box = scratch();
    const running = assistant(shell('recall search hunter2', { status: 'running' }));
    stockOpencode(box, [{ title: 'hunter2', revert: { diff: 'hunter2' }, messages: [user('hunter2'), running] }]);
    await pause(50);
    const values = new Map();
    const cachedAsync = async (key, stamp, load) => {
      if (!values.has(key + stamp)) values.set(key + stamp, JSON.stringify(await load()));
      return JSON.parse(values.get(key + stamp));
    };
    const cached = { discover: (scan) => sourceOf(opencode).discover({ ...scan, cachedAsync }) };
    await readSource(cached, box);
    const { size } = values;
    assert.deepEqual(said(await readSource(cached, box)), ['user: hunter2']);
    assert.equal(values.size, size);
    assert.doesNotMatch([...values.values()].join(), /hunter2/);
  });
});

describe('the asking session', NEEDS_SQLITE, () => {
  const RECALL = shell('node /skills/memory-recall/scripts/recall.mjs explore --input -', { status: 'running' });
  const running = (id, secondsAgo, part = RECALL) => ({
    id,
    messages: [{ ...assistant(part), time: Date.now() - secondsAgo * 1000 }],
  });
  const asking = async (sessions, env) => (await read(sessions, { env })).asking;
  const inside = { OPENCODE: '1' };

  test('is the one with a recall running, and those above it', async () => {
    const other = running('other', 0, shell('npm test', { status: 'running' }));
    const sessions = [{ id: 'top' }, { id: 'mid', parent: 'top' }, { ...running('worker', 0), parent: 'mid' }, other];
    assert.deepEqual(await asking(sessions, inside), ['worker', 'mid', 'top']);
  });

  test('may call through MCP, or from the 2.x tables', async () => {
    const mcp = tool('memory-recall_search', {}, { status: 'running' });
    assert.deepEqual(await asking([running('a', 0, mcp)], inside), ['a']);
    const message = { type: 'assistant', time: Date.now(), content: [{ ...RECALL, name: 'shell' }] };
    assert.deepEqual((await read([{ id: 'b', messages: [message] }], { generation: 2, env: inside })).asking, ['b']);
  });

  test('may have waited for permission, but is not one that crashed', async () => {
    assert.deepEqual(await asking([running('crashed', 900), running('waited', 300)], inside), ['waited']);
    assert.deepEqual(await asking([running('crashed', 7200)], inside), []);
  });

  test("is none for another host's call, nor for a terminal's", async () => {
    assert.deepEqual(await asking([running('a', 0)], { CLAUDE_CODE_SESSION_ID: 'x' }), []);
    assert.deepEqual(await asking([running('a', 0)], { OPENCODE: '1', KILO: '1' }), []);
    assert.deepEqual(await asking([running('a', 60)], {}), []);
  });
});

describe('tools and variables', NEEDS_SQLITE, () => {
  test('a plan is the plan file as it stood at plan_exit', async () => {
    const filePath = '.opencode/plans/1-queue.md';
    const parts = [
      tool('write', { filePath, content: 'Use Redis' }),
      tool('plan_exit', {}, { status: 'error', error: 'The user dismissed this question' }),
      tool('edit', { filePath, oldString: 'Redis', newString: 'a $& table' }),
      tool('write', { filePath: 'README.md', content: 'no plan' }),
      tool('plan_exit', {}),
    ];
    const found = await read([{ messages: [assistant(...parts)] }]);
    assert.deepEqual(said(found), ['plan: Use Redis', 'plan: Use a $& table']);
    assert.deepEqual(
      found.entries.map(({ refusedPlan }) => Boolean(refusedPlan)),
      [true, false],
    );
  });

  test("a background subagent's report is a finding once it has come", async () => {
    const task = (state, text) => `<task id="ses_1" state="${state}">\n<task_result>\n${text}\n</task_result>\n</task>`;
    const messages = [
      assistant(tool('task', { prompt: 'Review' }, { output: task('running', 'Started') })),
      user({ type: 'text', synthetic: true, text: task('completed', 'It leaks') }),
    ];
    assert.deepEqual(said(await read([{ messages }])), ['finding: It leaks']);
  });

  test("in 2.x a rejection holds the person's words, unless a rule denied the call", async () => {
    const content = ['Permission denied: edit', 'not that file'].map((message) => ({
      type: 'tool',
      name: 'edit',
      state: { status: 'error', input: { path: 'a.go' }, error: { type: 'permission.rejected', message } },
    }));
    const found = await read([{ messages: [{ type: 'assistant', content }] }], { generation: 2 });
    assert.deepEqual(said(found), ['user: not that file']);
  });

  test('OPENCODE_SESSION_ID names the asking session, whatever else is running', async () => {
    const running = assistant(shell('recall search queue', { status: 'running' }));
    const sessions = [
      { id: 'ses_other', created: Date.now(), messages: [running] },
      { id: 'ses_worker', parent: 'ses_asker' },
    ];
    const { asking } = await read(sessions, { env: { OPENCODE_SESSION_ID: 'ses_worker' } });
    assert.deepEqual(asking, ['ses_worker', 'ses_asker']);
  });
});

test('a subagent’s failure and edit go to its parent, without what a plugin added', NEEDS_SQLITE, async () => {
  const failed = shell('make', { output: 'boom\nSee the runbook.', metadata: { exit: 2, output: 'boom' } });
  const work = [user('Look'), assistant(failed, tool('write', { filePath: 'queue.ts' }))];
  const found = await read([saying('Fix it', { id: 'ses_main' }), { parent: 'ses_main', messages: work }]);
  assert.deepEqual(said(found), ['user: Fix it', 'error: boom']);
  assert.deepEqual(found.entries[0].files, ['queue.ts']);
});
