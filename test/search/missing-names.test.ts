import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { get, search, select } from '../../src/library.ts';
import { findQuotedNames } from '../../src/search/notices/name-notices.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit, watchGit } from '../support/git.ts';
import { choose, GLOBAL_NOTES, note, notes, POSIX, request, step, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const on = (day) => ({ env: { GIT_COMMITTER_DATE: `2024-03-${day}T12:00:00Z` } });
const missing = ({ notices }) => notices.filter(({ code }) => code === 'name_missing').map(({ name }) => name);
const missingIn = async (options, ...ids) => (await get({ ids }, options)).memories.map(missing);

/** A project whose code was `before` when the note `queue` was written, and is `after` now. */
function changedSince(text, before, after) {
  const box = scratch(notes({ queue: [text, { updated: '2024-03-05' }] }));
  commit(box, 'Start', { 'main.go': before }, on('01'));
  commit(box, 'Rework', { 'main.go': after }, on('20'));
  return box;
}

test('names are told from words by their shape, or by being marked as code', () => {
  const text =
    'On macOS and GitHub, set MAX_JOBS or --max-jobs=4 (an iPhone is well-known--really). ' +
    'See retryLater(), job_queue, `JobQueue.drain`, `Postgres`, `x_y` and a_b.';
  assert.deepEqual(
    findQuotedNames(text).map(({ name }) => name),
    ['JobQueue', 'MAX_JOBS', '--max-jobs', 'retryLater', 'job_queue'],
  );
});

test('a name that the code had and has lost is noticed in a report, and explore starts no git', POSIX, async () => {
  const box = changedSince(
    'The queue takes MAX_JOBS from `--max-jobs`, then calls `drainQueue`. Try git log --first-parent, or a RETRY_LIMIT.',
    'const MAX_JOBS = flag.Int("max-jobs"); drainQueue()',
    'const MAX_JOBS_EACH = flag.Int("workers"); drainQueue()',
  );
  commit(box, 'Say so', { 'CHANGELOG.md': 'Removed MAX_JOBS and --max-jobs.' }, on('21'));
  const body = request(['queue', 'zebra'], { select: [choose('queue')] });
  assert.deepEqual((await select(body, within(box))).memories.map(missing), [['--max-jobs', 'MAX_JOBS']]);
  assert.match(textOf(box, 'get', 'queue'), /^! name_missing: --max-jobs, MAX_JOBS were in the code when/m);
  const { env, calls } = watchGit(box);
  step(box, 'explore', body, { env });
  calls();
  step(box, 'explore', body, { env });
  assert.deepEqual(calls(), []);
});

test('a flag is not missing if the code may still make it, nor if it was only the start of another', async () => {
  const box = changedSince(
    'Pass --max-jobs, --dry-run, --no-color and --force.',
    '--max-jobs --dry-run --no-color --force-with-lease',
    'max_jobs dryRun color',
  );
  assert.deepEqual(await missingIn(within(box), 'queue'), [[]]);
});

test('a name that is back in a new file, or is gone only from the disk, is not missing', async () => {
  const box = changedSince('OLD_NAME, NEW_HOME and ON_DISK', 'OLD_NAME NEW_HOME ON_DISK', 'ON_DISK');
  rmSync(box.write({ 'new.go': 'NEW_HOME' }).path('main.go'));
  assert.deepEqual(await missingIn(within(box), 'queue'), [['OLD_NAME']]);
});

test('a commit is judged by the code that it left, and talk also by the commit that followed it', async () => {
  const box = scratch();
  commit(box, 'Start', { 'main.go': '' }, on('01'));
  claudeTranscript(box, [claudeLine.user('Call it MAX_JOBS', { timestamp: '2024-03-05T10:00:00Z' })]);
  const added = commit(box, 'Add MAX_JOBS', { 'main.go': 'MAX_JOBS' }, on('05'));
  const removed = commit(box, 'Drop MAX_JOBS', { 'main.go': '' }, on('05'));
  const [turn] = (await search({ query: 'MAX_JOBS', kind: 'turn' }, within(box))).results;
  assert.deepEqual(await missingIn(within(box), added, removed, turn.id), [['MAX_JOBS'], [], ['MAX_JOBS']]);
});

test('nothing is said without a date or git, of a global memory, or in a clone that lacks the old code', async () => {
  const box = changedSince('MAX_JOBS', 'MAX_JOBS', '').write({
    ...notes({ undated: 'Mind MAX_JOBS', early: ['Plan MAX_JOBS', { updated: '2020-01-01' }] }),
    [`${GLOBAL_NOTES}/global.md`]: note('Set MAX_JOBS', { id: 'global', updated: '2024-03-05' }),
  });
  assert.deepEqual(await missingIn(within(box), 'queue', 'undated', 'early', 'global'), [['MAX_JOBS'], [], [], []]);
  assert.deepEqual(await missingIn(within(box, { PATH: '' }), 'queue'), [[]]);
  box.git(['config', 'uploadpack.allowFilter', 'true']);
  for (const [at, option] of ['--depth=1', '--filter=blob:none'].entries()) {
    const project = box.path(`../clone-${at}`);
    box.git(['clone', '-q', option, pathToFileURL(box.project).href, project]);
    const objects = () => box.git(['count-objects', '-v'], { cwd: project });
    const before = objects();
    assert.deepEqual(await missingIn({ ...within(box), project }, 'queue'), [[]]);
    assert.equal(objects(), before);
  }
});

test("the repository's settings neither run a program nor change what is found", POSIX, async () => {
  const box = changedSince('MAX_JOBS and MIN_JOBS', 'MAX_JOBS MIN_JOBS', 'MIN_JOBS');
  const [program, marker] = [box.path('~/program'), box.path('~/marker')];
  box.write({ [program]: `#!/bin/sh\necho ran > '${marker}'\n`, '.gitattributes': '* filter=x diff=x' });
  chmodSync(program, 0o755);
  for (const key of ['core.fsmonitor', 'pager.grep', 'diff.x.textconv', 'filter.x.clean'])
    box.git(['config', key, program]);
  const settings = { 'color.ui': 'always', 'grep.patternType': 'perl', 'submodule.recurse': 'true' };
  for (const pair of Object.entries(settings)) box.git(['config', ...pair]);
  assert.deepEqual(await missingIn(within(box), 'queue'), [['MAX_JOBS']]);
  assert.equal(existsSync(marker), false);
});
