import assert from 'node:assert/strict';
import { test } from 'node:test';
import { periodIn } from '../../src/search/ranking/period.ts';
import { localDay } from '../../src/text/display.ts';

test('a weekday in a query is the past one', async ({ mock }) => {
  const thursday = new Date(2026, 2, 5, 15);
  mock.timers.enable({ apis: ['Date'], now: thursday });
  for (const [query, day] of Object.entries({
    'what broke on Friday': '2026-02-27',
    'the Saturday deploy': '2026-02-28',
    'last Friday': '2026-02-27',
    'on Wednesday': '2026-03-04',
    'on Thursday': '2026-03-05',
    'on Friday 6 March 2026': '2026-03-06',
  })) {
    assert.equal(localDay((await periodIn(query)).from), day, query);
  }
});
