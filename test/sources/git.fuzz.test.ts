import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { withHealth } from '../../src/commands/command.ts';
import { checkSearch } from '../../src/search/request.ts';
import { answer } from '../../src/search/search.ts';
import { withoutCache } from '../support/cache.ts';
import { importCommits } from '../support/git.ts';
import { check } from '../support/property.ts';
import { scratch } from '../support/scratch.ts';

const WORDS = ['queue', 'retry', 'cache', 'deploy', 'index'];
const DATES = { GIT_AUTHOR_DATE: '1700000000 +0000', GIT_COMMITTER_DATE: '1700000000 +0000' };

const step = fc.record({
  act: fc.constantFrom('commit', 'many', 'amend', 'rebase', 'switch', 'merge', 'reset', 'revert', 'pack'),
  inSecond: fc.boolean(),
  number: fc.nat(300),
});

// All commits have one date, so that nothing but the order of rows can break a tie.
function apply(box, { act, number }, cwd, name) {
  const git = (...args) => box.git(args, { cwd, env: DATES }).trim();
  const history = git('rev-list', '--first-parent', 'HEAD').split('\n');
  const earlier = history[number % history.length];
  const branch = ['left', 'right'][number % 2];
  const message = `${WORDS[number % 5]} ${name}`;
  const acts = {
    commit: () => git('commit', '--allow-empty', '-m', message),
    many() {
      importCommits(
        box,
        'imported',
        Array.from({ length: number + 1 }, (_, at) => `${WORDS[at % 5]} ${name}`),
        history[0],
      );
      git('reset', '--hard', 'imported');
    },
    amend: () => git('commit', '--allow-empty', '--amend', '-m', message),
    rebase: () => git('rebase', '--keep-empty', '--onto', branch, history[Math.min(2, history.length - 1)]),
    switch: () => git('checkout', '--ignore-other-worktrees', branch),
    merge: () => git('merge', '--no-ff', '--allow-unrelated-histories', '-m', message, branch),
    reset: () => git('reset', '--hard', earlier),
    revert: () => git('commit', '--allow-empty', '-m', `${message}\n\nThis reverts commit ${earlier}.`),
    pack: () => git('pack-refs', '--all'),
  };
  acts[act]();
}

async function answers(options) {
  const { rows, merged, results, errors } = await withHealth(options, async (searcher) => ({
    rows: [...searcher.corpus.sequence].map((row) => searcher.corpus.entryId(row)),
    merged: [...searcher.corpus.sequence]
      .filter((row) => !searcher.corpus.unit(row).unit.unmergedBranch)
      .map((row) => searcher.corpus.entryId(row)),
    ...(await answer(searcher, checkSearch({ query: 'queue retry reverts' }))),
  }));
  return { rows, merged, results, errors };
}

test('after any change to history, the cache gives the rows, order and answers of a fresh read', () =>
  check(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), async (steps) => {
      const box = scratch();
      for (const branch of ['main', 'left', 'right']) {
        const messages = Array.from({ length: 40 }, (_, at) => `${WORDS[at % 5]} ${at < 25 ? '' : branch}`);
        importCommits(box, branch, messages);
      }
      box.git(['worktree', 'add', '-q', '../second', 'left']);
      const bare = { ...box.env, ...withoutCache(box) };
      for (const [at, each] of steps.entries()) {
        const project = box.path(each.inSecond ? '../second' : '.');
        apply(box, each, project, `step${at}`);
        const cached = await answers({ project, env: box.env });
        assert.deepEqual(cached, await answers({ project, env: bare }));
        assert.deepEqual(cached, await answers({ project, env: box.env }));
        const hashes = box.git(['rev-list', 'HEAD'], { cwd: project }).trim().split('\n');
        assert.equal(new Set(cached.rows).size, cached.rows.length);
        assert.deepEqual(cached.merged.toSorted(), hashes.map((hash) => `git-${hash.slice(0, 10)}`).sort());
      }
    }),
    3,
  ));
