import assert from 'node:assert/strict';
import { test } from 'node:test';
import { skipSettledExchanges } from '../../src/sessions/settled.ts';
import { CannotResume } from '../../src/sources/source.ts';

// A word in lower case continues the exchange before it.
const session = (words, marks = {}) => ({
  entries: words.split(' ').map((content) => ({ content, continuesExchange: content === content.toLowerCase() })),
  ...marks,
});

async function read(batches, cursor) {
  const unit = skipSettledExchanges({ path: '/db', stamp: '', read: () => batches });
  for await (const batch of unit.read(cursor)) return batch;
}

const given = ({ entries, provisional }) =>
  [entries, provisional].map((list) => list.map(({ content }) => content).join(' '));

test('a session that has grown gives only its last exchange and what is new', async () => {
  const first = await read([session('A b C d')]);
  assert.deepEqual(given(first), ['A b', 'C d']);
  const second = await read([session('A b C e F')], first.cursor);
  assert.deepEqual(given(second), ['C e', 'F']);
  assert.deepEqual(given(await read([session('A b C e')], second.cursor)), ['', '']);
});

test('a session of one exchange is read from its start', async () => {
  const { canResume } = skipSettledExchanges({ path: '/db', stamp: '', read: () => [] });
  assert.equal(canResume((await read([session('A b')])).cursor), false);
  assert.equal(canResume((await read([session('A b C')])).cursor), true);
});

test('a session is read whole after a change to an earlier exchange, or to what it says of itself', async () => {
  const { cursor } = await read([session('A b C', { title: 'Old' })]);
  for (const batches of [
    [session('A x C', { title: 'Old' })],
    [session('A b c', { title: 'Old' })],
    [session('A', { title: 'Old' })],
    [session('A b C')],
    [session('A b C', { title: 'Old', compactedAt: 1 })],
    [],
  ]) {
    await assert.rejects(read(batches, cursor), CannotResume);
  }
});
