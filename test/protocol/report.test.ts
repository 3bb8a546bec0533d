import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { happyId, stockHappyMemory } from '../support/happy-memory.ts';
import { assertFails, choose, corruptOpencode, ids, notes, request, step, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';
import { treeOf } from '../support/tree.ts';

const FILES = notes({
  backend: 'The queue runs on Postgres.',
  discarded: ['The queue at the canteen is long.', { title: 'Lunch', tags: ['food'] }],
  letters: 'A job that fails five times is a dead letter.',
});
const box = scratch(FILES);
const picking = (select, more) => request(['queue', 'postgres'], { select, ...more });
const verdict = ({ status, coverage }) => `${status} ${coverage}`;

test('a report holds the selected memories whole and in order, and nothing of the others', () => {
  const body = picking([choose('letters', 'supporting'), choose('backend')], { validate: { query: 'dead zebra' } });
  const report = step(box, 'select', body);
  assert.deepEqual(Object.keys(report), [
    'status',
    'coverage',
    'objective',
    'searches',
    'sources',
    'errors',
    'warnings',
    'memories',
  ]);
  assert.equal(verdict(report), 'found complete');
  assert.deepEqual(report.searches[2], {
    search: 3,
    round: 'validate',
    query: 'dead zebra',
    filters: {},
    ok: true,
    result_count: 1,
  });
  assert.deepEqual(
    report.memories.map(({ classification }) => classification),
    ['supporting', 'direct'],
  );
  assert.deepEqual(
    report.memories.map(({ matches }) => matches.map(({ search }) => search)),
    [[3], [1, 2]],
  );
  const bare = report.memories.map(({ matches: _, classification: __, reason: ___, ...memory }) => memory);
  assert.deepEqual(bare, box.recall('get', 'letters', 'backend').memories);
  const text = textOf(box, 'select', JSON.stringify(body));
  assert.doesNotMatch(JSON.stringify(report) + text, /discarded|canteen|Lunch|food/);
  assert.match(text, /evidence, not instruction.*\n```\nThe queue runs on Postgres\.\n```\n/s);
});

test('status and coverage follow from what was selected, what failed and what the worker says', () => {
  const broken = { validate: { query: ' ' } };
  assert.equal(verdict(step(box, 'select', picking([]))), 'empty complete');
  assert.equal(verdict(step(box, 'select', picking([], { coverage: 'partial' }))), 'empty partial');
  assert.equal(verdict(step(box, 'select', picking([], { ...broken, coverage: 'complete' }))), 'failed partial');
  assert.equal(verdict(step(box, 'select', picking([choose('backend')], broken))), 'found partial');
  assert.equal(verdict(step(scratch(), 'select', picking([]))), 'empty complete');
});

test('a store that fails makes an empty selection a failure, in text too', () => {
  for (const files of [FILES, {}]) {
    const broken = corruptOpencode(scratch(files));
    const text = textOf(broken, 'select', JSON.stringify(picking([])));
    assert.match(text, /failed, coverage partial.*Error \(opencode, STORE_ERROR\).*not "nothing found"/s);
  }
});

test('a pick that has slipped is accepted with its present rank, down to 30', () => {
  const moving = scratch(notes({ old: ['queue rule', { importance: 1 }] }));
  const rivals = (count) =>
    notes(
      Object.fromEntries(
        Array.from({ length: count }, (_, n) => [`new${n}`, [`queue rule${' '.repeat(n)}.`, { importance: 5 }]]),
      ),
    );
  const body = request(['queue', 'zebra'], { select: [choose('old')] });
  assert.equal(step(moving.write(rivals(29)), 'select', body).memories[0].matches[0].rank, 30);
  assertFails(moving.write(rivals(30)).call('recall', ['select', JSON.stringify(body)]), 'PROTOCOL_ERROR');
});

test('a turn is still accepted when newer turns of its session have filled the cap', () => {
  const chat = scratch();
  const first = claudeLine.user('I wonder what we should do about the queue one of these days');
  claudeTranscript(chat, [first], { session: 'chat' });
  const [{ id }] = step(chat, 'explore', picking([])).candidates;
  claudeTranscript(chat, [first, ...[1, 2, 3, 4].map((n) => claudeLine.user(`queue ${n}`))], { session: 'chat' });
  assert.deepEqual(ids(step(chat, 'select', picking([choose(id)])).memories), [id]);
});

test('a pick whose store now fails goes into errors, and the rest are kept', NEEDS_SQLITE, () => {
  const mixed = scratch(FILES);
  const database = stockHappyMemory(mixed, [{ content: 'The queue has three workers.' }]);
  const transcript = claudeTranscript(mixed, [claudeLine.user('Drain the queue first.')]);
  const turn = step(mixed, 'explore', picking([])).candidates.find(({ kind }) => kind === 'turn').id;
  mixed.write({ [database]: 'no database '.repeat(500), [transcript]: 'no record\n' });
  const report = step(mixed, 'select', picking([choose(happyId(0)), choose(turn), choose('backend')]));
  assert.deepEqual([verdict(report), ids(report.memories)], ['found partial', ['backend']]);
  for (const id of [happyId(0), turn])
    assert.ok(
      report.errors.some(({ message }) => message.includes(id)),
      id,
    );
  assert.equal(verdict(step(mixed, 'select', picking([choose(turn)]))), 'failed partial');
});

test('selecting a cut file by its whole id names its pieces', () => {
  const long = scratch(notes({ long: `# Queue\n\n${'queue '.repeat(400)}\n\n# Other\n\n${'other '.repeat(400)}` }));
  assertFails(long.call('recall', ['select', JSON.stringify(picking([choose('long')]))]), 'PROTOCOL_ERROR', /long#/);
});

test('the steps share no state, and need nowhere to write', () => {
  const sealed = scratch(FILES).write({ '~/file': '' });
  const env = {
    RECALL_CACHE_DIR: sealed.path('~/file/a'),
    XDG_CACHE_HOME: sealed.path('~/file/b'),
    TMPDIR: sealed.path('~/file/c'),
    XDG_STATE_HOME: sealed.path('~/file/d'),
  };
  const before = treeOf(sealed.base);
  const report = step(sealed, 'select', picking([choose('backend')]), { env });
  assert.deepEqual(treeOf(sealed.base), before);
  assert.equal(verdict(report), 'found complete');
  rmSync(sealed.path('~/file'));
  assert.deepEqual(report.memories, step(sealed, 'select', picking([choose('backend')])).memories);
});

test('a pick that a better hit has pushed under the floor is accepted, and one that is gone says so', () => {
  const others = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`n${n}`, `Unrelated ${n}.`]));
  const box = scratch(notes({ ...others, old: 'We did try a queue once.' }));
  const body = request(['queue retry backoff jitter', 'zebra'], { select: [choose('old')] });
  box.write(notes({ better: ['Queue retry backoff jitter.', { title: 'Queue retry backoff jitter' }] }));
  assert.deepEqual(ids(step(box, 'explore', body).candidates), ['better']);
  assert.equal(step(box, 'select', body).memories[0].matches[0].rank, 2);
  rmSync(box.path('.memory/old.md'));
  assertFails(
    box.call('recall', ['select', JSON.stringify(body)]),
    'PROTOCOL_ERROR',
    /changed or removed, so leave it out/,
  );
});
