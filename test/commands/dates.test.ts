import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { notes } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const MOMENT = '2026-03-01T22:30:00.000Z';
const box = scratch({
  ...notes({ dated: ['The queue is small.', { updated: '2026-02-10', paths: ['queue.ts'] }] }),
  'queue.ts': '',
});
claudeTranscript(box, [claudeLine.user('Why is the queue slow?', { timestamp: MOMENT })]);
box.git(['add', '.']);
box.git(['commit', '-qm', 'Start'], { env: { GIT_AUTHOR_DATE: MOMENT, GIT_COMMITTER_DATE: MOMENT } });

for (const [TZ, day] of [
  ['Asia/Tokyo', '2026-03-02'],
  ['America/Los_Angeles', '2026-03-01'],
]) {
  test(`in ${TZ}, text shows a moment on its local day, and a date without a time as it was written`, () => {
    const text = (...args) => box.run('recall', ['--text', ...args], { env: { TZ } }).stdout;
    const found = text('search', 'queue');
    assert.match(found, new RegExp(`user turn \\| ${day}`));
    assert.match(found, /notes fact \| 2026-02-10/);
    assert.match(text('get', 'dated'), new RegExp(`queue.ts was changed on ${day}`));
    assert.match(text('stats'), new RegExp(`claude-code \\| ${day}`));
  });
}

test('JSON and filters stay in UTC', () => {
  const { results } = box.recall('search', 'slow', '--until', '2026-03-01', { env: { TZ: 'Asia/Tokyo' } });
  assert.equal(results[0].updated_at, MOMENT);
});
