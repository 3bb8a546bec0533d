import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { progressLine } from '../../src/cli/output.ts';
import { stats } from '../../src/library.ts';
import { stockHistory } from '../support/cache.ts';
import { scratch } from '../support/scratch.ts';

test('indexing reports each file, and a warm call reports nothing', async () => {
  const box = scratch();
  stockHistory(box, 3);
  await pause(30);
  const seen = new Set();
  const options = { project: box.project, env: box.env, onProgress: (done, total) => seen.add(`${done}/${total}`) };
  await stats(options);
  assert.deepEqual([...seen], ['0/3', '1/3', '2/3']);
  seen.clear();
  await stats(options);
  assert.equal(seen.size, 0);
});

test('progress shows after a second, on a terminal only, and is wiped', (context) => {
  context.mock.timers.enable({ apis: ['Date'] });
  for (const isTTY of [true, false]) {
    const written = [];
    const line = progressLine({ isTTY, write: (text) => written.push(text) });
    line.update(0, 9);
    context.mock.timers.tick(1001);
    line.update(4, 9);
    line.clear();
    assert.deepEqual(written, isTTY ? ['\rIndexing 5 of 9 files and sessions...\x1b[K', '\r\x1b[K'] : []);
  }
});
