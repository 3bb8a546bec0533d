import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { appendFileSync, chmodSync, existsSync, renameSync, rmSync } from 'node:fs';
import { delimiter } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { doctor } from '../../src/commands/doctor.ts';
import { isSameRemote } from '../../src/project/remotes.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexMemory } from '../support/codex.ts';
import { dshEvent, dshSession } from '../support/dsh.ts';
import { stockKilo } from '../support/kilo.ts';
import { MIMO_PROJECT, stockMimo } from '../support/mimo.ts';
import { claudeSaid, codexSaid, commitFile, neighbour, remembered, said, setSettings } from '../support/moves.ts';
import * as oc from '../support/opencode.ts';
import { POSIX, SETTINGS, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const REMOTE = 'git@example.com:acme/shop.git';
const UNKNOWN = '[main 1234567] Start the blog';

/** A repository with a remote and a commit, and the path of a folder that no longer exists. */
function shop() {
  const box = scratch();
  box.git(['remote', 'add', 'origin', REMOTE]);
  return { box, old: box.path('../old/store'), ...commitFile(box, 'Add the cart', { file: 'api/src/cart.ts' }) };
}

test("every agent's history and memory follow a renamed repository", NEEDS_SQLITE, async () => {
  const { box, printed } = shop();
  claudeSaid(box, 'claude', box.project, { printed });
  claudeMemory(box, { 'a.md': 'claude memory' });
  codexSaid(box, 'codex', box.project, { repository_url: REMOTE });
  codexMemory(box, ['codex memory']);
  dshSession(box, [dshEvent.user('dsh')]);
  oc.stockOpencode(box, [{ messages: [oc.user('opencode')] }]);
  stockKilo(box, {
    files: { 'project.md': '## Facts\n- a :: kilo memory' },
    sessions: [{ id: 'k', messages: [oc.user('kilo')] }],
  });
  stockMimo(box, {
    files: { 'sessions/m/notes.md': 'mimo memory' },
    sessions: [{ id: 'm', messages: [oc.user('mimo')] }],
  });
  const before = await remembered(box);
  assert.equal(before.length, 10);
  const project = box.path('../renamed');
  renameSync(box.project, project);
  assert.deepEqual(await remembered(box, { project }), before);
  const everywhere = await remembered(box, { project, allProjects: true });
  assert.deepEqual([...new Set(everywhere.map((memory) => memory.project))], [project]);
});

test("each agent's own log can show the repository", NEEDS_SQLITE, async () => {
  const { box, hash, printed } = shop();
  const hashed = createHash('sha1').update('git-remote:example.com/acme/shop').digest('hex');
  codexSaid(box, 'remote', box.path('~/.codex/worktrees/ab12/shop'), {
    repository_url: 'https://me:hunter2@example.com/Acme/shop/',
  });
  codexSaid(box, 'header commit', '/gone/b', { commit_hash: hash });
  claudeSaid(box, 'on Windows', 'C:\\src\\shop', { printed });
  dshSession(box, [dshEvent.user('dsh'), dshEvent.tool('bash', { command: 'git commit' }, printed)], {
    cwd: '/gone/c',
  });
  oc.stockOpencode(box, [
    { directory: '/gone/d', messages: [oc.user('printed'), oc.assistant(oc.shell('git commit', { output: printed }))] },
    { directory: '/gone/e', project: hashed, messages: [oc.user('hashed remote')] },
    { directory: '/gone/f', project: hash, messages: [oc.user('the first commit, which forks share')] },
  ]);
  stockMimo(box, {
    sessions: [{ id: 'm', directory: '/gone/g', project: MIMO_PROJECT, messages: [oc.user('mimo id')] }],
  });
  assert.deepEqual(await said(box), [
    'dsh',
    'hashed remote',
    'header commit',
    'mimo id',
    'on Windows',
    'printed',
    'remote',
  ]);
  assert.doesNotMatch(cacheText(box.path('~/.cache')), /hunter2/);
});

test('a removed worktree is adopted after its branch is deleted', async () => {
  const { box } = shop();
  const cwd = box.path('../shop-fix');
  box.git(['worktree', 'add', '-q', '-b', 'fix', cwd]);
  claudeSaid(box, 'fixed', cwd, commitFile(box, 'Fix it', { cwd }));
  box.git(['worktree', 'remove', cwd]);
  box.git(['branch', '-D', 'fix']);
  assert.deepEqual(await said(box), ['fixed']);
});

test('an adopted session has files from the top, and loses turns made in another repository', async () => {
  const { box, old, printed } = shop();
  neighbour(box, 'shop/vendored');
  claudeSaid(box, 'in a package', `${old}/api`, { printed, edits: ['src/cart.ts'] });
  const turn = (text, cwd) => claudeLine.user(text, { cwd });
  claudeTranscript(box, [turn('top', old), turn('below', `${old}/api`), turn('nested', `${old}/vendored`)], {
    cwd: old,
  });
  claudeSaid(box, 'a clone inside it', `${old}/tmp/blog`);
  assert.deepEqual(await said(box), ['below', 'in a package', 'top']);
  assert.deepEqual((await remembered(box)).find(({ files }) => files).files, ['api/src/cart.ts']);
});

test('a like name, a mention, a colliding hash and a commit made elsewhere are no evidence', async () => {
  const { box, hash, printed } = shop();
  claudeSaid(box, 'like name', '/gone/shop');
  claudeSaid(box, 'cloned', '/gone/a', {
    command: `git clone ${REMOTE}; git remote -v`,
    printed: `origin ${REMOTE} (fetch)`,
  });
  claudeSaid(box, 'printed', '/gone/b', { command: 'cat build.log', printed });
  claudeSaid(box, 'collides', '/gone/c', { printed: `[main ${hash.slice(0, 7)}] Start the blog` });
  claudeSaid(box, 'went there', '/gone/d', { command: `cd ${box.project} && git commit`, printed });
  claudeSaid(box, 'cloned below', '/gone/e', { command: 'git -C shop commit', printed });
  codexSaid(box, 'short header', '/gone/f', { commit_hash: hash.slice(0, 7) });
  const call = codexLine.call('exec_command', { cmd: 'git commit', workdir: box.project }, 'c');
  codexSaid(box, 'workdir', '/gone/g', {}, [call, codexLine.output('c', printed, 0)]);
  codexSaid(box, 'living clone', neighbour(box, 'second'), { repository_url: REMOTE });
  codexSaid(box, 'its deleted subfolder', box.path('../second/api'), { commit_hash: hash });
  assert.deepEqual(await said(box), []);
});

test('a fork that shares old commits stays out', async () => {
  const { box, hash } = shop();
  box.git(['remote', 'add', 'upstream', 'git@example.com:big/shop.git']);
  codexSaid(box, 'fork', '/gone/a', { commit_hash: hash, repository_url: 'git@example.com:rival/shop.git' });
  codexSaid(box, 'upstream', '/gone/b', { commit_hash: hash, repository_url: 'git@example.com:big/shop.git' });
  codexSaid(box, 'no remote', '/gone/c', { commit_hash: hash });
  claudeSaid(box, 'went its own way', '/gone/c', { printed: UNKNOWN });
  assert.deepEqual(await said(box), []);
});

test("a template's sessions do not follow the commits that a clone inherited or fetched", async () => {
  const box = scratch({}, { git: false });
  const cwd = neighbour(box, 'starter');
  claudeSaid(box, 'inherited', cwd, commitFile(box, 'Scaffold', { cwd }));
  box.git(['clone', '-q', cwd, '.']);
  box.git(['remote', 'rename', 'origin', 'starter']);
  box.git(['remote', 'add', 'origin', REMOTE]);
  claudeSaid(box, 'fetched', cwd, commitFile(box, 'Scaffold more', { cwd }));
  box.git(['fetch', '-q', 'starter']);
  rmSync(cwd, { recursive: true });
  assert.deepEqual(await said(box), []);
});

test('a commit made in this clone shows a remote that was renamed since', async () => {
  const { box, old, printed } = shop();
  const git = { repository_url: 'git@example.com:acme/store.git' };
  codexSaid(box, 'committed', old, git, [codexLine.command('git commit', 'c'), codexLine.output('c', printed, 0)]);
  codexSaid(box, 'only talked', old, git);
  assert.deepEqual(await said(box), ['committed', 'only talked']);
});

test('a folder that another project used later gives only the sessions from before, and no memory', async () => {
  const { box, old, printed } = shop();
  claudeSaid(box, 'early talk', old, { day: 1 });
  claudeSaid(box, 'ours', old, { day: 2, printed });
  claudeMemory(box, { 'a.md': 'memory' }, old);
  assert.deepEqual(await said(box), ['early talk', 'memory', 'ours']);
  claudeSaid(box, 'blog talk', old, { day: 10 });
  claudeSaid(box, 'blog', old, { day: 11, printed: UNKNOWN });
  assert.deepEqual(await said(box), ['early talk', 'ours']);
  neighbour(box, 'old/store');
  assert.deepEqual(await said(box), ['early talk', 'ours']);
});

test('a folder that projects shared gives only the sessions that show this one', async () => {
  const { box } = shop();
  codexSaid(box, 'ours', '/gone/workspace', { repository_url: REMOTE });
  codexSaid(box, 'theirs', '/gone/workspace', { repository_url: 'git@example.com:acme/blog.git' });
  codexSaid(box, 'unknown', '/gone/workspace');
  codexMemory(box, ['memory'], '/gone/workspace');
  assert.deepEqual(await said(box), ['ours']);
});

test('an abandoned branch does not keep the rest of a folder out', async () => {
  const { box, old, printed } = shop();
  for (const day of [1, 2, 8, 9]) claudeSaid(box, 'ours', old, { day, printed });
  claudeSaid(box, 'abandoned', old, { day: 5, printed: UNKNOWN, edits: ['api/src/new.ts'] });
  claudeSaid(box, 'talk', old, { day: 12 });
  assert.deepEqual([...new Set(await said(box))], ['ours', 'talk']);
});

test('a warm call sees new evidence, and starts no git', POSIX, async () => {
  const { box, old, printed } = shop();
  const log = claudeSaid(box, 'container', old);
  codexSaid(box, 'remote', '/gone/a', { repository_url: 'git@example.com:acme/new.git' });
  const git = box.git(['--exec-path']).trim();
  box.write({ '~/bin/git': `#!/bin/sh\ntouch "${box.path('~/ran')}"\nexec "${git}/git" "$@"\n` });
  chmodSync(box.path('~/bin/git'), 0o755);
  const options = within(box, { PATH: box.path('~/bin') + delimiter + box.env.PATH });
  const settled = () => setTimeout(30).then(() => said(box, options));
  assert.deepEqual(await settled(), []);
  appendFileSync(log, jsonl(claudeLine.tool('Bash', { command: 'git commit' }, printed)));
  assert.deepEqual(await settled(), ['container']);
  box.git(['remote', 'set-url', 'origin', 'https://example.com/acme/new']);
  assert.deepEqual(await settled(), ['container', 'remote']);
  rmSync(box.path('~/ran'));
  assert.deepEqual(await settled(), ['container', 'remote']);
  assert.equal(existsSync(box.path('~/ran')), false);
});

test('doctor gives the line that adopts a vanished folder, with its memory', async () => {
  const box = scratch({}, { git: false });
  const old = '/gone/my: shop';
  claudeSaid(box, 'top', old);
  claudeSaid(box, 'below', `${old}/api`, { edits: ['a.ts'] });
  claudeMemory(box, { 'a.md': 'memory' }, old);
  const { vanished } = await doctor(within(box));
  assert.deepEqual(vanished, [{ path: old, sessions: 2, setting: `"${old}": ${box.project}` }]);
  box.write({ [SETTINGS]: `former_paths:\n  ${vanished[0].setting}\n` });
  assert.deepEqual(await said(box), ['below', 'memory', 'top']);
  assert.deepEqual((await remembered(box)).find(({ files }) => files).files, ['api/a.ts']);
  assert.deepEqual((await doctor(within(box))).vanished, []);
});

test('a former folder stays after its telling log and the cache are deleted', async () => {
  const { box, old, printed } = shop();
  const telling = claudeSaid(box, 'telling', old, { printed });
  claudeSaid(box, 'talk', old);
  claudeMemory(box, { 'a.md': 'memory' }, old);
  assert.deepEqual((await doctor(within(box))).adopted, [`${old}: ${box.project}`]);
  for (const path of [telling, box.path('~/.cache')]) rmSync(path, { recursive: true });
  assert.deepEqual(await said(box), ['memory', 'talk']);
});

test('what an editor leaves at the old path does not hide its history, but a new project there does', async () => {
  const { box, old, printed } = shop();
  claudeSaid(box, 'before the move', old, { printed });
  box.write({ [`${old}/.idea/workspace.xml`]: '' });
  assert.deepEqual(await said(box), ['before the move']);
  box.write({ [`${old}/main.py`]: '' });
  await setTimeout(20);
  claudeSaid(box, 'of a new project', old);
  assert.deepEqual(await said(box), ['before the move']);
});

test('a clone that has left another repository takes its sessions along', async () => {
  const { box } = shop();
  const outer = neighbour(box, 'workspace');
  box.git(['remote', 'add', 'origin', 'git@example.com:acme/workspace.git'], { cwd: outer });
  codexSaid(box, 'shop', `${outer}/shop`, { repository_url: REMOTE });
  codexSaid(box, 'outer', `${outer}/deleted`, { repository_url: 'git@example.com:old-owner/workspace.git' });
  assert.deepEqual([await said(box), await said(box, { project: outer })], [['shop'], ['outer']]);
});

test('former_paths may name a parent, a subfolder or a chain, and overrules evidence', async () => {
  const { box, printed } = shop();
  setSettings(box, {
    former_paths: {
      '/gone/src/': box.base,
      '/gone/api': box.path('api'),
      '/gone/first': '/gone/src/shop',
      '/gone/given': '~/blog',
    },
  });
  claudeMemory(box, { 'a.md': 'parent' }, '/gone/src/shop');
  claudeSaid(box, 'its neighbour', '/gone/src/blog');
  claudeSaid(box, 'subfolder', '/gone/api', { edits: ['a.ts'] });
  claudeSaid(box, 'chain', '/gone/first');
  claudeSaid(box, 'given away', '/gone/given', { printed });
  assert.deepEqual(await said(box), ['chain', 'parent', 'subfolder']);
  assert.deepEqual((await remembered(box)).find(({ files }) => files).files, ['api/a.ts']);
});

test('remotes are compared in any spelling', () => {
  const same = [
    'ssh://git@ssh.example.com:443/acme/shop',
    'HTTPS://www.example.com/Acme/Shop.git/',
    'work:acme/shop',
    'acme/shop',
    'example.com/acme/shop',
    'git@example.com-work:/acme/shop',
  ];
  const others = ['git@example.org:acme/shop', 'git@example.com:acme/shop2', 'git@example.com:me/shop', 'shop'];
  assert.deepEqual(
    [...same, ...others].filter((remote) => isSameRemote(REMOTE, remote)),
    same,
  );
  assert.ok(isSameRemote('git@ssh.dev.azure.com:v3/acme/web/shop', 'https://acme@dev.azure.com/acme/web/_git/shop'));
});
