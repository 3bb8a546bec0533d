import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { get, list, search } from '../../src/library.ts';
import { MOST_OF_BRANCH } from '../../src/sources/git/branches.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit, importCommits, watchGit } from '../support/git.ts';
import { POSIX, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

function started() {
  const box = scratch();
  commit(box, 'Start', { 'queue.ts': 'use postgres\n\nretry once\n' });
  box.git(['branch', '-M', 'main']);
  return box;
}

function onBranch(box, name, work, from = 'main') {
  box.git(['checkout', '-q', '-B', name, from]);
  const result = work();
  box.git(['checkout', '-q', 'main']);
  return result;
}

/** Each commit's subject, with its branch if it is not merged. */
async function commits(options) {
  const { memories, errors } = await list({ kind: 'commit' }, options);
  assert.deepEqual(errors, []);
  return memories.map(({ title, branch }) => (branch ? `${branch}: ${title}` : title)).sort();
}

test('a commit on another branch is found as not merged, and follows its branch', POSIX, async () => {
  const box = started();
  const { env, calls } = watchGit(box);
  async function assertCommits(...expected) {
    await pause(25);
    assert.deepEqual(await commits(within(box, env)), expected);
    calls();
    assert.deepEqual([await commits(within(box, env)), calls()], [expected, []]);
  }
  onBranch(box, 'try/kafka', () => commit(box, 'Use Kafka', { 'queue.ts': 'use kafka\n' }));
  const [{ notices, branch }] = (await search({ query: 'kafka' }, within(box))).results;
  assert.deepEqual([notices[0].code, notices[0].branch, branch], ['not_merged', 'try/kafka', 'try/kafka']);
  onBranch(box, 'a-stacked', () => commit(box, 'Tune it', { 'tune.ts': 'batch 5\n' }), 'try/kafka');
  await assertCommits('Start', 'a-stacked: Tune it', 'try/kafka: Use Kafka');
  box.git(['pack-refs', '--all']);
  box.git(['branch', '-m', 'a-stacked', 'tuned']);
  await assertCommits('Start', 'try/kafka: Use Kafka', 'tuned: Tune it');
  box.git(['merge', '-q', 'try/kafka']);
  await assertCommits('Start', 'Use Kafka', 'tuned: Tune it');
  box.git(['branch', '-D', 'tuned']);
  await assertCommits('Start', 'Use Kafka');
});

test('a squashed branch is gone, whatever the message and the later edits, until the squash is taken back', async () => {
  const box = started();
  onBranch(box, 'retry', () => {
    commit(box, 'Draft', { 'queue.ts': 'use postgres\n\nretry twice\n' });
    commit(box, 'Back off', { 'queue.ts': 'use postgres\n\nretry with backoff\n', 'logo.bin': '\0\x01' });
  });
  const apart = ['Other work', 'Start', 'retry: Back off', 'retry: Draft'];
  commit(box, 'Other work', { 'queue.ts': 'use postgres 16\n\nretry once\n' });
  assert.deepEqual(await commits(within(box)), apart);
  box.git(['merge', '-q', '--squash', 'retry']);
  commit(box, 'Better retries (#5)');
  commit(box, 'Rewrite', { 'queue.ts': 'all new\n' });
  const landed = ['Better retries (#5)', 'Other work', 'Rewrite', 'Start'];
  assert.deepEqual(await commits(within(box)), landed);
  onBranch(box, 'retry', () => commit(box, 'Jitter', { 'jitter.ts': 'add jitter\n' }), 'retry');
  assert.deepEqual(await commits(within(box)), [...landed, 'retry: Jitter']);
  box.git(['reset', '-q', '--hard', 'HEAD~2']);
  assert.deepEqual(await commits(within(box)), [...apart, 'retry: Jitter']);
});

test('a picked commit comes once, even reworded or in a partial clone, and a rival with its subject stays', async () => {
  const box = started();
  onBranch(box, 'work', () => {
    commit(box, 'Left behind', { 'a.ts': 'first\n' });
    commit(box, 'Picked', { 'b.ts': 'second\n' });
  });
  const env = { GIT_AUTHOR_DATE: '2020-01-01T00:00:00Z' };
  onBranch(box, 'rival', () => {
    commit(box, 'Change queue', { 'queue.ts': 'use redis\n' }, { env });
    commit(box, 'Pin it', { 'queue.ts': 'use redis 7\n' });
  });
  commit(box, 'Change queue', { 'queue.ts': 'use sqlite\n' });
  box.git(['cherry-pick', '-n', 'work']);
  commit(box, 'Reworded');
  const expected = ['Change queue', 'Reworded', 'Start', 'rival: Change queue', 'rival: Pin it', 'work: Left behind'];
  assert.deepEqual(await commits(within(box)), expected);
  box.git(['config', 'uploadpack.allowFilter', 'true']);
  box.git(['clone', '-q', '--filter=blob:none', pathToFileURL(box.project).href, '../partial']);
  const project = box.path('../partial');
  for (const name of ['work', 'rival']) box.git(['branch', name, `origin/${name}`], { cwd: project });
  assert.deepEqual(await commits({ ...within(box), project }), expected);
});

test('an unmerged commit has not landed, and reverts nothing of this history', async () => {
  const box = started();
  const kept = commit(box, 'Add a cache', { 'cache.ts': 'cache all\n' });
  const made = onBranch(box, 'undo', () => {
    box.git(['revert', '--no-edit', 'HEAD']);
    return commit(box, 'Use Kafka', { 'queue.ts': 'use kafka\n' });
  });
  const shell = claudeLine.tool('Bash', { command: 'git commit -a' }, `[undo ${made.slice(4, 11)}] Use Kafka`);
  claudeTranscript(box, [claudeLine.user('Try a broker'), shell]);
  const [turn] = (await search({ query: 'broker', type: 'user' }, within(box))).results;
  assert.equal(turn.commits, undefined);
  assert.deepEqual((await get({ ids: [kept] }, within(box))).memories[0].notices, []);
});

test("a program's branch is left out, a long one is cut, and more branches start no more git", POSIX, async () => {
  const box = started();
  const steps = Array.from({ length: MOST_OF_BRANCH + 1 }, (_, at) => `Step ${at}`);
  importCommits(box, 'entire/checkpoints/v1', ['Checkpoint']);
  importCommits(box, 'long', steps, 'main');
  for (let at = 0; at < 20; at++) importCommits(box, `idea-${at}`, [`Idea ${at}`], 'main');
  const { total, warnings } = await list({ kind: 'commit' }, within(box));
  assert.deepEqual([total, warnings.map(({ code }) => code)], [1 + MOST_OF_BRANCH + 20, ['history_cut']]);
  commit(box, 'Go on', { 'a.ts': 'more\n' });
  const { env, calls } = watchGit(box);
  await list({ kind: 'commit' }, within(box, env));
  assert.ok(calls().length < 15);
});
