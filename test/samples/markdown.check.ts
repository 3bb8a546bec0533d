import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { adr } from '../../src/sources/adr/source.ts';
import { notes } from '../../src/sources/notes/source.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';

function readSample(source, sample, folder) {
  const box = scratch();
  cpSync(join(SHARED, 'samples', sample), box.path(folder), { recursive: true });
  return readSource(source, box);
}

test('real decision records have titles and dates, and three speak of succession', async () => {
  const { entries, warnings } = await readSample(adr, 'adr', 'docs/adr');
  assert.deepEqual([entries.filter(({ title, time }) => title && time).length, warnings], [38, []]);
  assert.deepEqual(
    entries.flatMap(({ succession }) => succession ?? []),
    [
      { supersededBy: [{ to: '0033-ip-ranges.md', partly: true }], status: 'partly superseded' },
      { supersededBy: [{ to: '0015-dns-infrastructure.md' }], status: 'superseded' },
      { supersedes: [{ to: '0003-aws-networking-outline.md', partly: true }] },
    ],
  );
});

test('a real memory bank is read whole', async () => {
  const { entries, warnings } = await readSample(notes, 'memory-bank', '.kilocode/rules/memory-bank');
  assert.deepEqual([entries.length, warnings], [6, []]);
});
