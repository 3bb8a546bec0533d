import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeText, isUnicode } from '../../src/text/decode.ts';

const TEXT = '# Café\r\n“Quoted” – €5\n';
const wide = (text) => Buffer.from(text, 'utf16le');

for (const [name, bytes] of Object.entries({
  'UTF-8': Buffer.from(TEXT),
  'UTF-8 with a mark': Buffer.from(`\ufeff${TEXT}`),

  'UTF-16LE with a mark': wide(`\ufeff${TEXT}`),
  'UTF-16BE with a mark': wide(`\ufeff${TEXT}`).swap16(),
  'Windows-1252': Buffer.from('# Caf\xe9\r\n\x93Quoted\x94 \x96 \x805\n', 'latin1'),
})) {
  test(`${name} is read as text`, () => {
    assert.equal(decodeText(bytes), TEXT);
    assert.equal(isUnicode(bytes), name !== 'Windows-1252');
  });
}

test('any other encoding is known to be uncertain', () => {
  const strayByte = Buffer.concat([Buffer.from(TEXT), Buffer.of(0xff)]);
  for (const bytes of [wide(TEXT), wide('plain'), wide('plain').swap16(), strayByte]) assert.ok(!isUnicode(bytes));
});
