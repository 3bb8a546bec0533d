import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertFails, ids, notes, POSIX, textOf } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';

const box = scratch(notes({ backend: 'Jobs are retried on Postgres.' }));
const SCRIPT = join(ROOT, 'scripts/recall.mjs');
const node = (...args) => spawnSync(process.execPath, args, { cwd: box.project, env: box.env, encoding: 'utf8' });

const hasScript = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');
const TERMINAL = { skip: !hasScript && 'needs the script program of util-linux' };
const onTerminal = (args, env = {}) =>
  spawnSync('script', ['-qec', `node "$RECALL" ${args}`, '/dev/null'], {
    cwd: box.project,
    env: { ...box.env, RECALL: SCRIPT, ...env },
    encoding: 'utf8',
    timeout: 60_000,
  });

test('success is one line of JSON on stdout, and failure one on stderr', () => {
  const { status, stdout, stderr, data } = box.run('recall', ['search', 'postgres']);
  assert.deepEqual([status, stderr, stdout], [0, '', `${JSON.stringify({ ok: true, data })}\n`]);
  assertFails(box.run('recall', ['get', 'nothing']), 'MEMORY_NOT_FOUND', /nothing/);
});

test('--text gives text in a pipe, without colour, for failures too', () => {
  assert.match(textOf(box, 'search', 'retry'), /^1\. Jobs are retried.*> Jobs are retried on Postgres\.\n$/s);
  const { status, stdout, stderr } = box.run('recall', ['get', 'nothing', '--text']);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /^MEMORY_NOT_FOUND: .*\n$/);
});

test('a terminal gets text with the matches highlighted, unless NO_COLOR or --json says otherwise', TERMINAL, () => {
  assert.ok(onTerminal('search retry').stdout.includes('Jobs are \x1b[1;33mretried\x1b[0m on'));
  const plain = onTerminal('search retry', { NO_COLOR: '1' }).stdout;
  assert.ok(plain.startsWith('1. Jobs') && !plain.includes('\x1b'));
  assert.equal(JSON.parse(onTerminal('search retry --json').stdout).ok, true);
});

test('a terminal is never waited on for a request', TERMINAL, () => {
  for (const args of ['explore', 'search --input -']) {
    const { status, stdout } = onTerminal(args);
    assert.equal(status, 1);
    assert.match(stdout, /^VALIDATION_ERROR: No request was given.*\r\n$/);
  }
});

test("--version is the package's, and --help names every command, with examples", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  assert.equal(box.run('recall', ['--version']).stdout, `${version}\n`);
  const help = textOf(box, '--help');
  for (const name of 'search explore validate select get list tags digest stats brief doctor index mcp'.split(' ')) {
    assert.match(help, new RegExp(`^  ${name} `, 'm'));
  }
  assert.match(help, /Examples:/);
  assert.equal(box.run('recall', []).stdout, help);
  assert.match(textOf(box, 'select', '--help'), /--direct queue-backend.*"classification":"direct"/s);
});

test('a reader that goes away is no failure', async () => {
  const { child, done } = box.start('recall', ['search', 'postgres']);
  child.stdout.destroy();
  const { status, stderr } = await done;
  assert.deepEqual([status, stderr], [0, '']);
});

test('output larger than a pipe arrives whole', () => {
  const text = 'A line of the handbook.\n'.repeat(20_000).trim();
  assert.equal(scratch(notes({ big: text })).recall('get', 'big').memories[0].content, text);
});

test('the script runs through a symlink', POSIX, () => {
  symlinkSync(SCRIPT, box.path('~/recall'));
  assert.deepEqual(ids(JSON.parse(node(box.path('~/recall'), 'list').stdout).data.memories), ['backend']);
});

test('a copy without dist says how to build it, and with dist needs no node_modules', () => {
  const copy = box.path('~/my skill');
  cpSync(join(ROOT, 'scripts'), join(copy, 'scripts'), { recursive: true });
  for (const script of ['recall', 'remember', 'install']) {
    const result = node(join(copy, `scripts/${script}.mjs`), '--help');
    const { error } = JSON.parse(result.stderr);
    assertFails({ ...result, error }, 'CLI_NOT_BUILT', /npm ci.*my skill.*references\/install-cli\.md/);
  }
  cpSync(join(ROOT, 'dist/recall'), join(copy, 'dist/recall'), { recursive: true });
  assert.equal(JSON.parse(node(join(copy, 'scripts/recall.mjs'), 'index', '--rebuild').stdout).data.read, 1);
});
