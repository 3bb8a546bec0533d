import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLAUDE_COPY, installerBox } from '../install/box.ts';
import { cacheFolder, segmentsIn, stockHistory } from '../support/cache.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { jsonl, ROOT, scratch } from '../support/scratch.ts';

const FILES = 40;
const WATCH = ['-r', join(ROOT, 'test/support/watch-threads.cjs')];
const RECALL = join(ROOT, 'scripts/recall.mjs');
const TWO_SEGMENTS = ['started', 'segment', 'segment'];

// Enough text for two segments, with rows of every shape.
function stock(files = FILES) {
  const box = scratch({
    '.memory/queue.md': `---\ntags: [queue]\n---\n# Queue\n\n${'Retry the job.\n\n'.repeat(400)}`,
  });
  box.git(['add', '.']);
  box.git(['commit', '-qm', 'Note the queue']);
  claudeTranscript(box, [
    claudeLine.user('Ändere die Größe, 数据库 😀 and half of one: \ud83d'),
    claudeLine.tool('Edit', { file_path: box.path('src/queue.ts') }, 'done'),
    claudeLine.tool('Bash', { command: 'git commit -m Retry' }, '[main 1234abc] Retry\nError: no remote'),
  ]);
  box.env.THREAD_LOG = box.path('~/threads');
  return { box, logs: stockHistory(box, files) };
}

/** Runs Node to its end, and gives what its threads did too. */
function watch(box, args, env = {}) {
  writeFileSync(box.env.THREAD_LOG, '');
  const options = { cwd: box.project, env: { ...box.env, ...env }, encoding: 'utf8', timeout: 120_000 };
  return { ...spawnSync(process.execPath, [...WATCH, ...args], options), threads: readThreadLog(box) };
}

const readThreadLog = (box) => readFileSync(box.env.THREAD_LOG, 'utf8').split('\n').filter(Boolean);

/** The hashes of the cache's segments. The cache is removed. */
function takeSegments(box) {
  const folder = cacheFolder(box);
  const hash = (name) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  const hashes = segmentsIn(folder).map(hash).sort();
  rmSync(folder, { recursive: true });
  return hashes;
}

const { box } = stock();
const alone = watch(box, [RECALL, 'index'], { CORES: '1' });
const expected = takeSegments(box);

function assertSameSegments({ status, stderr, threads }, expectedThreads) {
  const segments = takeSegments(box);
  assert.deepEqual([status, stderr, threads], [0, '', expectedThreads]);
  assert.deepEqual(segments, expected);
}

function useLibrary(file, options = {}) {
  const url = JSON.stringify(pathToFileURL(join(ROOT, file)));
  return ['--input-type=module', '-e', `await (await import(${url})).stats(${JSON.stringify(options)});`];
}

test('one core builds the segments without a thread', () => {
  assert.deepEqual([alone.status, alone.threads, expected.length], [0, [], 2]);
});

test('a thread builds the same bytes for the CLI, the library and the unbuilt sources, and each process ends', () => {
  const tsx = ['--import', pathToFileURL(join(ROOT, 'node_modules/tsx/dist/loader.mjs')).href];
  for (const args of [
    [RECALL, 'index'],
    useLibrary('dist/library/index.mjs'),
    [...tsx, ...useLibrary('src/library.ts')],
  ]) {
    assertSameSegments(watch(box, args), TWO_SEGMENTS);
  }
});

test('the MCP server uses a thread', async (context) => {
  writeFileSync(box.env.THREAD_LOG, '');
  const client = new Client({ name: 'test', version: '1' });
  const args = [...WATCH, RECALL, 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.project }));
  context.after(() => client.close());
  const { structuredContent } = await client.callTool({ name: 'search', arguments: { query: 'f7t7' } });
  assert.match(structuredContent.results[0].content, /^f7t7 /);
  assert.deepEqual([readThreadLog(box), takeSegments(box)], [TWO_SEGMENTS, expected]);
});

