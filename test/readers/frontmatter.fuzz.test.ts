import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseDocument } from '../../src/readers/markdown/document.ts';
import { readRecord } from '../../src/sources/adr/record.ts';
import { readNote } from '../../src/sources/notes/source.ts';
import { check } from '../support/property.ts';

const ignore = () => {};
const key = fc.constantFrom(
  'id: ',
  'Tags:',
  'title: ',
  'date: ',
  'status: ',
  'supersedes: ',
  'metadata: ',
  '__proto__: ',
);
const lead = fc.oneof(key, fc.constantFrom('', '  - ', '\t', '# ', '---', '## Status', 'Superseded by '));
const value = fc.oneof(
  fc.constantFrom('', '&a [*a]', '*a', '[', '{a: b}', '|', '"', '~', '[1](%.md)', '1/2/2026'),
  fc.string(),
);
const file = fc
  .array(fc.tuple(lead, value).map((parts) => parts.join('')))
  .map((lines) => `---\n${lines.join('\n')}\n\nThe last words.`);

test('any frontmatter leaves a body that is a span of the file, on the line named', async () => {
  await check(
    fc.asyncProperty(file, async (text) => {
      const document = parseDocument(text, ignore);
      const [note] = await readNote(document, { name: 'a.md', whose: 'repository' }, ignore);
      const [record] = await readRecord(document, 'a.md', ignore);
      for (const { id, content, line, time } of [note, record]) {
        assert.ok(id && content.endsWith('The last words.') && !Number.isNaN(time));
        assert.equal(
          text
            .split('\n')
            .slice(line - 1)
            .join('\n')
            .trim(),
          content,
        );
      }
    }),
    500,
  );
});
