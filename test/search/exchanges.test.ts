import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeRefusal, claudeTranscript } from '../support/claude-code.ts';
import { projectOf } from '../support/ranking.ts';

const { user, assistant, bash, tool, compaction } = claudeLine;
const contents = ({ results }) => results.map(({ content }) => content);
const words = (stem, count) => Array.from({ length: count }, (_, at) => `${stem}${at}x`).join(' ');

test('an answer is found by its question, across the commands between them', async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(box, [
    user('Which port does staging use?'),
    bash('cat .env'),
    bash('make info'),
    assistant('It is 5433.'),
  ]);
  claudeTranscript(box, [user('And the weather?'), assistant('It is 20.')]);
  const { results } = await ask('staging port');
  assert.deepEqual(results.map(({ content, match }) => `${match}: ${content}`).sort(), [
    'related: It is 5433.',
    'terms: Which port does staging use?',
  ]);
  assert.deepEqual(contents(await ask('staging port', { type: 'assistant' })), ['It is 5433.']);
});

test('an answer is found by its question, past a long preamble', async () => {
  const { box, ask } = projectOf({});
  const preamble = assistant(`I will look. ${words('first', 60)}`);
  claudeTranscript(box, [user('Which port does staging use?'), preamble, bash('make info'), assistant('It is 5433.')]);
  assert.ok(contents(await ask('staging port')).includes('It is 5433.'));
});

test('a refused command says so, and leads to what the person said', async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(box, [
    user('Ship it'),
    tool('Bash', { command: 'git push --force' }, claudeRefusal('never that'), true),
  ]);
  const { results } = await ask('force push');
  assert.deepEqual(results.map(({ content, notices }) => [content, ...notices.map(({ code }) => code)]).sort(), [
    ['git push --force', 'command_refused'],
    ['never that'],
  ]);
});

test('of near-copies the latest is shown, unless they differ in what is asked', async () => {
  const { box, ask } = projectOf({});
  const version = (store, day, more = '') =>
    assistant(`The queue moves to ${store}. ${words('body', 40)} ${more}`, { timestamp: `2026-03-0${day}T10:00:00Z` });
  claudeTranscript(box, [version('Redis', 1, 'The queue, the queue.')]);
  claudeTranscript(box, [version('Postgres', 2)]);
  const stores = async (query) => contents(await ask(query)).map((text) => /to (\w+)/.exec(text)[1]);
  assert.deepEqual(await stores('queue'), ['Postgres']);
  assert.deepEqual(await stores('queue redis'), ['Redis', 'Postgres']);
});

test('an error leads to what explained it', async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(box, [
    user('Tidy the planner'),
    tool('Bash', { command: 'go test ./...' }, 'Exit code 1\n--- FAIL: TestPlanIsDry (0.01s)', true),
    bash('cat plan.go'),
    assistant('The flag was read after the push began.'),
    bash('go test ./...'),
    assistant('All green.'),
  ]);
  const found = contents(await ask('--- FAIL: TestPlanIsDry'));
  assert.deepEqual(found.slice(0, 2), ['--- FAIL: TestPlanIsDry (0.01s)', 'The flag was read after the push began.']);
});

test('a command that only looks comes after what was said', async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(box, [bash('grep -rn "retry budget" src')]);
  claudeTranscript(box, [assistant('Each job has a budget for one more retry.')]);
  assert.match(contents(await ask('retry budget'))[0], /^Each job/);
});

test('near-copies take one place, but a short text with another value does not count as one', async () => {
  const { box, ask } = projectOf({});
  const body = `The queue moves to Postgres. ${words('body', 40)}`;
  claudeTranscript(box, [assistant(body), bash(`gh pr create --body "${body}"`), compaction(`${body} And more.`)]);
  for (const port of [5433, 5434]) claudeTranscript(box, [assistant(`The Postgres queue listens on port ${port}.`)]);
  assert.equal(contents(await ask('postgres queue')).length, 3);
  assert.equal(contents(await ask('Postgres', { literal: true })).length, 5);
});

test("summaries and long replies leave room for the person's own words", async () => {
  const { box, ask } = projectOf({});
  for (let n = 0; n < 12; n++) {
    claudeTranscript(box, [assistant(`Changelog entry, changelog entry. ${words(`r${n}`, 30)}`)]);
    claudeTranscript(box, [compaction(`Changelog entry, changelog entry. ${words(`s${n}`, 30)}`)]);
  }
  claudeTranscript(box, [user('the changelog gets its entry at release')]);
  const { results } = await ask('entry changelog');
  assert.ok(results.some(({ type }) => type === 'user'));
  assert.ok(results.filter(({ kind }) => kind === 'digest').length <= 3);
});

test('a filter and a cap on sessions apply before the shortlist is cut', async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(
    box,
    Array.from({ length: 400 }, (_, n) => assistant(`cache cache ${n}`)),
  );
  claudeTranscript(box, [user('A remark on the cache, among other things.')]);
  assert.equal((await ask('cache', { type: 'user' })).results.length, 1);
  assert.equal((await ask('cache', { per_session: 1 })).results.length, 2);
  assert.equal((await ask('cache', { per_session: 100, limit: 100 })).results.length, 100);
});

test("a session that opens with a pasted document is about that document's heading", async () => {
  const { box, ask } = projectOf({});
  claudeTranscript(box, [user('Carry out this plan:\n\n# Retry the queue\n\nIt drops jobs.')]);
  const { results } = await ask('jobs');
  assert.equal(results[0].title, 'Retry the queue');
});
