import assert from 'node:assert/strict';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { digest, get, list, search } from '../../src/library.ts';
import { git } from '../../src/sources/git/source.ts';
import { cutHistory, MOST_COMMITS } from '../../src/sources/git/stretches.ts';
import { commit, idAt, importCommits, watchGit } from '../support/git.ts';
import { readSource } from '../support/read-source.ts';
import { ids, notes, POSIX, SETTINGS, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const contents = async (box, options) => (await readSource(git, box, options)).entries.map(({ content }) => content);
const titles = async (options) =>
  (await list({ kind: 'commit' }, options)).memories
    .filter(({ branch }) => !branch)
    .map(({ title }) => title)
    .sort();
const LONG = Array.from({ length: 40 }, (_, at) => `line ${at}\n`).join('');

// Windows allows no double quote in a name.
const ODD_NAME = process.platform === 'win32' ? 'a b é.txt' : 'a "b" é.txt';

test('a commit is a memory with its subject, message, date and files', async () => {
  const box = scratch();
  const env = { GIT_COMMITTER_DATE: '2024-03-01T10:00:00+02:00' };
  const message = 'Queue jobs in Postgres\n\nRedis lost  them on restart: 队列.\n\nFixes: #12';
  const id = commit(box, message, { 'src/queue.ts': '', M: '', [ODD_NAME]: '' }, { env });
  const [entry] = (await readSource(git, box)).entries;
  assert.deepEqual(entry, {
    id,
    kind: 'commit',
    type: 'commit',
    scope: 'project',
    title: 'Queue jobs in Postgres',
    content: message,
    time: Date.parse('2024-03-01T08:00:00Z'),
    files: ['M', ODD_NAME, 'src/queue.ts'],
  });
  assert.deepEqual(ids((await search({ query: 'redis restart' }, within(box))).results), [id]);
  assert.match(textOf(box, 'doctor'), /git: 1 memory\n +found +\.git \(1 commit/);
});

test('a message in another encoding, or with CRLF, reads as a clean one', async () => {
  const box = scratch({
    '~/message': Buffer.from('Caf\xe9 menu\r\n\r\nSigned-off-by: A <a@example.com>\r\n', 'latin1'),
  });
  box.git(['config', 'i18n.commitEncoding', 'ISO-8859-1']);
  box.git(['commit', '-q', '--allow-empty', '--cleanup=verbatim', '-F', box.path('~/message')]);
  assert.deepEqual(await contents(box), ['Café menu']);
});

test('trailers that say who handled a commit are cut off, and those that say something stay', async () => {
  const box = scratch();
  const kept = [
    'Fix it\n\nBecause.',
    'Drop v1\n\nBREAKING-CHANGE: v1\nSide-effect: the cache is emptied',
    'Reviewed-by: me',
  ];
  const trailers =
    '\n\n🤖 Generated with [Tool](https://example.com)\n\nCo-Authored-By: A <a@example.com>\nEntire-Checkpoint: 01KX\nChange-Id: I12\n(cherry picked from commit abc1234)\n';
  for (const message of kept) commit(box, message + trailers);
  assert.deepEqual(await contents(box), kept.toReversed());
});

test("merges count only where they say something, and bots' dependency updates do not count", async () => {
  const box = scratch();
  commit(box, 'Start');
  const said = [
    'Merge pull request #7 from a/retry\n\nRetry with backoff',
    "Merge branch 'x'\n\nKept our lock order.",
    'Adopt the new parser',
  ];
  const bare = [
    "Merge branch 'main' of example.com:a/b into x",
    "Merge remote-tracking branch 'origin/main'\n\n# Conflicts:\n#\tsrc/a.ts",
    "Merge branch 'x'\n\n* x:\n  Add a\n  Add b\n\nConflicts:\n\tsrc/a.ts",
    'Merge pull request #8 from a/dependabot/npm/zod-4\n\nBump zod from 3 to 4',
  ];
  for (const message of [...said, ...bare]) {
    const merge = box.git([
      'commit-tree',
      'HEAD^{tree}',
      '-p',
      'HEAD',
      '-p',
      box.git(['commit-tree', 'HEAD^{tree}', '-m', '']).trim(),
      '-m',
      message,
    ]);
    box.git(['update-ref', 'HEAD', merge.trim()]);
  }
  commit(box, 'Bump zod from 3 to 4', {}, { author: 'dependabot[bot]' });
  commit(box, 'chore(deps): update dependency zod to v4', {}, { author: 'Renovate Bot' });
  commit(box, 'Bump zod to 4 for its smaller bundle');
  commit(box, 'Update the retry policy', {}, { author: 'coding-agent[bot]' });
  const others = ['Start', 'Bump zod to 4 for its smaller bundle', 'Update the retry policy'];
  assert.deepEqual((await contents(box)).sort(), [...said, ...others].sort());
});

function withRenames() {
  const box = scratch();
  commit(box, 'Start', { 'same.txt': 'same', 'edited.txt': LONG });
  for (const name of ['same.txt', 'edited.txt']) rmSync(box.path(name));
  commit(box, 'Move', { 'lib/same.txt': 'same', 'lib/edited.txt': `${LONG}more\n` });
  box.git(['config', 'uploadpack.allowFilter', 'true']);
  return box;
}

test('a rename gives both names, and is recorded', async () => {
  const [{ files, renames }] = (await readSource(git, withRenames())).entries;
  assert.deepEqual(files, ['edited.txt', 'lib/edited.txt', 'same.txt', 'lib/same.txt']);
  assert.deepEqual(renames, [
    ['edited.txt', 'lib/edited.txt'],
    ['same.txt', 'lib/same.txt'],
  ]);
});

test('partial and shallow clones give what they hold, and fetch nothing', async () => {
  const box = withRenames();
  async function readClone(name, option) {
    const cwd = box.path(`../${name}`);
    box.git(['clone', '-q', option, pathToFileURL(box.project).href, cwd]);
    const packs = readdirSync(`${cwd}/.git/objects/pack`);
    const { entries, errors } = await readSource(git, box, { cwd });
    assert.deepEqual([errors, readdirSync(`${cwd}/.git/objects/pack`)], [[], packs]);
    return entries.map(({ title, files, renames }) => [title, files.length, renames]);
  }
  assert.deepEqual(await readClone('blobless', '--filter=blob:none'), [
    ['Move', 4, [['same.txt', 'lib/same.txt']]],
    ['Start', 2, undefined],
  ]);
  assert.deepEqual(await readClone('treeless', '--filter=tree:0'), [
    ['Move', 0, undefined],
    ['Start', 0, undefined],
  ]);
  assert.deepEqual(await readClone('shallow', '--depth=1'), [['Move', 0, undefined]]);
  const options = { ...within(box), project: box.path('../shallow') };
  assert.deepEqual(await titles(options), ['Move']);
  box.git(['fetch', '-q', '--unshallow'], { cwd: options.project });
  assert.deepEqual(await titles(options), ['Move', 'Start']);
});

test('HEAD is followed through packed refs, when detached, and on a branch without commits', async () => {
  const box = scratch();
  assert.deepEqual(await titles(within(box)), []);
  for (const subject of ['One', 'Two']) commit(box, subject);
  box.git(['branch', 'a/main', 'HEAD~']);
  box.git(['pack-refs', '--all']);
  assert.deepEqual(await titles(within(box)), ['One', 'Two']);
  box.git(['checkout', '-q', '--detach', 'HEAD~']);
  assert.deepEqual(await titles(within(box)), ['One']);
  box.git(['checkout', '-q', '--orphan', 'fresh']);
  assert.deepEqual(await titles(within(box)), []);
});

test('a reftable is asked about only when it has changed', POSIX, async (context) => {
  const box = scratch({}, { git: false });
  const [major, minor] = box.git(['version']).match(/\d+/g).map(Number);
  if (major === 2 && minor < 45) return context.skip('needs git 2.45');
  box.git(['init', '-q', '--ref-format=reftable', '--object-format=sha256']);
  const { env, calls } = watchGit(box);
  assert.deepEqual((await list({}, within(box, env))).errors, []);
  commit(box, 'One');
  await pause(25);
  assert.deepEqual(await titles(within(box, env)), ['One']);
  calls();
  assert.deepEqual([await titles(within(box, env)), calls()], [['One'], []]);
  commit(box, 'Two');
  assert.deepEqual(await titles(within(box, env)), ['One', 'Two']);
});

test(
  'warm calls start no git, from whichever worktree, and a new commit leaves old history unread',
  POSIX,
  async () => {
    const box = scratch();
    importCommits(
      box,
      'main',
      Array.from({ length: 600 }, (_, at) => `Step ${at}`),
    );
    const second = box.path('../second');
    box.git(['worktree', 'add', '-q', second, 'HEAD~300']);
    commit(box, 'Branch off', { '../second/AGENTS.md': 'Rule', '../second/b.txt': '' }, { cwd: second });
    box.write({ 'CLAUDE.md': 'Untracked rule' });
    await pause(25);
    const { env, calls } = watchGit(box);
    const countIn = async (project) => (await list({ kind: 'commit' }, { ...within(box, env), project })).total;
    assert.deepEqual([await countIn(box.project), await countIn(second)], [600, 501]);
    calls();
    assert.deepEqual([await countIn(box.project), await countIn(second), calls()], [600, 501, []]);
    importCommits(box, 'main', ['One more'], 'main^0');
    await pause(25);
    assert.equal(await countIn(box.project), 601);
    const ranges = calls().flatMap((call) => RegExp(`--max-count=${MOST_COMMITS} (.*)`).exec(call)?.[1] ?? []);
    const counts = ranges.map((range) => Number(box.git(['rev-list', '--count', ...range.split(' ')])));
    assert.ok(counts.length === 1 && counts[0] < 50, `read ${counts}`);
    assert.equal(await countIn(second), 501);
    calls();
    assert.deepEqual([await countIn(box.project), await countIn(second), calls()], [601, 501, []]);
  },
);

test('stretches beyond the limit on commits are left out', async () => {
  const known = [...'abcd'].map((top, at) => ({ top, base: 'abcd'[at + 1], count: MOST_COMMITS * 0.4 }));
  assert.deepEqual(await cutHistory(undefined, 'a', known), known.slice(0, 3));
});

test('without git, or with a damaged history, this source alone fails', async () => {
  const box = scratch({ ...notes({ a: 'queue note' }), 'AGENTS.md': 'queue rule' });
  commit(box, 'queue commit');
  async function assertAloneFails(options, message) {
    const { results, errors } = await search({ query: 'queue' }, options);
    assert.deepEqual(results.map(({ source }) => source).sort(), ['docs', 'notes']);
    assert.deepEqual(
      errors.map(({ source, code }) => [source, code]),
      [['git', 'STORE_ERROR']],
    );
    assert.match(errors[0].message, message);
  }
  assert.equal((await search({ query: 'queue' }, within(box))).results.length, 3);
  await assertAloneFails(within(box, { PATH: box.tmp }), /no git on the PATH.*sources: \{git: false\}/);
  box.write({ '.git/refs/heads/main': '1'.repeat(40) });
  await assertAloneFails(within(box), /git rev-list failed.*bad object/);
  box.write({ '.git/refs/heads/main': '' });
  await assertAloneFails(within(box), /HEAD names neither/);
  box.write({ [SETTINGS]: 'sources: {git: false}' });
  assert.equal((await search({ query: 'queue' }, within(box))).coverage, 'complete');
});

for (const moved of [['second'], ['main'], ['main', 'second']]) {
  test(`a worktree is an error that names the remedy after a move by hand of: ${moved}`, async () => {
    const box = scratch();
    commit(box, 'Start the queue', { 'a/b/c/d/e/f/AGENTS.md': 'Drain the queue' });
    box.git(['clone', '-q', '.', '../main']);
    box.git(['worktree', 'add', '-q', '../second'], { cwd: box.path('../main') });
    const placeOf = (name) => box.path(moved.includes(name) ? `../${name}-moved` : `../${name}`);
    for (const name of moved) renameSync(box.path(`../${name}`), placeOf(name));
    const cwd = placeOf('second');
    const ask = () => search({ query: 'queue' }, { ...within(box), project: cwd });
    const namesRemedy = ({ message }) => message.includes(`"git worktree repair ${cwd}"`);

    const { coverage, errors, warnings } = await ask();
    assert.equal(coverage, 'partial');
    assert.deepEqual(
      errors
        .filter(namesRemedy)
        .map(({ source }) => source)
        .sort(),
      ['entire', 'git'],
    );
    // Git still lists the files of a worktree whose repository is in its place.
    const warned = warnings.filter(namesRemedy).map(({ source }) => source);
    assert.deepEqual(warned.sort(), moved.includes('main') ? ['adr', 'docs', 'notes', 'specstory'] : []);

    box.git(['worktree', 'repair', cwd], { cwd: placeOf('main') });
    const repaired = await ask();
    assert.deepEqual([repaired.errors, repaired.warnings], [[], []]);
    assert.deepEqual(repaired.results.map(({ content }) => content).sort(), ['Drain the queue', 'Start the queue']);
  });
}

test('list shows commits only when asked, digest never, and the brief counts them', async () => {
  const box = scratch({ ...notes({ a: 'queue note' }), 'AGENTS.md': '# Secret sauce\nRule' });
  const id = commit(box, 'queue commit');
  const listed = async (input) => ids((await list(input, within(box))).memories);
  for (const input of [{}, { query: 'queue' }]) assert.ok(!(await listed(input)).includes(id));
  for (const input of [{ kind: 'commit' }, { type: 'commit' }, { source: 'git' }])
    assert.deepEqual(await listed(input), [id]);
  assert.deepEqual((await digest({ query: 'queue' }, within(box))).memories, []);
  const brief = textOf(box, 'brief');
  assert.match(brief, /1 saved memory, 1 document section, 1 commit and 0 past sessions/);
  assert.doesNotMatch(brief, /sauce|queue commit/);
});

const revertedBy = async (box, id) =>
  (await get({ ids: [id] }, within(box))).memories[0].notices.flatMap(({ code, by }) =>
    code === 'superseded' ? by : [],
  );

function revert(box, ...args) {
  box.git(['revert', '--no-edit', ...args]);
  return idAt(box);
}

test('a reverted commit is superseded by its revert, until that is reverted', async () => {
  const box = scratch();
  commit(box, 'Start');
  const change = commit(box, 'Cache sessions', { 'a.txt': 'cached' });
  const first = revert(box, 'HEAD');
  assert.deepEqual((await get({ ids: [change] }, within(box))).memories[0].notices, [
    { code: 'superseded', message: `Reverted by ${first}.`, by: first },
  ]);
  assert.deepEqual(ids((await search({ query: 'cache sessions' }, within(box))).results), [first, change]);
  const second = revert(box, 'HEAD');
  assert.deepEqual([await revertedBy(box, change), await revertedBy(box, first)], [[], [second]]);
  const third = revert(box, 'HEAD');
  const all = await Promise.all([change, first, second].map((id) => revertedBy(box, id)));
  assert.deepEqual(all, [[first], [], [third]]);
});

test('a revert is followed by a short hash, by its subject after a rebase or squash, and through a merge', async () => {
  const box = scratch();
  const [short, older, rebased, squashed] = ['Short', 'Tune', 'Tune', 'Add pools (#12)'].map((subject) =>
    commit(box, subject),
  );
  const reverts = [
    `Undo it\n\nThis reverts commit ${short.slice(4, 11)} (Short, 2024-01-01).`,
    `Revert "Tune"\n\nThis reverts commit ${'ab'.repeat(20)}.`,
    'Revert "Add pools" (#13)\n\nReverts acme/shop#12',
  ].map((message) => commit(box, message));
  const later = commit(box, 'Tune');
  box.git(['checkout', '-qb', 'side']);
  const merged = commit(box, 'Shard the table', { 'shard.txt': '1' });
  box.git(['checkout', '-q', 'main']);
  box.git(['merge', '-q', '--no-ff', '--no-edit', 'side']);
  reverts.push(revert(box, '-m', '1', 'HEAD'));
  const found = [];
  for (const id of [short, rebased, squashed, merged, older, later]) found.push(await revertedBy(box, id));
  assert.deepEqual(found, [...reverts.map((id) => [id]), [], []]);
});
