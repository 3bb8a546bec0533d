import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { SOURCE_NAMES } from '../../src/sources/names.ts';
import { everyStore } from '../support/all-stores.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { assistant, shell, stockOpencode, user } from '../support/opencode.ts';
import {
  assertFails,
  choose,
  note,
  notes,
  POSIX,
  request,
  SETTINGS,
  sortedContents,
  step,
  textOf,
} from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const found = (box, ...args) => sortedContents(box.recall('search', 'queue', ...args).results);

test(
  'one explore gives attributed candidates from every source, and a search gives all that they hold',
  NEEDS_SQLITE,
  () => {
    const said = [];
    // A reply has room for fewer candidates than the stores hold, so one text of each source is about the queue.
    const box = everyStore((source, kind) => {
      const topic = said.some((text) => text.endsWith(` of ${source}`)) ? 'cache' : 'queue';
      said.push(`The ${topic} in a ${kind} of ${source}`);
      return said.at(-1);
    });
    const thirds = [0, 1, 2].map((third) => SOURCE_NAMES.filter((_, at) => at % 3 === third));
    const body = request(thirds.map((source) => ({ query: 'queue', source })));
    const { candidates, sources, errors, warnings } = step(box, 'explore', body);
    assert.deepEqual([sources.map(({ source }) => source), errors, warnings], [SOURCE_NAMES, [], []]);
    assert.deepEqual(candidates.map(({ source }) => source).sort(), SOURCE_NAMES.toSorted());
    const { memories } = box.recall('get', ...candidates.map(({ id }) => id));
    for (const [at, { excerpt }] of candidates.entries()) assert.equal(memories[at].content, excerpt);
    const all = [...memories, ...box.recall('search', 'cache', '--limit', '50').results];
    assert.equal(all.length, said.length);
    for (const { kind, source, content, origin } of all) {
      assert.ok(content.endsWith(` in a ${kind} of ${source}`), content);
      assert.ok(existsSync(origin.path));
    }
  },
);

function neighbourhood() {
  const box = scratch({ ...notes({ shop: 'queue note of shop' }), 'src/app.ts': '' });
  box.git(['add', '.']);
  box.git(['commit', '-qm', 'Start']);
  box.git(['worktree', 'add', '-q', '../branch']);
  for (const folder of ['../shop-two', 'vendor/other']) box.git(['init', '-q', folder]);
  box.write({ '../shop-two/.memory/two.md': 'queue note of shop-two' });
  symlinkSync(box.project, box.path('../link'));
  for (const place of ['.', 'src', 'deleted/folder', '../branch', '../link', '../shop-two', 'vendor/other']) {
    claudeTranscript(box, [claudeLine.user(`queue in ${place}`)], { cwd: box.path(place) });
  }
  return box;
}

test('a project is its subdirectories, worktrees and symlinks, from wherever it is asked', POSIX, () => {
  const box = neighbourhood();
  const own = [
    'queue in .',
    'queue in ../branch',
    'queue in ../link',
    'queue in deleted/folder',
    'queue in src',
    'queue note of shop',
  ];
  for (const place of ['src', '../branch', '../link'])
    assert.deepEqual(found(box, { cwd: box.path(place) }), own, place);
  assert.deepEqual(found(box, '--project', box.path('src'), { cwd: box.home }), own);
  assert.deepEqual(found(box, '--project', 'vendor/other'), ['queue in vendor/other']);
});

test("--all-projects reads the others, names each result's project, and is needed to get one", POSIX, () => {
  const box = neighbourhood();
  const { results } = box.recall('search', 'queue', '--all-projects');
  const resultFor = (text) => results.find(({ content }) => content === text);
  assert.equal(results.length, 9);
  assert.equal(resultFor('queue in ../branch').project, box.project);
  const { id, project } = resultFor('queue note of shop-two');
  assert.equal(project, box.path('../shop-two'));
  assert.equal(box.recall('get', id, '--all-projects').memories[0].id, id);
  assertFails(box.call('recall', ['get', id]), 'MEMORY_NOT_FOUND', /--all-projects/);
});

