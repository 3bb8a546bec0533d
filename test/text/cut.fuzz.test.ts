import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { PIECE_CHARACTERS } from '../../src/contract/limits.ts';
import { cut } from '../../src/text/cut.ts';
import { splitIntoBlocks } from '../../src/text/outline.ts';
import { check } from '../support/property.ts';

const MARKS = [
  '\n',
  '\n\n',
  '\r\n',
  '\n# A\n',
  '\n## A\n',
  '\n## A 2\n',
  '\n### 1\n',
  '\n#\n',
  '\n```\n',
  '\n- ',
  '\n  - ',
];
const run = fc
  .tuple(fc.constantFrom('word ', 'x', '😀', 'End. ', ' ', '\n', '語。', '- item\n', '\u00a0'), fc.nat(1500))
  .map(([unit, count]) => unit.repeat(count));
const markdown = fc
  .array(fc.oneof(fc.constantFrom(...MARKS, '\n---\n', '\n> '), run, fc.string({ unit: 'binary' })), { size: 'medium' })
  .map((parts) => parts.join(''));

test('pieces are trimmed, bounded, named apart, and lose nothing but white space', () => {
  check(
    fc.property(markdown, fc.boolean(), (text, pack) => {
      const pieces = cut(text, { pack });
      let covered = 0;
      for (const { start, end, part, headings } of pieces) {
        const content = text.slice(start, end);
        assert.ok(start >= covered && content.length > 0 && content.length <= PIECE_CHARACTERS);
        assert.equal(text.slice(covered, start).trim(), '');
        assert.equal(content, content.trim());
        assert.ok(content.isWellFormed());
        assert.match(part, /^[\p{L}\p{N}][\p{L}\p{N}\p{M}-]*$/u);
        for (const heading of headings) assert.ok(text.replaceAll('\r', ' ').includes(heading));
        covered = end;
      }
      assert.equal(text.slice(covered).trim(), '');
      assert.equal(new Set(pieces.map(({ part }) => part)).size, pieces.length);
    }),
    200,
  );
});

test('each block starts on the line that it names', () => {
  check(
    fc.property(markdown, (text) => {
      const lines = text.split('\n');
      for (const { content, line } of splitIntoBlocks(text))
        assert.ok(lines[line - 1].includes(content.split('\n')[0]));
    }),
    50,
  );
});
