import assert from 'node:assert/strict';
import { test } from 'node:test';
import { explore, search, select } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { choose, notes, request, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, bash, compaction } = claudeLine;
const contents = ({ results }) => results.map(({ content }) => content);
const onDay = (day, lines) => lines.map((line) => ({ ...line, timestamp: `2026-03-0${day}T10:00:00.000Z` }));

function threeSessions() {
  const box = scratch(notes({ backend: ['The queue runs on Postgres.', { date: '2026-02-01' }] }));
  const write = (session, day, lines) => claudeTranscript(box, onDay(day, lines), { session });
  write('aa11', 1, [user('Move the queue to Postgres'), assistant('The queue has moved.')]);
  write('aa22', 2, [
    user('hi'),
    assistant('Hello.'),
    user('Add retries to the queue'),
    assistant('Let me look.'),
    bash('make test'),
    assistant('Retries work.'),
    compaction('Retries were added.'),
    user('Now cap them'),
    assistant('The cap is still to do.'),
  ]);
  write('bb33', 3, [user('Where did we leave off?'), assistant('I will ask.')]);
  const options = within(box, { CLAUDE_CODE_SESSION_ID: 'bb33' });
  return { box, options, find: (input) => search(input, options) };
}

test('latest gives how the newest earlier session began and ended, and then goes backwards', async () => {
  assert.deepEqual(contents(await threeSessions().find({ session: 'latest' })), [
    'Add retries to the queue',
    'The cap is still to do.',
    'Retries were added.',
    'Now cap them',
    'Retries work.',
    'Hello.',
    'hi',
  ]);
});

test('a time gives each session its opening and its ending, newest first, and says what did not fit', async () => {
  const { find } = threeSessions();
  const newest = ['Add retries to the queue', 'The cap is still to do.'];
  const oldest = ['Move the queue to Postgres', 'The queue has moved.'];
  assert.deepEqual(contents(await find({ since: '2026-03', limit: 4 })), [...newest, ...oldest]);
  assert.deepEqual(contents(await find({ until: '2026-03-01' })), oldest);
  assert.deepEqual(contents(await find({ session: 'latest', until: '2026-03-01' })), oldest);
  assert.deepEqual(contents(await find({ since: '2026-03', per_session: 1, kind: 'turn' })), [newest[0], oldest[0]]);
  assert.match((await find({ since: '2026-03', limit: 2 })).hint, /newest 1 of 2 sessions/);
  assert.match((await find({ since: '2026-04' })).hint, /latest session ended at 2026-03-02/);
});

test('other filters narrow a search without words, and can ask for what is no part of the story', async () => {
  const { find } = threeSessions();
  assert.deepEqual(contents(await find({ session: 'aa1', type: 'user' })), ['Move the queue to Postgres']);
  assert.deepEqual(contents(await find({ since: '2026', type: 'command' })), ['make test']);
  assert.deepEqual(contents(await find({ since: '2026', kind: 'memory' })), ['The queue runs on Postgres.']);
  assert.match((await find({ since: '2026', source: 'codex' })).hint, /source filter emptied/);
});

test('a session goes by the start of its id, and an unknown or ambiguous one finds nothing and says why', async () => {
  const { find } = threeSessions();
  assert.deepEqual(contents(await find({ query: 'Postgres', session: 'aa1', type: 'user' })), [
    'Move the queue to Postgres',
  ]);
  assert.equal(contents(await find({ session: 'bb' }))[0], 'Where did we leave off?');
  for (const [session, hint] of [
    ['aa', /2 sessions start with "aa": aa11, aa22/],
    ['zz', /No session .* starts with "zz"/],
  ]) {
    for (const found of [await find({ session }), await find({ session, query: 'queue' })]) {
      assert.deepEqual(found.results, []);
      assert.match(found.hint, hint);
    }
  }
  assert.match((await search({ session: 'latest' }, within(scratch({})))).hint, /no earlier session/);
});

test('a candidate of a search without words can be selected', async () => {
  const { options } = threeSessions();
  const body = request([{ session: 'latest' }, { since: '2026-03' }]);
  const { candidates } = await explore(body, options);
  const report = await select({ ...body, select: [choose(candidates[1].id)] }, options);
  assert.deepEqual(
    report.memories.map(({ content }) => content),
    ['The cap is still to do.'],
  );
});

test('a pick from the latest session survives if another session overtakes it, but older ones stay out', async () => {
  const { box, options, find } = threeSessions();
  const body = request([{ session: 'latest' }, 'nothing']);
  const pick = (id) => select({ ...body, select: [choose(id)] }, options);
  const [{ id }] = (await explore(body, options)).candidates;
  const [older] = (await find({ session: 'aa11' })).results;
  await assert.rejects(pick(older.id), { code: 'PROTOCOL_ERROR' });
  claudeTranscript(box, [user('Work beside it', { timestamp: new Date().toISOString() })]);
  assert.equal((await pick(id)).memories[0].content, 'Add retries to the queue');
  await assert.rejects(pick(older.id), { code: 'PROTOCOL_ERROR' });
});
