import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { codexTaskGroup } from '../support/codex.ts';
import { codexSaid, commitFile, neighbour, said, setSettings } from '../support/moves.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const RECORD = '~/.local/state/memory-recall/places.json';

/** Lets the file system's clock move on. */
const later = () => setTimeout(20);

/** A Claude Code session at this moment, in which the agent makes no commit. */
async function work(box, text, { cwd = box.project, branch = 'main', edits = [], session, time = new Date() } = {}) {
  await later();
  const lines = [
    claudeLine.user(text),
    ...edits.flatMap((file) => claudeLine.tool('Edit', { file_path: `${cwd}/${file}` })),
  ];
  const stamped = lines.map((line) => ({ ...line, gitBranch: branch, timestamp: time.toISOString() }));
  const path = claudeTranscript(box, stamped, { cwd, session });
  await later();
  return path;
}

async function remember(box, files, cwd = box.project) {
  claudeMemory(box, files, cwd);
  await later();
}

function move(box, name, from = box.project) {
  renameSync(from, box.path(`../${name}`));
  return { project: box.path(`../${name}`) };
}

/** A repository with a commit, a session that only talked, and a memory. */
async function shop(options) {
  const box = scratch({}, options);
  if (options?.git !== false) commitFile(box, 'Add the cart', { file: 'src/cart.ts' });
  await work(box, 'talk');
  await remember(box, { 'a.md': 'memory' });
  return box;
}

for (const git of [true, false]) {
  test(`history follows two renames once recall has run, ${git ? 'in' : 'outside'} git`, async () => {
    const box = await shop({ git });
    await said(box);
    const { project } = move(box, 'second');
    await work(box, 'more', { cwd: project });
    assert.deepEqual(await said(box, { project }), ['memory', 'more', 'talk']);
    rmSync(box.path('~/.cache'), { recursive: true });
    assert.deepEqual(await said(box, move(box, 'third', project)), ['memory', 'more', 'talk']);
  });
}

test('edits show a rename from before recall ever ran, also where no record can be written', async () => {
  const box = await shop();
  box.write({ '~/.local/state': 'a file in the way' });
  await work(box, 'edited', { edits: ['src/cart.ts'] });
  commitFile(box, 'Mend the cart', { file: 'src/cart.ts' });
  assert.deepEqual(await said(box, move(box, 'store')), ['edited', 'memory', 'talk']);
});

for (const isMerged of [true, false]) {
  test(`a removed worktree is known by its edits and its ${isMerged ? 'deleted' : 'unmerged'} branch`, async () => {
    const box = scratch();
    commitFile(box, 'Start');
    const cwd = box.path('../tasks/lisbon');
    const edits = ['src/cart.ts', 'src/tax.ts', 'src/till.ts'];
    box.git(['worktree', 'add', '-q', '-b', 'fix-cart', cwd]);
    await work(box, 'fixed', { cwd, branch: 'fix-cart', edits, time: new Date(2020, 1) });
    for (const file of edits) commitFile(box, 'Fix the cart', { cwd, file });
    box.git(['worktree', 'remove', cwd]);
    if (isMerged) box.git(['merge', '-q', 'fix-cart']);
    if (isMerged) box.git(['branch', '-d', 'fix-cart']);
    assert.deepEqual(await said(box), ['fixed']);
  });
}

test('common files, like names alone, and a branch alone are no evidence', async () => {
  const box = scratch();
  const [common, telling] = [
    ['README.md', 'package.json', 'src/index.ts'],
    ['cart.ts', 'tax.ts', 'till.ts'],
  ];
  for (const file of [...common, ...telling]) commitFile(box, file, { file });
  box.git(['branch', 'fix-login']);
  await work(box, 'common', { cwd: '/gone/a/shop', edits: common });
  await work(box, 'long ago', { cwd: '/gone/b/shop', edits: telling, time: new Date(2020, 1) });
  await work(box, 'branch', { cwd: '/gone/c', branch: 'fix-login', edits: ['cart.ts', 'post.ts', 'feed.ts'] });
  assert.deepEqual(await said(box), []);
});

