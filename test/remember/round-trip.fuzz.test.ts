import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { remember } from '../../src/remember/remember.ts';
import { notes } from '../../src/sources/notes/source.ts';
import { check } from '../support/property.ts';
import { readSource } from '../support/read-source.ts';

import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const joined = (...marks) =>
  fc
    .array(fc.oneof(fc.constantFrom(...marks), fc.string({ unit: 'binary' })), { minLength: 1, maxLength: 6 })
    .map((parts) => parts.join(''));
const text = joined('---\n', '\r\n', '\r', '\n', ' ', '\0', 'a\0'.repeat(200), '\ufeff', 'id: x\n').filter((it) =>
  it.trim(),
);
const line = joined('null', '#a', ' #b', ': ', '[', '"', "'", ', ', '*a', '007', '~', '- ')
  .map((it) => it.replace(/\p{Cc}/gu, '').trim())
  .filter(Boolean);

test('any text, title and tags are read back as they were given', async () => {
  const box = scratch();
  await check(
    fc.asyncProperty(text, line, fc.uniqueArray(line, { maxLength: 3 }), async (text, title, tags) => {
      rmSync(box.path('.memory'), { recursive: true, force: true });
      const { memory } = await remember({ text, title, tags, force: true }, within(box));
      const { entries, warnings } = await readSource(notes, box);
      const [note] = entries;
      assert.deepEqual([note.id, note.content, note.title, note.tags, warnings], [memory.id, text, title, tags, []]);
    }),
    200,
  );
});
