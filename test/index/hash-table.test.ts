import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HashTable } from '../../src/index/segment/hash-table.ts';

test('a hash table keeps its values as it grows, and a peek gives the value or nothing', () => {
  const table = new HashTable();
  // Each low half is shared by three hashes, so that they compete for a slot.
  const entries = Array.from({ length: 6000 }, (_, at) => [Math.imul(at % 2000, 0x9e3779b1), at, at % 2 ? at : ~at]);
  for (const [low, high, value] of entries) table.add(low, high, value);
  for (const [low, high, value] of entries) {
    assert.equal(table.get(low, high), value);
    assert.ok([value, 0].includes(table.peek(low, high)));
    assert.deepEqual([table.get(low, ~high), table.peek(low, ~high), table.peek(low, high ^ (1 << 31))], [0, 0, 0]);
  }
  assert.ok(entries.some(([low, high]) => table.peek(low, high)));
});
