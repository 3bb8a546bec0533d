// The stores that teams commit as plain files: SpecStory's chats and beads' issues.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { beads } from '../../src/sources/beads/source.ts';
import { specstory } from '../../src/sources/specstory/source.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';

async function readSample(source, sample, place) {
  const box = scratch();
  cpSync(join(SHARED, 'samples', sample), box.path(place), { recursive: true });
  const { entries, errors, warnings } = await readSource(source, box);
  assert.deepEqual([errors, warnings], [[], []]);
  return entries;
}

test("real chats give their turns, with none of SpecStory's or an agent's own text", async () => {
  const entries = await readSample(specstory, 'specstory', '.specstory/history');
  const countOf = (type) => entries.filter((entry) => entry.type === type).length;
  assert.equal(new Set(entries.map(({ session }) => session)).size, 4);
  assert.deepEqual(['user', 'plan', 'answer', 'finding', 'error'].map(countOf), [8, 1, 1, 1, 1]);
  assert.ok(countOf('command') > 10 && countOf('assistant') > 10);
  for (const { content } of entries) {
    assert.doesNotMatch(content, /<\/?(?:tool-use|think|details|usage)\b|^_\*\*|\[Request interrupted|^Read file: /m);
  }
});

for (const [name, count] of [
  ['issues-2025-12.jsonl', 127],
  ['issues-2026-02-excerpt.jsonl', 11],
]) {
  test(`${name} gives its live issues, some with a closing reason`, async () => {
    const entries = await readSample(beads, `beads/${name}`, '.beads/issues.jsonl');
    assert.equal(entries.length, count);
    assert.ok(entries.every(({ title, time }) => time && !title.endsWith(', tombstone)')));
    assert.ok(entries.some(({ content }) => content.startsWith('Closed: ')));
  });
}