test('outside git the project is the folder', () => {
  const box = scratch(notes({ a: 'queue note' }), { git: false });
  mkdirSync(box.path('../shop-two'));
  for (const place of ['.', '../shop-two'])
    codexRollout(box, [codexLine.user(`queue in ${place}`)], { cwd: box.path(place) });
  assert.deepEqual(found(box), ['queue in .', 'queue note']);
});

test("the asking session's turns since its last compaction come back only by its id", () => {
  const box = scratch();
  const lines = [
    claudeLine.user('queue before'),
    claudeLine.compaction('queue summary'),
    claudeLine.user('queue after'),
  ];
  claudeTranscript(box, lines, { session: 'now' });
  const asking = { env: { CLAUDE_CODE_SESSION_ID: 'now' } };
  assert.deepEqual(found(box, asking), ['queue before', 'queue summary']);
  assert.deepEqual(found(box, '--session', 'now', asking), ['queue after', 'queue before', 'queue summary']);
  assert.equal(found(box).length, 3);
  const [{ id }] = box.recall('search', 'before', asking).results;
  assert.doesNotMatch(JSON.stringify(box.recall('get', id, '--context', '5', asking).memories), /queue after/);
});

test('under opencode the asking session is the one with a recall running, and its parent', NEEDS_SQLITE, () => {
  const box = scratch();
  const running = shell('node scripts/recall.mjs explore {}', { status: 'running' });
  stockOpencode(box, [
    { id: 'ses_old', messages: [user('queue long ago')] },
    { id: 'ses_parent', created: Date.now(), messages: [user('queue question')] },
    {
      id: 'ses_worker',
      created: Date.now(),
      parent: 'ses_parent',
      messages: [user('queue objective'), assistant(running)],
    },
  ]);
  assert.deepEqual(found(box), ['queue long ago']);
});

test("a fork's copies come back once, and never give away the question being asked", () => {
  const box = scratch();
  const shared = claudeLine.user('queue shared');
  claudeTranscript(box, [shared], { session: 'first' });
  claudeTranscript(box, [shared, claudeLine.user('queue forked')], { session: 'fork' });
  assert.deepEqual(found(box), ['queue forked', 'queue shared']);
  assert.deepEqual(found(box, { env: { CLAUDE_CODE_SESSION_ID: 'first' } }), ['queue forked']);
});

test("an earlier recall's command and report are not history", () => {
  const box = scratch(notes({ a: 'queue note' }));
  const body = JSON.stringify(request(['queue', 'job'], { select: [choose('a')] }));
  claudeTranscript(box, [
    claudeLine.bash(`node skill/scripts/recall.mjs select --text '${body}'`),
    claudeLine.assistant(textOf(box, 'select', body)),
  ]);
  assert.deepEqual(found(box), ['queue note']);
});

test('personal memories are withheld and counted until the user allows them, and exclude_types hides others', () => {
  const box = scratch();
  claudeMemory(box, {
    'me.md': note('queue phobia', { type: 'user' }),
    'style.md': note('queue feedback', { type: 'feedback' }),
    'MEMORY.md': '- [Phobia](me.md) - queue phobia\n',
  });
  const { results, warnings } = box.recall('search', 'queue');
  assert.deepEqual(sortedContents(results), ['queue feedback']);
  assert.ok(warnings.some(({ code, count }) => code === 'personal_withheld' && count >= 1));
  assert.doesNotMatch(textOf(box, 'list') + textOf(box, 'brief'), /phobia/i);
  box.write({ [SETTINGS]: 'personal: true\nexclude_types: [feedback]' });
  assert.deepEqual(found(box, '--type', 'user,feedback'), ['queue phobia']);
  assertFails(box.call('recall', ['get', results[0].id]), 'MEMORY_NOT_FOUND');
  box.write({ [SETTINGS]: '' });
  assert.deepEqual(found(box), ['queue feedback']);
});
