import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SETTINGS } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

test('doctor names an entry of exclude_docs that matches nothing', () => {
  const box = scratch({ [SETTINGS]: 'exclude_docs: [Docs/Plans, docs/plnas]', 'docs/plans/a.md': '# A plan' });
  const [warning, ...others] = box.recall('doctor').warnings;
  assert.match(warning.message, /docs\/plnas.* under exclude_docs matches nothing/);
  assert.deepEqual(others, []);
});
