import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { cacheFolder, segmentsIn, stockHistory, withoutCache } from '../support/cache.ts';
import { POSIX } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;
const MOUNTS = { skip: !canMount && 'needs a private mount namespace' };

// Runs recall in a private mount namespace, after a shell command that gets `$1`.
function recallAfter(box, mount, folder, ...args) {
  const command = ['-rm', 'sh', '-c', `${mount} && shift && exec "$@"`, 'sh', folder];
  const recall = [process.execPath, join(ROOT, 'scripts/recall.mjs'), ...args];
  const { stdout, stderr } = spawnSync('unshare', [...command, ...recall], {
    cwd: box.project,
    env: box.env,
    encoding: 'utf8',
  });
  assert.equal(stderr, '');
  return JSON.parse(stdout).data;
}
const READ_ONLY = 'mount --bind "$1" "$1" && mount -o remount,ro,bind "$1"';
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
// A search also gives the turn after a hit, as `related`.
const hits = ({ results }) => results.filter(({ match }) => match !== 'related');

test('40 calls at once on a cold cache all answer correctly', async () => {
  const box = scratch();
  stockHistory(box, 10);
  const calls = Array.from({ length: 40 }, (_, n) => box.start('recall', ['search', `f${n % 10}t${n}`]).done);
  for (const [n, { data, stderr }] of (await Promise.all(calls)).entries()) {
    assert.deepEqual([stderr, data.warnings, hits(data).map(({ origin }) => origin.line)], ['', [], [n + 1]]);
  }
  assert.deepEqual(
    readdirSync(cacheFolder(box)).filter((name) => !name.endsWith('.seg')),
    ['manifest'],
  );
});

test('a killed call leaves a usable cache, and the next goes on from its work', POSIX, async () => {
  const box = scratch();
  stockHistory(box, 120);
  const root = box.path('~/.cache/memory-recall');
  const has = (name) => existsSync(root) && readdirSync(root).length > 0 && existsSync(join(cacheFolder(box), name));
  for (const moment of ['lock', 'manifest']) {
    const { child, done } = box.start('recall', ['index']);
    while (!has(moment) && child.exitCode === null) await pause(2);
    child.kill('SIGKILL');
    await done;
  }
  const { read, units, sources } = box.recall('index');
  assert.ok(read < units, `${read} of ${units} were read again`);
  assert.deepEqual(sources, [{ source: 'claude-code', count: 12_000 }]);
  const expected = box.recall('search', 'f119t99 word7', { env: withoutCache(box) }).results;
  assert.deepEqual(box.recall('search', 'f119t99 word7').results, expected);
});

test('a truncated, corrupt or older cache is rebuilt silently', () => {
  const box = scratch({ '.memory/a.md': 'Use word7.' });
  stockHistory(box, 1);
  const expected = box.recall('search', 'word7');
  const rewrite = (change) => (path) => writeFileSync(path, change(readFileSync(path)));
  const damages = [
    (path) => truncateSync(path, 0),
    (path) => truncateSync(path, statSync(path).size >> 1),
    rewrite((bytes) => bytes.fill(0x55, 0, bytes.length >> 1)),
    rewrite((bytes) => Buffer.from(bytes.toString('latin1').replace(/^memory-recall \w/, 'memory-recall _'), 'latin1')),
  ];
  for (const damage of damages) {
    for (const pick of [() => 'manifest', () => segmentsIn(cacheFolder(box))[0]]) {
      damage(join(cacheFolder(box), pick()));
      assert.deepEqual(box.recall('search', 'word7'), expected);
      assert.equal(box.recall('index').read, 0);
    }
  }
});

test("the cache is for its owner's eyes only", POSIX, () => {
  const box = scratch({ '.memory/a.md': 'Use alpha.' });
  box.recall('index');
  const folder = cacheFolder(box);
  const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
    (path) => statSync(path).mode & 0o777,
  );
  assert.deepEqual(modes, [0o700, 0o600, 0o600]);
});

test('RECALL_CACHE_DIR comes first, then the cache folder, then the temp folder, then nowhere', POSIX, () => {
  const box = scratch({ '.memory/a.md': 'Use alpha.' });
  const { RECALL_CACHE_DIR: blocked, TMPDIR } = withoutCache(box);
  const pathUnder = (env) => box.recall('index', { env }).cache.path;
  assert.ok(pathUnder({ RECALL_CACHE_DIR: box.path('~/mine') }).startsWith(box.path('~/mine')));
  assert.ok(pathUnder({ XDG_CACHE_HOME: box.path('~/xdg') }).startsWith(box.path('~/xdg/memory-recall')));
  assert.ok(pathUnder({ XDG_CACHE_HOME: blocked }).startsWith(box.tmp));
  const nowhere = box.recall('search', 'alpha', { env: { RECALL_CACHE_DIR: blocked, TMPDIR } });
  assert.deepEqual([nowhere.results.length, nowhere.coverage, codesOf(nowhere)], [1, 'complete', ['cache_unwritable']]);
});

test('a temp folder that others can write is not used', POSIX, () => {
  const box = scratch({ '.memory/a.md': 'Use alpha.' });
  const shared = join(box.tmp, `memory-recall-${process.getuid()}`);
  mkdirSync(shared);
  chmodSync(shared, 0o777);
  const { results } = box.recall('search', 'alpha', { env: { RECALL_CACHE_DIR: withoutCache(box).RECALL_CACHE_DIR } });
  assert.deepEqual([results.length, readdirSync(shared)], [1, []]);
});

test('a cache that can only be read is started from, and what is new goes to the temp folder', MOUNTS, () => {
  const box = scratch();
  stockHistory(box, 5);
  box.recall('index');
  box.write({ '.memory/new.md': 'A zebra.' });
  const inSandbox = (...args) => recallAfter(box, READ_ONLY, box.home, ...args);
  const first = inSandbox('index');
  assert.deepEqual([first.read, codesOf(first), first.cache.path.startsWith(box.tmp)], [1, ['cache_unwritable'], true]);
  assert.equal(inSandbox('index').read, 0);
  assert.deepEqual(inSandbox('search', 'zebra f1t1').results, box.recall('search', 'zebra f1t1').results);
});

test('where nothing can be written, what is new stays in memory', MOUNTS, () => {
  const box = scratch();
  stockHistory(box, 5);
  box.recall('index');
  box.write({ '.memory/new.md': 'A zebra.' });
  assert.equal(recallAfter(box, READ_ONLY, box.base, 'index').read, 1);
  assert.equal(hits(recallAfter(box, READ_ONLY, box.base, 'search', 'zebra f1t1')).length, 2);
  assert.deepEqual(readdirSync(box.tmp), []);
});

test('a full disk is a warning', MOUNTS, () => {
  const box = scratch({ '~/.cache/.keep': '' });
  stockHistory(box, 5);
  const data = recallAfter(box, 'mount -t tmpfs -o size=16k none "$1"', box.path('~/.cache'), 'search', 'f4t9');
  assert.deepEqual([hits(data).length, data.coverage, codesOf(data)], [1, 'complete', ['cache_unwritable']]);
  assert.match(data.warnings[0].message, /no space left/);
});
