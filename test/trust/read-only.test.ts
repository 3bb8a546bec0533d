import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { everyStore } from '../support/all-stores.ts';
import { choose, request } from '../support/recall.ts';
import { ROOT } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';
import { treeOf } from '../support/tree.ts';

test('no recall command creates or changes anything but the cache and the record of places', NEEDS_SQLITE, () => {
  const box = everyStore((source, kind) => `The queue in a ${kind} of ${source}, docs/gone.md`);
  box.git(['add', 'docs']);
  box.git(['commit', '-qm', 'Start']);
  const timesOf = (tree) => Object.keys(tree).map((name) => lstatSync(join(box.base, name)).mtimeMs);
  const snapshot = () => {
    const tree = Object.fromEntries(Object.entries(treeOf(box.base)).filter(([name]) => !name.startsWith('cache/')));
    // A database may be read from a copy that is made and removed in the temp folder, which moves that folder's time.
    const { 'tmp/': _, ...lasting } = tree;
    return [tree, timesOf(lasting)];
  };
  const before = snapshot();
  const body = JSON.stringify(
    request(['queue', 'memory'], { validate: { query: 'notes' }, select: [choose('queue')] }),
  );
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'search', arguments: { query: 'queue' } },
  };
  for (const args of [
    ['search', 'queue'],
    ['search', 'queue', '--all-projects'],
    ['explore', body],
    ['validate', body],
    ['select', body],
    ['get', 'queue', '--context', '1'],
    ['list'],
    ['tags', 'list'],
    ['tags', 'search', 'q'],
    ['digest'],
    ['sessions'],
    ['show', 'latest'],
    ['stats'],
    ['brief'],
    ['doctor'],
    ['index', '--rebuild'],
    ['mcp'],
  ]) {
    const { status, stdout, stderr } = box.run('recall', args, {
      env: { RECALL_CACHE_DIR: join(box.base, 'cache'), XDG_STATE_HOME: join(box.base, 'cache') },
      input: `${JSON.stringify(call)}\n`,
    });
    assert.deepEqual([status, stderr, stdout.length > 0], [0, '', true], args[0]);
  }
  assert.deepEqual(snapshot(), before);
});

test('the recall bundle holds neither the note writer nor the installer', async () => {
  const options = { bundle: true, write: false, metafile: true, platform: 'node', packages: 'external', format: 'esm' };
  const { metafile } = await build({ ...options, absWorkingDir: ROOT, entryPoints: ['src/cli/main.ts'] });
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((path) => /^src\/(?:remember|install)\//.test(path)),
    [],
  );
  const codeOf = (program) =>
    readdirSync(join(ROOT, 'dist', program))
      .map((name) => readFileSync(join(ROOT, 'dist', program, name), 'utf8'))
      .join('');
  for (const [program, mark] of [
    ['remember', 'could not be read back'],
    ['install', 'recall-worker'],
  ]) {
    assert.deepEqual([codeOf(program).includes(mark), codeOf('recall').includes(mark)], [true, false], mark);
  }
});
