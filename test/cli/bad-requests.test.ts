import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, notes } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const box = scratch(notes({ backend: 'Jobs are retried on Postgres.' }));
const batch = (searches) => [['search', '--input', '-'], JSON.stringify({ searches })];

for (const [what, [args, input = ''], message] of [
  ['an unknown command', [['serch']], /unknown command.*search/],
  ['no command', [['--json']], /command is missing/],
  ['an unknown flag', [['search', 'a', '--limt', '1']], /--limt.*--limit/],
  ['a flag that is no number', [['search', 'a', '--limit', 'ten']], /must be a number/],
  ['a project that is not there', [['stats', '--project', 'nowhere']], /nowhere.*--project/],
  ['broken JSON', [['explore', '{"objective":"a","explore":[']], /not valid JSON or YAML.*line 1/],
  ['broken YAML', [['explore'], 'objective: a\nexplore: b: c'], /not valid JSON or YAML.*line 2/],
  ['two documents', [['explore'], '{"objective":"a"} {"objective":"b"}'], /not valid JSON or YAML/],
  ['an empty pipe', [['select']], /No request was given/],
  ['a missing file', [['explore', '--input', 'gone.yaml']], /gone\.yaml/],
  ['a file name for a request', [['explore', 'request.yaml']], /--input request\.yaml/],
  ['two requests', [['explore', '{}', '--input', '-']], /not both/],
  ['a list for a request', [['explore', '[]']], /must be a mapping/],
  ['an unknown key', batch([{ qeury: 'a' }]), /searches\[0\].*"qeury".*known: query/],
  ['a wrong type', batch([{ query: 'a' }, { query: 404 }]), /searches\[1\]\.query must be text.*quotes/],
  ['an empty batch', batch([]), /1 to 100/],
  ['a batch of 101', batch(Array(101).fill({ query: 'a' })), /1 to 100/],
  ['a filter beside a batch', [['search', '--input', '-', '--limit', '1']], /no query or filter/],
]) {
  test(`${what} gets one clear error`, () =>
    assertFails(box.run('recall', args, { input }), 'VALIDATION_ERROR', message));
}

test('a pipe that stays open and silent is given up', { timeout: 60_000 }, async () => {
  assertFails(await box.start('recall', ['explore']).done, 'VALIDATION_ERROR', /No request was given/);
});

test("a batch answers in happy-memory's shape, and a bad value fails its own entry only", () => {
  const [args, input] = batch([{ query: 'postgres' }, { query: 'ci', limit: 0 }]);
  const { results, ...rest } = box.recall(...args, { input });
  assert.deepEqual(rest, {
    summary: { total: 2, succeeded: 1, failed: 1 },
    sources: [{ source: 'notes', count: 1 }],
    coverage: 'complete',
    errors: [],
    warnings: [],
  });
  const [good, bad] = results;
  assert.deepEqual(
    [good.index, good.ok, good.data.results[0].id, typeof good.data.ranking_version],
    [0, true, 'backend', 'number'],
  );
  assert.deepEqual([bad.index, bad.ok, bad.error.code], [1, false, 'VALIDATION_ERROR']);
  assert.match(
    box.run('recall', [...args, '--text'], { input }).stdout,
    /Search 1: postgres.*backend.*Search 2: ci\nVALIDATION_ERROR/s,
  );
});
