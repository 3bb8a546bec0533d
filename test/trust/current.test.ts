import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { get, list, search, select } from '../../src/library.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { choose, GLOBAL_NOTES, ids, note, notes, request, step, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const resultsOf = async (files, query) => (await search({ query }, within(scratch(files)))).results;
const successors = ({ notices }) => notices.filter(({ code }) => code === 'superseded').map(({ by }) => by);
const record = (number, title, status, text) => ({
  [`docs/adr/000${number}-${title}.md`]: `# ${number}. ${title}\n\n## Status\n\n${status}\n\n## Decision\n\n${text}\n`,
});

test('a successor that shares no word with the query comes along, first, and can be selected', () => {
  const box = scratch(
    notes({ old: ['Use Redis.', { importance: 5 }], new: ['Jobs go through Postgres.', { supersedes: ['old'] }] }),
  );
  const { results } = box.recall('search', 'use redis');
  assert.deepEqual(
    results.map((each) => [each.id, each.match, successors(each)]),
    [
      ['new', 'related', []],
      ['old', 'phrase', ['new']],
    ],
  );
  const body = request(['redis', 'zebra'], { select: [choose('new'), choose('old', 'contradictory')] });
  assert.deepEqual(ids(step(box, 'select', body).memories), ['new', 'old']);
  assert.match(textOf(box, 'explore', JSON.stringify(body)), /- old .*\n {2}! superseded: Superseded by new/);
});

test('a chain leads to the current memory', async () => {
  const results = await resultsOf(
    notes({ a: 'Use Redis.', b: ['Try Kafka.', { supersedes: 'a' }], c: ['Postgres.', { supersedes: 'b' }] }),
    'redis',
  );
  assert.deepEqual([results[0].id, results.at(-1).id, successors(results.at(-1))], ['c', 'a', ['b']]);
});

test('a cycle ends, and a memory does not supersede itself', async () => {
  const files = notes({
    a: ['queue one', { supersedes: 'b' }],
    b: ['queue two', { supersedes: 'a' }],
    c: ['queue three', { supersedes: ['c', 'gone'] }],
  });
  const results = await resultsOf(files, 'queue');
  assert.equal(results.length, 3);
  assert.deepEqual(Object.fromEntries(results.map((each) => [each.id, successors(each)])), {
    a: ['b'],
    b: ['a'],
    c: [],
  });
});

test('decision records are superseded by a link in either one, in part, or with no successor', async () => {
  const results = await resultsOf(
    {
      ...record(1, 'linked', 'Superseded by [ADR 5](0005-current.md)', 'queue'),
      ...record(2, 'named', 'Accepted', 'queue'),
      ...record(3, 'partly', 'Partly superseded by [ADR 5](0005-current.md)', 'queue'),
      ...record(4, 'dropped', 'Deprecated', 'queue'),
      ...record(5, 'current', 'Accepted\n\nSupersedes [ADR 2](0002-named.md)', 'Postgres'),
    },
    'queue',
  );
  const named = (title) => results.find((each) => each.title.includes(title));
  for (const title of ['linked', 'named', 'partly']) {
    assert.deepEqual(successors(named(title)), [named('current').id]);
    assert.ok(named('current').rank < named(title).rank);
  }
  assert.match(named('partly').notices[0].message, /Partly/);
  assert.deepEqual(named('dropped').notices, [{ code: 'superseded', message: 'This was deprecated.', by: null }]);
});

function commit(box, date) {
  box.git(['add', '-A']);
  box.git(['commit', '-qm', date], { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
}

test('cited paths that are gone or have changed are noticed, and nothing else is', async () => {
  const text =
    'The queue is in `src/changed.ts:12`, src/same.ts and src/gone.ts. See https://example.com/docs/page.html and/or ' +
    'Node.js, e.g. client/server, dist/built.js, jobs/deep.ts, ../outside/file.ts and /etc/nothing.conf.';
  const box = scratch({
    ...Object.fromEntries(['changed', 'same', 'gone', 'jobs/deep'].map((name) => [`src/${name}.ts`, name])),
    '.gitignore': 'dist/\n',
    ...notes({
      dated: [text, { updated: '2024-02-01', paths: ['lib/'] }],
      undated: 'See src/changed.ts',
      sameDay: ['See src/changed.ts now', { updated: '2024-03-01' }],
    }),
    [`${GLOBAL_NOTES}/global.md`]: note('See src/gone.ts', { id: 'global' }),
  });
  commit(box, '2024-01-01T12:00:00Z');
  rmSync(box.path('src/gone.ts'));
  commit(box.write({ 'src/changed.ts': 'anew' }), '2024-03-01T12:00:00Z');
  const noticed = ({ notices }) => notices.map(({ code, path }) => `${code} ${path}`);
  const expected = ['path_missing lib', 'path_changed src/changed.ts', 'path_missing src/gone.ts'];
  assert.deepEqual(box.recall('get', 'dated', 'undated', 'sameDay', 'global').memories.map(noticed), [
    expected,
    [],
    [],
    [],
  ]);
  const report = await select(request(['queue', 'zebra'], { select: [choose('dated')] }), within(box));
  assert.deepEqual(noticed(report.memories[0]), expected);
  const withoutGit = await get({ ids: ['dated'] }, within(box, { PATH: '' }));
  assert.deepEqual(
    noticed(withoutGit.memories[0]).filter((line) => /changed|dist|deep/.test(line)),
    [],
  );
});

test('history is told of a path that git has lost, but not of one that it never had', async () => {
  const box = scratch({ 'src/gone.ts': 'gone', 'src/kept.ts': 'kept' });
  commit(box, '2024-01-01T12:00:00Z');
  rmSync(box.path('src/gone.ts'));
  claudeTranscript(box, [claudeLine.assistant('Like src/gone.ts, it would list a file such as src/example.ts')]);
  const { memories } = await list({ kind: 'turn' }, within(box));
  const [{ notices }] = (await get({ ids: ids(memories) }, within(box))).memories;
  assert.deepEqual(
    notices.map(({ code, path }) => [code, path]),
    [['path_missing', 'src/gone.ts']],
  );
});

test('the same text in two stores comes back once, naming both places', async () => {
  const box = scratch(notes({ a: 'The queue runs on Postgres.' }));
  const folder = claudeMemory(box, { 'queue.md': 'The queue runs on Postgres.\n' });
  const { results } = await search({ query: 'queue' }, within(box));
  assert.deepEqual(ids(results), ['a']);
  assert.deepEqual(
    results[0].also_in.map(({ source, origin }) => [source, origin.path]),
    [['claude-code', box.path(`${folder}/queue.md`)]],
  );
  assert.equal((await list({}, within(box))).total, 1);
  assert.equal((await search({ query: 'queue', source: 'claude-code' }, within(box))).results.length, 1);
  assert.match(textOf(box, 'get', 'a'), /^Also in: claude-code .*queue\.md/m);
});
