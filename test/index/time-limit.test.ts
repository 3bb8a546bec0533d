import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { explore, get, reportText, search, select, show, stats } from '../../src/library.ts';
import { withoutCache } from '../support/cache.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { stockLargeOpencode } from '../support/opencode.ts';
import { choose, request } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const SESSIONS = 40;
const idOf = (day) => `00000000-0000-4000-8000-${String(day).padStart(12, '0')}`;

// One session a day. The newest speaks of the queue in passing, so that all the older ones rank above it.
function stock() {
  const box = scratch();
  for (let day = 1; day <= SESSIONS; day++) {
    const message =
      day === SESSIONS ? 'Tidy the readme, and the page on the queue' : `Retry the queue job ${day}: queue retry`;
    const time = new Date(Date.UTC(2026, 0, day)).toISOString();
    codexRollout(box, [codexLine.event('user_message', { message })], { id: idOf(day), time });
  }
  return box;
}

/** Options for a call that has time for so many units. The clock moves only when indexing says so. */
function withClock(context, box) {
  context.mock.timers.enable({ apis: ['Date'], now: Date.now() + 5000 });
  const unlimited = { project: box.project, env: box.env };
  function timeFor(units) {
    let seen = 0;
    // A unit is reported after its batch, and again when it is whole.
    const onProgress = () => ++seen === 2 * units && context.mock.timers.tick(1000);
    return { ...unlimited, maxIndexingMs: units && 1000, onProgress };
  }
  return { unlimited, timeFor };
}

test('a call out of time answers from the newest sessions, says so, and the next one goes on', async (context) => {
  const box = stock();
  const { unlimited, timeFor } = withClock(context, box);
  const sessionsFound = ({ results }) => results.map(({ session }) => session).sort();
  const first = await search({ query: 'tidy job' }, timeFor(2));
  assert.deepEqual(sessionsFound(first), [39, 40].map(idOf));
  assert.deepEqual(
    [first.coverage, first.warnings[0].code, first.warnings[0].count],
    ['partial', 'indexing_unfinished', 38],
  );
  assert.equal((await stats(timeFor(3))).total, 5);

  const whole = await search({ query: 'queue' }, unlimited);
  assert.deepEqual([whole.coverage, whole.warnings], ['complete', []]);
  const fresh = { ...unlimited, env: { ...box.env, RECALL_CACHE_DIR: box.path('~/other') } };
  assert.deepEqual(whole, await search({ query: 'queue' }, fresh));
  assert.deepEqual(whole, await search({ query: 'queue' }, timeFor(0)));
});

test(
  'a session of a database that outlasts the time is kept, so the next call gets further',
  NEEDS_SQLITE,
  async (context) => {
    const box = scratch();
    stockLargeOpencode(box, (session, turn) => `Turn ${turn} of ${session}.`, { sessions: 3, turns: 4 });
    const { unlimited } = withClock(context, box);
    const hurried = { ...unlimited, maxIndexingMs: 1000, onProgress: () => context.mock.timers.tick(1000) };
    const left = async () => (await stats(hurried)).warnings[0]?.count;
    assert.deepEqual([await left(), await left(), await left()], [2, 1, undefined]);
  },
);

test('no hit in a part of the memory never reads as nothing found', async (context) => {
  const { unlimited, timeFor } = withClock(context, stock());
  const found = await search({ query: 'retry' }, timeFor(0));
  assert.deepEqual([found.results, found.coverage], [[], 'partial']);
  assert.match(found.hint, /Not all memory is indexed/);
  await assert.rejects(get({ ids: ['codex-0123456789'] }, timeFor(0)), { code: 'STORE_BUSY' });
  await assert.rejects(show({ session: idOf(1) }, timeFor(0)), { code: 'STORE_BUSY' });

  const asked = request(['retry', 'job'], { select: [] });
  const round = await explore(asked, timeFor(1));
  assert.deepEqual([round.candidates, round.coverage], [[], 'partial']);
  // The second of these finishes the index, but the worker has seen none of the rest.
  for (const options of [timeFor(0), unlimited]) {
    const report = await select(asked, options);
    assert.deepEqual(
      [report.status, report.coverage, report.warnings[0].code],
      ['failed', 'partial', 'indexing_unfinished'],
    );
    assert.match(reportText(report), /not "nothing found"/);
  }
  await explore(asked, unlimited);
  const report = await select(asked, unlimited);
  assert.deepEqual([report.status, report.coverage, report.warnings], ['empty', 'complete', []]);
});

test('an id that an unfinished explore showed can be selected, however far it has fallen', async (context) => {
  const { unlimited, timeFor } = withClock(context, stock());
  const asked = request(['queue retry', 'queue job']);
  const [{ id }] = (await explore(asked, timeFor(1))).candidates;
  const report = await select({ ...asked, select: [choose(id)] }, unlimited);
  assert.deepEqual([report.status, report.coverage, report.memories[0].id], ['found', 'partial', id]);
  await explore(asked, unlimited);
  await assert.rejects(select({ ...asked, select: [choose(id)] }, unlimited), { code: 'PROTOCOL_ERROR' });
});

test('with no cache, a pick that this step had no time for is not called miscopied', async (context) => {
  const box = stock();
  Object.assign(box.env, withoutCache(box));
  const { timeFor } = withClock(context, box);
  const asked = request(['queue retry', 'queue job']);
  const picked = { ...asked, select: [choose((await explore(asked, timeFor(2))).candidates[0].id)] };
  assert.equal((await select(picked, timeFor(3))).status, 'found');
  await assert.rejects(select(picked, timeFor(1)), { code: 'STORE_BUSY' });
});

test('commands and MCP tools have the limit, and recall index has none', async (context) => {
  const box = stock();
  box.write({ '~/fast-clock.cjs': 'let now = Date.now() + 5000; Date.now = () => (now += 45_000);' });
  const node = ['-r', box.path('~/fast-clock.cjs')];
  assert.equal(box.recall('search', 'queue', { node }).coverage, 'partial');
  assert.match(box.run('recall', ['doctor', '--text'], { node }).stdout, /codex: 0 memories, but not all/);

  const client = new Client({ name: 'test', version: '1' });
  const args = [...node, join(ROOT, 'scripts/recall.mjs'), 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.project }));
  context.after(() => client.close());
  const { structuredContent } = await client.callTool({ name: 'search', arguments: { query: 'queue' } });
  assert.equal(structuredContent.coverage, 'partial');

  const { read, coverage } = box.recall('index', { node });
  assert.deepEqual([read, coverage], [SESSIONS, 'complete']);
});

test('a limit that is no whole number is refused', async () => {
  const { project, env } = scratch();
  await assert.rejects(stats({ project, env, maxIndexingMs: Number.NaN }), /maxIndexingMs must be a whole number/);
});
