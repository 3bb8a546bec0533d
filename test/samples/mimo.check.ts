import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mimo } from '../../src/agents/mimo/agent.ts';
import { stockMimo } from '../support/mimo.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';

test('a real MiMo project memory gives every item, verbatim, and no filler', async () => {
  const memory = readFileSync(join(SHARED, 'samples', 'mimo', 'MEMORY.md'), 'utf8');
  const lines = memory.split('\n');
  const box = scratch();
  stockMimo(box, { memory });
  const { entries, errors, warnings } = await readSource(mimo, box);
  assert.deepEqual([errors, warnings], [[], []]);
  assert.equal(new Set(entries.map(({ id }) => id)).size, entries.length);
  for (const { content, line } of entries) {
    assert.ok(memory.includes(content) && lines[line - 1].endsWith(content.split('\n')[0]), content);
    assert.doesNotMatch(content, /\(none\)/);
  }
  for (const item of lines.filter((line) => line.startsWith('- '))) {
    assert.ok(
      entries.some(({ content }) => content === item.slice(2)),
      item,
    );
  }
  const italic = entries.filter(({ content }) => content.startsWith('_'));
  assert.deepEqual(
    italic.map(({ title, type }) => [title, type]),
    [['Project context', 'fact']],
  );
});