test('an installed skill uses a thread', () => {
  const other = installerBox({ '~/.claude/settings.json': '{}' });
  other.install();
  const script = other.path(`${CLAUDE_COPY}/scripts/recall.mjs`);
  assertSameSegments(watch(box, [script, 'index']), TWO_SEGMENTS);
});

test('if the program of the thread is missing, empty or of another version, the call does the work itself', () => {
  for (const name of ['scripts', 'dist/recall'])
    cpSync(join(ROOT, name), box.path(`~/copy/${name}`), { recursive: true });
  const program = box.path('~/copy/dist/recall/segment-worker.mjs');
  const otherVersion = readFileSync(program, 'utf8').replace(/index:"\w{12}"/g, 'index:"other"');
  for (const code of [otherVersion, '', undefined]) {
    if (code === undefined) rmSync(program);
    else writeFileSync(program, code);
    assertSameSegments(watch(box, [box.path('~/copy/scripts/recall.mjs'), 'index']), ['started']);
  }
});

test('a call with little time or little to read starts no thread', () => {
  const { box, logs } = stock();
  const hurried = watch(box, useLibrary('dist/library/index.mjs', { maxIndexingMs: 4000 }));
  assert.deepEqual([hurried.status, hurried.threads], [0, []]);
  box.recall('index');
  appendFileSync(logs[0], jsonl([claudeLine.user('One more turn', { cwd: box.project })]));
  const small = watch(box, [RECALL, 'index']);
  assert.deepEqual([JSON.parse(small.stdout).data.read, small.threads], [1, []]);
});

test('a limit on the address space leaves the work to the calling thread', {
  skip: process.platform !== 'linux',
}, () => {
  const { box } = stock();
  writeFileSync(box.env.THREAD_LOG, '');
  const args = ['-c', 'ulimit -v 64000000 && exec "$@"', 'sh', process.execPath, ...WATCH, RECALL, 'index'];
  const { status } = spawnSync('/bin/sh', args, { cwd: box.project, env: box.env });
  assert.deepEqual([status, readThreadLog(box)], [0, []]);
});

test('a thread that dies fails the call, and the next call goes on from the last segment', () => {
  const files = 130;
  const { box } = stock(files);
  const failed = watch(box, [RECALL, 'search', 'f0t0'], { END_THREAD_AFTER: '1' });
  const { code, message } = JSON.parse(failed.stderr).error;
  assert.deepEqual([failed.status, failed.stdout, code], [1, '', 'INTERNAL_ERROR']);
  assert.match(message, /index could not be built \(the thread ended/);

  const { read, coverage } = box.recall('index');
  assert.ok(read > 0 && read < files, `read ${read}`);
  assert.equal(coverage, 'complete');
  const total = box.recall('stats').total;
  box.recall('index', '--rebuild');
  assert.equal(box.recall('stats').total, total);
});

test('a call that runs out of time keeps all that its thread was given', () => {
  const { box } = stock();
  const url = JSON.stringify(pathToFileURL(join(ROOT, 'dist/library/index.mjs')));
  const program = `
    const { stats } = await import(${url});
    let now = Date.now() + 5000;
    Date.now = () => now;
    const onProgress = (done) => { if (done === 35) now += 60_000; };
    const first = await stats({ maxIndexingMs: 45_000, onProgress });
    const kept = await stats({ maxIndexingMs: 0 });
    console.log(JSON.stringify([first, kept, await stats({})]));`;
  const { stdout, threads } = watch(box, ['--input-type=module', '-e', program]);
  const [first, kept, whole] = JSON.parse(stdout);
  assert.deepEqual(threads, TWO_SEGMENTS);
  assert.deepEqual([first.coverage, kept.total, whole.coverage], ['partial', first.total, 'complete']);
  assert.ok(first.total > 3000 && first.total < whole.total);
});
