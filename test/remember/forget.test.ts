import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { findAgent } from '../../src/agents/all.ts';
import { forget, list, remember, search, unforget } from '../../src/library.ts';
import { everyStore } from '../support/all-stores.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { entireSession } from '../support/entire.ts';
import { commit, idAt } from '../support/git.ts';
import { codexSaid, neighbour, said } from '../support/moves.ts';
import { readSource } from '../support/read-source.ts';
import { assertFails, GLOBAL_NOTES, note, notes, SETTINGS, textOf, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const { user, assistant } = claudeLine;
const MAIL = 'send the invoices to zelda at her home address';
const idOf = async (box, query) => (await search({ query }, within(box))).results[0].id;
const settingsOf = (box) => readFileSync(box.path(SETTINGS), 'utf8');

test('a forgotten turn leaves titles, copies and every cache at once, and its session stays', async () => {
  const box = scratch();
  const session = 'session-one';
  const edit = claudeLine.tool('Edit', { file_path: box.path('bill.ts') });
  const shared = [user(MAIL), ...edit, assistant('They are sent.'), { type: 'custom-title', customTitle: 'zelda' }];
  const log = claudeTranscript(box, shared, { session });
  claudeTranscript(box, [...shared, user('go on in the fork')]);
  entireSession(box, [shared[0]]);
  codexSaid(box, MAIL, box.project);
  box.write({ '~/.claude/history.jsonl': jsonl([{ display: MAIL, project: box.project, sessionId: session }]) });
  await said(box, { allProjects: true });
  const { id } = (await list({ session, type: ['user'] }, within(box))).memories[0];

  await forget({ ids: [id] }, within(box));
  assert.doesNotMatch(cacheText(box.path('~/.cache')), /zelda/);
  const { results: memories } = await search({ query: 'sent', session }, within(box));
  assert.deepEqual(
    memories.map(({ content, files }) => [content, files]),
    [['They are sent.', ['bill.ts']]],
  );
  rmSync(log);
  assert.deepEqual(await said(box, { allProjects: true }), ['They are sent.', 'go on in the fork']);
  assert.deepEqual(await said(box), ['They are sent.', 'go on in the fork']);
  assert.doesNotMatch(cacheText(box.path('~/.cache')), /zelda/);

  await unforget({ ids: [id] }, within(box));
  assert.ok((await said(box)).includes(MAIL));
});

test('another project keeps its cache, and its note of the same id', async () => {
  const box = scratch(notes({ deploy: 'Deploy on Fridays.' }));
  const bank = neighbour(box, 'bank');
  claudeMemory(box, { 'a.md': 'Deploy on Fridays.' });
  box.write({ [`${bank}/.memory/a.md`]: note('Vaults open at nine.') });
  await said(box, { project: bank });
  const segments = () =>
    readdirSync(box.path('~/.cache'), { recursive: true }).filter((name) => /bank-.*\.seg$/.test(name));
  const before = segments();
  await forget({ ids: ['deploy'] }, within(box));
  await said(box, { project: bank });
  assert.deepEqual([await said(box), segments()], [[], before]);
  box.write({ [`${bank}/.memory/a.md`]: note('Deploy at night.', { id: 'deploy' }) });
  assert.deepEqual(await said(box, { project: bank }), ['Deploy at night.']);
});

test('one section of a long document is forgotten without the others', async () => {
  const section = (word) => `## ${word}\n\n${`All about the ${word} of this shop. `.repeat(40)}`;
  const box = scratch({ 'AGENTS.md': ['apples', 'pears', 'plums'].map(section).join('\n\n') });
  const id = await idOf(box, 'apples');
  await forget({ ids: [id] }, within(box));
  const [{ content }] = box.recall('get', id.split('#')[0]).memories;
  assert.deepEqual(content.match(/^## \w+/gm), ['## pears', '## plums']);
});

test('a forgotten rule is not given, until it is saved again', () => {
  const box = scratch();
  const save = () => box.call('remember', ['Greet zelda.', '--private', '--always']).data.memory.id;
  const id = save();
  assert.match(box.recall('brief').brief, /zelda/);
  assert.deepEqual(box.call('remember', ['--forget', id]).data.ids, [id]);
  assert.doesNotMatch(box.recall('brief').brief + cacheText(box.path('~/.cache')), /Greet/);
  save();
  assert.match(box.recall('brief').brief, /zelda/);
});

test('an unknown id changes nothing', () => {
  const box = scratch(notes({ known: 'A note.' }));
  assertFails(box.call('remember', ['--forget', 'known', 'nothing']), 'MEMORY_NOT_FOUND', /id nothing/);
  assertFails(box.call('remember', ['--unforget', 'known']), 'MEMORY_NOT_FOUND', /not listed/);
  assertFails(box.call('remember', ['text', '--forget', 'known']), 'VALIDATION_ERROR');
  assert.equal(existsSync(box.path(SETTINGS)), false);
});

test('an id that is added or removed by hand holds at the next call', async () => {
  const box = scratch(notes({ 'a-a': 'zelda', 'b-b': 'link' }));
  await said(box);
  assert.deepEqual(await said(box.write({ [SETTINGS]: 'exclude_ids: [a-a]' })), ['link']);
  assert.doesNotMatch(cacheText(box.path('~/.cache')), /zelda/);
  assert.deepEqual(await said(box.write({ [SETTINGS]: '' })), ['link', 'zelda']);
});

test('the settings keep their comments and layout', async () => {
  const box = scratch(notes({ 'a-a': 'A note.' }));
  for (const [before, after, undone = before] of [
    ['# mine', '# mine\nexclude_ids: [a-a]\n', '# mine\nexclude_ids: []\n'],
    [
      'personal:   no  # hm\r\n',
      'personal:   no  # hm\r\nexclude_ids: [a-a]\r\n',
      'personal:   no  # hm\r\nexclude_ids: []\r\n',
    ],
    ['exclude_ids: [x-x]   # old\nredact: true', 'exclude_ids: [x-x, a-a]   # old\nredact: true'],
    [
      'exclude_ids:\n  - x-x  # old\n\n# next\nredact: true\n',
      'exclude_ids:\n  - x-x  # old\n  - a-a\n\n# next\nredact: true\n',
    ],
    ['exclude_ids:\n- x-x', 'exclude_ids:\n- x-x\n- a-a'],
    ['Exclude-IDs: # none\n', 'Exclude-IDs: [a-a] # none\n', 'Exclude-IDs: [] # none\n'],
    ['exclude_ids: x-x\n', 'exclude_ids: [x-x, a-a]\n', 'exclude_ids: [x-x]\n'],
    ['{"redact": true}', '{"exclude_ids": ["a-a"], "redact": true}', '{"exclude_ids": [], "redact": true}'],
    [
      'sources:\n\tcodex: false\n',
      'sources:\n\tcodex: false\nexclude_ids: [a-a]\n',
      'sources:\n\tcodex: false\nexclude_ids: []\n',
    ],
  ]) {
    await forget({ ids: ['a-a'] }, within(box.write({ [SETTINGS]: before })));
    assert.equal(settingsOf(box), after);
    await unforget({ ids: ['a-a'] }, within(box));
    assert.equal(settingsOf(box), undone);
  }
});

test('a correction goes before the turn or commit that it names, whatever its words', async () => {
  const box = scratch();
  claudeTranscript(box, [user('the database listens on port 5432')]);
  commit(box, 'Cache sessions in redis', { 'a.ts': '' });
  const hash = box.git(['rev-parse', '--short', 'HEAD']).trim();
  const turn = await idOf(box, 'database port');
  for (const [query, name, old] of [
    ['database port', turn, turn],
    ['redis', hash, idAt(box)],
    ['redis', idAt(box), idAt(box)],
  ]) {
    const { memory, warnings } = await remember(
      { text: `That is wrong (${name.length}).`, supersedes: [name] },
      within(box),
    );
    const { results } = await search({ query }, within(box));
    assert.deepEqual([warnings, results.at(-1).id], [undefined, old]);
    assert.ok(results.some(({ id }) => id === memory.id));
    assert.match(textOf(box, 'get', old), new RegExp(`Superseded by ${memory.id}`));
  }
});

test("a correction of the person's own note is saved outside the repository, where it can hold", async () => {
  const box = scratch({ [`${GLOBAL_NOTES}/tabs.md`]: note('Indent with tabs.', { id: 'tabs' }) });
  const { memory } = await remember({ text: 'Use spaces here.', supersedes: ['tabs'] }, within(box));
  assert.ok(memory.origin.path.startsWith(box.home));
  assert.equal(box.recall('get', 'tabs').memories[0].notices[0].by, memory.id);
});

test('a memory of any store can be forgotten', NEEDS_SQLITE, async () => {
  const box = everyStore((source, kind) => `zelda wrote this ${kind} of ${source}`);
  const { results: memories } = await search({ query: 'zelda', literal: true, limit: 100 }, within(box));
  await forget({ ids: memories.map(({ id }) => id) }, within(box));
  assert.deepEqual(await said(box), []);
  assert.doesNotMatch(cacheText(box.path('~/.cache')), /zelda/);
});

test('a note that an agent saved does not live on in the command that saved it', async () => {
  const box = scratch();
  const commands = [
    `node "/home/ann/my skills/memory-recall/scripts/remember.mjs" "${MAIL}" --private`,
    `cd shop && remember --type fact '${MAIL}'`,
    'git add scripts/remember.mjs README.md',
    'git commit -m "Tidy up\n\nremember to ship it"',
  ];
  claudeTranscript(box, [user('note that'), ...commands.map((command) => claudeLine.tool('Bash', { command }))]);
  const { memory } = await remember({ text: MAIL, private: true }, within(box));
  await forget({ ids: [memory.id] }, within(box));
  assert.deepEqual((await search({ query: 'zelda' }, within(box))).results, []);
  assert.equal((await list({ type: ['command'] }, within(box))).total, 2);
});

test('a commit that was made in one command with a note still belongs to its exchange', async () => {
  const box = scratch();
  const saved = claudeLine.tool(
    'Bash',
    { command: 'remember "Use cents" && git commit -am Note' },
    '[main 1a2b3c4] Note',
  );
  claudeTranscript(box, [user('note that'), saved]);
  const { entries } = await readSource(findAgent('claude-code'), box);
  assert.deepEqual(
    entries.map(({ madeCommits }) => madeCommits.map(({ hash }) => hash)),
    [['1a2b3c4']],
  );
});