test('a project that came and went at the old path does not follow', async () => {
  const box = await shop();
  await said(box);
  const moved = move(box, 'store');
  await work(box, 'blog', { edits: ['post.ts', 'feed.ts', 'tags.ts'] });
  assert.deepEqual(await said(box, moved), ['talk']);
});

for (const hasRun of [true, false]) {
  test(`a new repository at an old path starts empty, ${hasRun ? 'after' : 'without'} an earlier recall`, async () => {
    const box = await shop();
    await remember(box, { 'MEMORY.md': '- [Old](a.md)' });
    if (hasRun) await said(box);
    const moved = move(box, 'archive');
    neighbour(box, 'shop');
    commitFile(box, 'Start the blog');
    await work(box, 'blog');
    await remember(box, { 'b.md': 'blog memory', 'MEMORY.md': '- [Old](a.md)\n- [New](b.md)' });
    const expected = ['- [New](b.md)', 'blog', 'blog memory'];
    assert.deepEqual(await said(box), expected);
    rmSync(box.path('~/.cache'), { recursive: true });
    assert.deepEqual(await said(box), expected);
    if (hasRun) assert.deepEqual(await said(box, moved), ['memory', 'talk']);
  });

  test(`a new clone at the same path keeps its history, ${hasRun ? 'after' : 'without'} an earlier recall`, async () => {
    const box = await shop();
    if (hasRun) await said(box);
    box.git(['clone', '-q', move(box, 'origin').project, box.project], { cwd: box.base });
    assert.deepEqual(await said(box), ['memory', 'talk']);
  });

  test(`git init keeps the work that had begun, ${hasRun ? 'after' : 'without'} an earlier recall`, async () => {
    const box = scratch({}, { git: false });
    await work(box, 'sketch', { branch: 'HEAD', edits: ['draft.py'] });
    await remember(box, { 'a.md': 'memory' });
    if (hasRun) await said(box);
    neighbour(box, 'shop');
    commitFile(box, 'Start');
    assert.deepEqual(await said(box), ['memory', 'sketch']);
  });
}

test('a repository that starts its history anew keeps its sessions', async () => {
  const box = await shop();
  await work(box, 'edited', { edits: ['src/cart.ts'] });
  await said(box);
  rmSync(box.path('.git'), { recursive: true });
  neighbour(box, 'shop');
  commitFile(box, 'Start again');
  assert.deepEqual(await said(box), ['edited', 'memory', 'talk']);
});

test('a new repository with the same file names gets no sessions of one that has moved on', async () => {
  const box = await shop();
  await work(box, 'till', { edits: ['till.ts'] });
  await said(box);
  const moved = move(box, 'archive');
  await said(box, moved);
  neighbour(box, 'shop');
  commitFile(box, 'Start from the template', { file: 'till.ts' });
  assert.deepEqual(await said(box), []);
  assert.deepEqual(await said(box, moved), ['memory', 'talk', 'till']);
});

test('a clone of another project at an old path is told by its remote, and so are private notes', async () => {
  const box = await shop();
  codexSaid(box, 'codex', box.project, { repository_url: 'git@example.com:acme/shop.git' });
  assert.equal(box.run('remember', ['--private', 'Our till rounds down']).status, 0);
  const blog = neighbour(box, 'blog');
  commitFile(box, 'Start the blog', { cwd: blog });
  rmSync(box.project, { recursive: true });
  box.git(['clone', '-q', blog, box.project], { cwd: box.base });
  assert.deepEqual(await said(box), []);
});

