import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tokenize } from '../../src/text/tokens.ts';

test('a symbol divides words the same in plain English and beside other scripts', () => {
  const ranges = [
    [0x80, 0xff],
    [0x2000, 0x2c10],
    [0x1f400, 0x1f7ff],
  ];
  for (const [first, last] of ranges) {
    for (let code = first; code <= last; code++) {
      const text = `tests${String.fromCodePoint(code)}pass ${String.fromCodePoint(code, 0xfe0f)}now`;
      assert.deepEqual(tokenize(text), tokenize(`${text} é`).slice(0, -1), text);
    }
  }
});
