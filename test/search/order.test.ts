import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { projectOf } from '../support/ranking.ts';

const { user, assistant } = claudeLine;
const DAY = 86_400_000;
const FILLER = 'Several other matters came up on the same day and are recorded here for completeness. ';
const contents = ({ results }) => results.map(({ content }) => content);

test('the whole query as a phrase ranks first within its kind', async () => {
  const { ask } = projectOf({
    words: [{ title: 'Letter, dead', importance: 5 }, 'Queue the letter. Dead queue. Letter dead.'],
    phrase: [{ importance: 1 }, `${FILLER.repeat(9)}Failures go to the dead letter queue.`],
  });
  const { results } = await ask('Dead letter queue');
  assert.deepEqual(
    results.map(({ id, match }) => `${id} ${match}`),
    ['phrase phrase', 'words terms'],
  );
  assert.ok(results[0].score.final > results[1].score.final);
});

test('between equal matches, importance, then confidence, then recency decide', async () => {
  const note = (importance, confidence, updated) => [{ importance, confidence, updated }, 'Retry twice.'];
  const { ids } = projectOf({
    old: note(3, 3, '2020-01-01'),
    sure: note(3, 5, '2019-01-01'),
    unrated: [{ updated: '2021-01-01' }, 'Retry twice.'],
    vital: note(4, 1, '2018-01-01'),
    fresh: note(3, 3, '2022-01-01'),
  });
  assert.deepEqual(await ids('retry'), ['vital', 'sure', 'fresh', 'unrated', 'old']);
});

test('importance never lifts a poor match over a good one', async () => {
  const { ids } = projectOf({
    poor: [{ importance: 5, confidence: 5 }, 'Webhooks are signed.'],
    good: [{ importance: 1, confidence: 1 }, 'A failed webhook gets a retry.'],
  });
  assert.equal((await ids('retry webhook'))[0], 'good');
});

test('a saved decision outranks chatter that repeats its words', async () => {
  const { box, ask } = projectOf({ decision: `${FILLER.repeat(6)}The queue runs on Postgres.`, other: 'Short.' });
  for (let session = 0; session < 4; session++) {
    claudeTranscript(
      box,
      [1, 2, 3, 4].map((n) => user(`postgres queue, postgres queue, postgres queue ${session}${n}?`)),
    );
  }
  claudeTranscript(box, [user('Unrelated talk about the weather.')]);
  assert.equal((await ask('postgres queue')).results[0].id, 'decision');
});

test('a turn that holds more of the query outranks a memory that holds less', async () => {
  const { box, ask } = projectOf({ note: 'The queue is fine.' });
  claudeTranscript(box, [assistant('The queue deadlock came from advisory locks.')]);
  assert.equal((await ask('queue deadlock advisory')).results[0].kind, 'turn');
});

test('saved memories keep their places in a list that talk could fill', async () => {
  const { box, ask } = projectOf(Object.fromEntries([1, 2, 3].map((n) => [`n${n}`, `${FILLER}Backoff rule ${n}.`])));
  for (let n = 0; n < 12; n++) claudeTranscript(box, [assistant(`Backoff backoff jitter ${n}`)]);
  const { results } = await ask('backoff');
  assert.deepEqual([results.length, results.filter(({ kind }) => kind === 'memory').length], [10, 3]);
});

test('a long file does not fill the list with its own pieces, unless nothing else matches', async () => {
  const sections = Array.from(
    { length: 14 },
    (_, n) => `## Cache ${n}\n\nCache cache cache lonely. ${FILLER.repeat(6)}`,
  );
  const others = [1, 2, 3, 4, 5, 6, 7].map((n) => [`n${n}`, `${FILLER}One word on the cache, ${n}.`]);
  const { ids } = projectOf({ long: sections.join('\n\n'), ...Object.fromEntries(others) });
  assert.equal((await ids('cache')).filter((id) => id.startsWith('long#')).length, 3);
  assert.equal((await ids('lonely')).length, 10);
});

test('a command that was run many times does not push other turns out', async () => {
  const { box, ask } = projectOf({});
  for (let n = 0; n < 6; n++) claudeTranscript(box, [claudeLine.bash('make migrate')]);
  claudeTranscript(box, [assistant(`${FILLER}Never migrate on Fridays.`)]);
  assert.match(contents(await ask('migrate', { limit: 2 }))[1], /Fridays/);
});

test('the answer to a question is lifted by the words of that question', async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(box, [user('Which port does staging use?'), assistant('Port 5433.')]);
  claudeTranscript(box, [user('Anything else?'), assistant('Port 8080.', { timestamp: '2026-05-01T00:00:00Z' })]);
  const found = contents(await ask('staging port'));
  assert.ok(found.slice(0, 2).includes('Port 5433.'));
});