for (const hasRun of [true, false]) {
  test(`a clone takes its history out of another repository, ${hasRun ? 'after' : 'without'} an earlier recall`, async () => {
    const box = await shop();
    const cwd = neighbour(box, 'shop/tools/lint');
    await work(box, 'lint', { cwd, edits: hasRun ? [] : ['rules.ts'] });
    commitFile(box, 'Start', { cwd, file: 'rules.ts' });
    if (hasRun) await said(box, { project: cwd });
    assert.deepEqual(await said(box, move(box, 'lint', cwd)), ['lint']);
    assert.deepEqual(await said(box), ['memory', 'talk']);
  });
}

test("a clone of another project is told by the edits, and does not get Codex's memory of the old one", async () => {
  const box = await shop();
  await work(box, 'edited', { edits: ['src/cart.ts', 'src/tax.ts', 'src/till.ts'] });
  const group = (fact) =>
    `${codexTaskGroup(fact, box.project, [fact])}\n### rollout_summary_files\n- a.md (updated_at=${new Date().toISOString()})\n`;
  const old = group('shop fact');
  const blog = neighbour(box, 'blog');
  commitFile(box, 'Start the blog', { cwd: blog, file: 'src/post.ts' });
  rmSync(box.project, { recursive: true });
  box.git(['clone', '-q', blog, box.project], { cwd: box.base });
  await later();
  box.write({ '~/.codex/memories/MEMORY.md': old + group('blog fact') });
  assert.deepEqual(await said(box), ['blog fact']);
});

test('former_paths gives a folder all that was recorded in it', async () => {
  const box = await shop();
  move(box, 'archive');
  neighbour(box, 'shop');
  assert.deepEqual(await said(box), []);
  setSettings(box, { former_paths: { [box.project]: box.project } });
  assert.deepEqual(await said(box), ['memory', 'talk']);
});

test('a record of a later version is left alone, and a damaged one is replaced', async () => {
  const box = await shop();
  box.write({ [RECORD]: '{"version":2}' });
  assert.deepEqual(await said(box), ['memory', 'talk']);
  assert.equal(readFileSync(box.path(RECORD), 'utf8'), '{"version":2}');
  box.write({ [RECORD]: '{"version":1,"proj' });
  await said(box);
  assert.equal(JSON.parse(readFileSync(box.path(RECORD), 'utf8')).projects[0].path, box.project);
});

test("a repository of the home's dotfiles does not join the folders in it", async () => {
  const box = scratch({ '~/bank/a': '', '~/blog/a': '', '~/.config/nvim/a': '' });
  box.git(['init', '-q'], { cwd: box.home });
  for (const name of ['bank', 'blog', 'blog/drafts', 'deleted', '.config/nvim'])
    await work(box, name, { cwd: box.path(`~/${name}`) });
  await work(box, 'home', { cwd: box.home });
  assert.deepEqual(await said(box, { project: box.path('~/blog') }), ['blog', 'blog/drafts']);
  assert.deepEqual(await said(box, { project: box.home }), ['.config/nvim', 'home']);
});

test('folders with one slug keep their own memory after the transcripts are deleted', async () => {
  const box = scratch();
  const [bank, blog] = ['../银行/app', '../博客/app'].map((name) => box.path(name));
  for (const folder of [bank, blog]) mkdirSync(folder, { recursive: true });
  const from = (session, text) => `---\noriginSessionId: ${session}\n---\n${text}`;
  await remember(box, { 'a.md': from('s1', 'bank memory') }, bank);
  assert.deepEqual(await said(box, { project: blog }), []);
  await remember(
    box,
    { 'b.md': from('s2', 'blog memory'), 'c.md': 'either', 'MEMORY.md': 'A fact\n- [B](b.md)' },
    blog,
  );
  const typed = (sessionId, project) => ({ display: sessionId, project, sessionId, timestamp: 1e12 });
  box.write({ '~/.claude/history.jsonl': jsonl([typed('s1', bank), typed('s2', blog)]) });
  assert.deepEqual(await said(box, { project: bank }), ['bank memory', 's1']);
  assert.deepEqual(await said(box, { project: blog }), ['- [B](b.md)', 'blog memory', 's2']);
});
