import assert from 'node:assert/strict';
import { test } from 'node:test';
import { get, search, select } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit } from '../support/git.ts';
import { choose, request, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const pull = (number) => `https://github.com/acme/shop/pull/${number}`;

test('a session leads to the commit of a pull request that it opened, and of no other', async () => {
  const box = scratch();
  box.git(['remote', 'add', 'origin', 'git@github.com:acme/shop.git']);
  const squashed = commit(box, 'Speed up the queue (#55)');
  const merged = commit(box, 'Merge pull request #56 from acme/cache\n\nAdd a cache');
  const requested = commit(box, "Merge branch 'a' into 'main'\n\nAdd a log\n\nSee merge request acme/shop!57");
  commit(box, 'Follow up on #55 (#555)');
  const cases = [
    ['git push && gh pr create --fill', `remote: ${pull('new/x')}\n${pull(55)}\n`, [squashed]],
    [`gh -R acme/shop pr create --body "After ${pull(55)}"`, `${pull(55)}\r\n${pull(56)}\r\n`, [merged]],
    ['glab mr create', 'https://gitlab.com/acme/shop/-/merge_requests/57', [requested]],
    ['gh pr view 56; gh pr create', `url: ${pull(56)}\n${pull(55)}`, [squashed]],
    ['git commit -a', '[fast 1234567] Speed up the queue', [squashed]],
    ['gh pr view 55', `url: ${pull(55)}`],
    ['grep -A1 "gh pr create" notes.txt', pull(55)],
    ['gh pr create', `a pull request for branch "a" already exists:\n${pull(55)}`],
    ['gh pr create --repo acme/docs', 'https://github.com/acme/docs/pull/55'],
  ];
  const timestamp = new Date().toISOString();
  for (const [at, [command, output]] of cases.entries()) {
    claudeTranscript(box, [
      claudeLine.user(`Ship case${at}`, { timestamp }),
      claudeLine.tool('Bash', { command }, output),
    ]);
  }
  const { results } = await search({ query: 'ship', type: 'user', limit: 20 }, within(box));
  for (const [at, [command, , expected]] of cases.entries()) {
    assert.deepEqual(results.find(({ content }) => content === `Ship case${at}`).commits, expected, command);
  }
});

const lines = (...texts) => texts.map((text) => `${text}\n`).join('');
const BEFORE = lines('name: ship', 'run: bun install', 'run: bun publish');
const AFTER = lines('name: ship', 'uses: setup-node', 'run: npm ci', 'run: npm publish');

/** Which of the later commits, by its place, a notice names as having rewritten the change from `BEFORE` to `after`. */
async function rewriterOf(after, ...later) {
  const box = scratch();
  commit(box, 'Start', { 'ci.yml': BEFORE });
  const id = commit(box, 'Switch', { 'ci.yml': after });
  const ids = later.map((files) => commit(box, 'Later', typeof files === 'string' ? { 'ci.yml': files } : files));
  const { notices } = (await get({ ids: [id] }, within(box))).memories[0];
  return notices.filter(({ code }) => code === 'superseded').map(({ by, partly = false }) => [ids.indexOf(by), partly]);
}

test('a commit whose lines a later one undid names that commit', async () => {
  assert.deepEqual(await rewriterOf(AFTER, `${AFTER}run: notify\n`, BEFORE), [[1, false]]);
  assert.deepEqual(await rewriterOf(AFTER, AFTER.replaceAll('npm', 'yarn')), [[0, true]]);
  assert.deepEqual(await rewriterOf(lines('name: ship'), BEFORE), [[0, false]]);
});

test('small edits, new layout, a move, and an undoing that was undone leave a commit standing', async () => {
  assert.deepEqual(await rewriterOf(AFTER, AFTER.replace('npm ci', 'npm install')), []);
  assert.deepEqual(await rewriterOf(AFTER, AFTER.replace(/: (.*)/g, ':\n    "$1"\r')), []);
  assert.deepEqual(await rewriterOf(AFTER, AFTER.replace(/npm .*/g, '$& --silent')), []);
  assert.deepEqual(await rewriterOf(AFTER, { 'ci.yml': '', 'ship.yml': AFTER }), []);
  assert.deepEqual(await rewriterOf(AFTER, BEFORE, AFTER), []);
  assert.deepEqual(await rewriterOf(`${BEFORE}pin: ${'a'.repeat(40)}`, `${BEFORE}pin: ${'b'.repeat(40)}`), []);
});

test('a report names the commit that rewrote a pick, and the worker may select it but no other', async () => {
  const box = scratch();
  commit(box, 'Start', { 'ci.yml': BEFORE });
  const old = commit(box, 'Switch to npm', { 'ci.yml': AFTER });
  const back = commit(box, 'Go back', { 'ci.yml': BEFORE });
  const other = commit(box, 'Tell the team', { 'ci.yml': `${BEFORE}run: notify\n` });
  const pick = (...ids) =>
    select(request([{ query: 'npm' }, { query: 'switch' }], { select: ids.map((id) => choose(id)) }), within(box));
  const { memories } = await pick(old, back);
  assert.deepEqual([memories[0].notices[0].by, memories[1].id], [back, back]);
  await assert.rejects(pick(other), /no candidate/);
});
