// People keep exports, and imports are stored in the same format. This file must open whole in every later release.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT, scratch } from '../support/scratch.ts';

const FILE = join(ROOT, 'test/releases/export-v1.jsonl');
const records = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('an export of version 1 is imported with every field', () => {
  const box = scratch();
  assert.equal(box.call('remember', ['--import', FILE, '--own']).data.turns, 5);
  const { session, memories } = box.recall('show', 'latest');
  assert.deepEqual([session.title, session.branch, session.files], ['Queue retries', 'retries', ['src/queue.ts']]);
  assert.equal(memories[0].content, 'Make the café queue retry failed jobs');
  assert.deepEqual(
    records(box.call('recall', ['export']).stdout).slice(1),
    records(readFileSync(FILE, 'utf8')).slice(1),
  );
});
