import assert from 'node:assert/strict';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { explore, select, validate } from '../../src/library.ts';
import { searchSchema } from '../../src/search/request.ts';
import { assertFails, choose, ids, notes, request, step, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { treeOf } from '../support/tree.ts';

const FILES = notes({
  backend: ['The queue runs on Postgres.', { type: 'decision' }],
  backoff: 'The queue retries with backoff.',
  letters: 'After five tries a job is a dead letter.',
});
const box = scratch(FILES);
const TWO = request(['queue', 'backoff']);
const EXPLORE = ['explore', '--objective', TWO.objective, '--query', 'queue', '--query', 'backoff'];
const PICK = ['--direct', 'letters', '--reason', choose().reason];
const fails = (args, code, message) => assertFails(box.call('recall', args), code, message);

test('flags spell the same searches as JSON, and a filter narrows only the search before it', () => {
  const flags = '--type decision --query queue --type fact,lesson --query Postgres --literal --limit 3'.split(' ');
  const wordless = '--search --since 7d --path a.ts --path b.ts:4'.split(' ');
  const searches = [
    { query: 'queue', type: ['decision', 'fact', 'lesson'] },
    { query: 'Postgres', literal: true, limit: 3 },
    { since: '7d', paths: ['a.ts', 'b.ts:4'] },
  ];
  assert.deepEqual(
    box.recall('explore', '--objective', TWO.objective, ...flags, ...wordless),
    step(box, 'explore', request(searches)),
  );
});

test('every key of a search has a flag, and a line of output reaches --error as it is', () => {
  const help = box.run('recall', ['explore', '--help']).stdout;
  for (const key of Object.keys(searchSchema.shape)) assert.ok(help.includes(`--${key.replace('_', '-')} `), key);
  const line = "--- FAIL: can't open queue.db";
  const { searches } = box.recall(...EXPLORE, '--error', line);
  assert.deepEqual([searches[2].ok, searches[2].query], [true, line]);
});

test('a round stands for the request so far, and gives the report that the whole request gives', () => {
  const { round } = box.recall(...EXPLORE);
  assert.match(round, /^\w{1,12}$/);
  assert.deepEqual(ids(box.recall('validate', '--round', round, '--query', 'dead').candidates), ['letters']);
  const other = ['--contradictory', 'backend', '--reason', choose().reason, '--passage', 'The queue', '--partial'];
  const picks = [choose('letters'), { ...choose('backend', 'contradictory'), passage: 'The queue' }];
  assert.deepEqual(
    box.recall('select', '--round', round, ...PICK, ...other),
    step(box, 'select', { ...TWO, validate: { query: 'dead' }, select: picks, coverage: 'partial' }),
  );
  assert.equal(box.recall('select', '--round', round).status, 'empty');
});

test('the library takes a round too', async () => {
  const { round } = await explore(TWO, within(box));
  await validate({ round, validate: { query: 'dead' } }, within(box));
  assert.deepEqual(ids((await select({ round, select: [choose('letters')] }, within(box))).memories), ['letters']);
  await assert.rejects(select({ round, objective: 'Another', select: [] }, within(box)), { code: 'PROTOCOL_ERROR' });
});

test('a round has one validation, which may be run again, or mended if it could not run', () => {
  const again = ['validate', '--round', box.recall(...EXPLORE).round];
  assert.equal(box.recall(...again, '--since', 'lately').coverage, 'partial');
  for (const _ of [1, 2]) assert.equal(box.recall(...again, '--query', 'dead').coverage, 'complete');
  fails([...again, '--query', 'letter'], 'PROTOCOL_ERROR', /one validation/);
});

test("the protocol's bounds hold for flags, and a slip is named", () => {
  const round = ['--round', box.recall(...EXPLORE).round];
  const six = [...'abcdef'].flatMap((id) => ['--direct', id, '--reason', 'Fits']);
  fails(EXPLORE.slice(0, -2), 'PROTOCOL_ERROR', /2 or 3/);
  fails([...EXPLORE, '--limit', '11'], 'PROTOCOL_ERROR', /limit over 10/);
  fails(['validate', ...round, '--query', 'a', '--query', 'b'], 'PROTOCOL_ERROR', /one search/);
  fails(['select', ...round, ...six], 'PROTOCOL_ERROR', /Keep 5/);
  fails(['select', ...round, ...PICK], 'PROTOCOL_ERROR', /letters is no candidate/);
  fails(['select', ...round, '--direct', 'backend'], 'VALIDATION_ERROR', /no --reason/);
  fails(['select', ...round, '--reason', 'Fits'], 'VALIDATION_ERROR', /follow a pick/);
  fails(['select', ...PICK], 'VALIDATION_ERROR', /--round is missing/);
  fails([...EXPLORE, 'policy'], 'VALIDATION_ERROR', /"policy" belongs to no flag/);
  fails([...EXPLORE, '--since', '1d', '--since', '2d'], 'VALIDATION_ERROR', /--since.*twice/);
});

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name));

test('a round that is unknown, miscopied or a day old says how to go on', () => {
  const { round } = box.recall(...EXPLORE);
  const path = filesUnder(box.base).find((each) => each.endsWith(round));
  utimesSync(path, 0, new Date(Date.now() - 25 * 3_600_000));
  for (const each of [round, 'r0123456789', 'zeJyrVspPykpN', '../manifest', ''])
    fails(['select', '--round', each], 'PROTOCOL_ERROR', /unknown or has expired.*run explore again/);
  step(box, 'explore', request(['a', 'b']));
  assert.ok(!filesUnder(box.base).includes(path));
});

test('a round works where nothing can be written', () => {
  const sealed = scratch(FILES).write({ '~/file': '' });
  const nowhere = sealed.path('~/file/a');
  const env = { RECALL_CACHE_DIR: nowhere, XDG_STATE_HOME: nowhere, TMPDIR: nowhere };
  const before = treeOf(sealed.base);
  const first = sealed.recall(...EXPLORE, { env }).round;
  const { round } = sealed.recall('validate', '--round', first, '--query', 'dead', { env });
  assert.match(round, /^[\w-]+$/);
  assert.deepEqual(ids(sealed.recall('select', '--round', round, ...PICK, { env }).memories), ['letters']);
  assertFails(sealed.call('recall', ['validate', '--round', round, '--query', 'other'], { env }), 'PROTOCOL_ERROR');
  assert.deepEqual(treeOf(sealed.base), before);
});

test('a credential in a search is not written to the cache', () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const { round } = box.recall(...EXPLORE, '--query', `bad token ${token}`);
  assert.equal(box.recall('select', '--round', round).searches.length, 3);
  assert.ok(filesUnder(box.base).every((path) => !readFileSync(path).includes(token)));
});