test('weak hits fall under the floor', async () => {
  const common = Array.from({ length: 20 }, (_, n) => [`n${n}`, `Note ${n} on the service.`]);
  const { ids } = projectOf({ ...Object.fromEntries(common), hit: 'The service uses idempotency keys.' });
  assert.deepEqual(await ids('service idempotency'), ['hit']);
});

test('a date in the query lifts what was said then, and filters nothing', async () => {
  const ago = (days) => new Date(Date.now() - days * DAY).toISOString();
  const dated = (updated) => [{ updated }, 'We changed the deploy.'];
  const { ask, ids } = projectOf({
    march: dated('2024-03-15'),
    july: dated('2024-07-07T12:00:00Z'),
    earlier: dated('2023-01-10'),
    lastWeek: dated(ago(7)),
    later: dated(ago(-40)),
  });
  const firsts = {
    'deploy in March 2024': 'march',
    'deploy on the evening of 7 July, 2024': 'july',
    'deploy 2024-07-07': 'july',
    'deploy in 2023': 'earlier',
    'deploy last week': 'lastWeek',
    'deploy that may change': 'later',
  };
  for (const [query, first] of Object.entries(firsts)) {
    const found = await ids(query);
    assert.deepEqual([found[0], found.length], [first, 5], query);
  }
  assert.deepEqual((await ask('deploy in March 2024')).missing_terms, []);
  assert.deepEqual(await ids('what did we do in March 2024'), ['march']);
});

test('the snippet shows the place that matched', async () => {
  const middle = 'The 设备清单 sets maxRetryCount at postgres://host:5433 when caching.';
  const { ask } = projectOf({ note: `Retry. ${FILLER.repeat(12)}${middle} ${FILLER.repeat(12)}` });
  for (const [query, keys] of [['retry count'], ['设备'], ['cache'], ['host:5433', { literal: true }], ['cachign']]) {
    const [{ snippet }] = (await ask(query, keys)).results;
    assert.ok(snippet.includes(middle) && snippet.length < 260, `${query}: ${snippet}`);
  }
});

test('with nothing found, the hint gives the step that fits', async () => {
  const { ask } = projectOf({ note: [{ tags: ['queue'], type: 'decision' }, 'Retry twice => done.'] });
  assert.match((await ask('zebra')).hint, /rarer words.*recall list/);
  assert.match((await ask('=>')).hint, /literal/);
  assert.match((await ask('retry', { literal: true })).hint, /drop literal/);
  assert.match((await ask('retry', { tags: ['jobs'], type: 'decision' })).hint, /^The tags filter .* 1 would match/);
  assert.match((await ask('retry', { tags: ['jobs'], type: 'lesson' })).hint, /Drop tags and type/);
  assert.match((await projectOf({}).ask('retry')).hint, /recall doctor/);
  assert.equal((await ask('retry')).hint, undefined);
});

test('one word finds the note that is about it, in whatever form, before passing mentions', async () => {
  const mentions = Array.from({ length: 10 }, (_, n) => [`n${n}`, `${FILLER}It came after the migration ${n}.`]);
  const { ids } = projectOf({
    ...Object.fromEntries(mentions),
    about: [{ title: 'Migrations' }, 'Migrations run first.'],
  });
  assert.equal((await ids('migration'))[0], 'about');
  assert.deepEqual(await projectOf({ other: 'We cache it.', typed: 'We caching it.' }).ids('caching'), [
    'typed',
    'other',
  ]);
});

test('a successor comes along under a tag filter, but not against a type filter', async () => {
  const { ask, ids } = projectOf({
    old: [{ tags: ['queue'], type: 'lesson' }, 'The queue is Redis.'],
    fresh: [{ supersedes: ['old'] }, 'The queue is a table.'],
  });
  const { results } = await ask('queue', { tags: ['queue'] });
  assert.deepEqual(
    results.map(({ id, match }) => `${id} ${match}`),
    ['fresh related', 'old phrase'],
  );
  assert.deepEqual(await ids('queue', { type: 'lesson' }), ['old']);
});

test('a long chain of successors does not push the match out of the list', async () => {
  const links = Array.from({ length: 12 }, (_, n) => [`v${n + 1}`, [{ supersedes: [`v${n}`] }, `Version ${n + 1}.`]]);
  assert.deepEqual(await projectOf({ v0: 'A zebra.', ...Object.fromEntries(links) }).ids('zebra'), ['v12', 'v1', 'v0']);
});
