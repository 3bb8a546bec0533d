import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nudge } from '../../src/hooks/nudge.ts';
import { search, sessions } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit } from '../support/git.ts';
import { assertFails, ids, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const onDay = (day) => `2026-03-${day}T10:00:00.000Z`;
const dated = (day) => ({ env: { GIT_AUTHOR_DATE: onDay(day), GIT_COMMITTER_DATE: onDay(day) } });

function talk(box, session, day, gitBranch, prompt, reply, more = {}) {
  const extra = { gitBranch, timestamp: onDay(day), ...more };
  claudeTranscript(box, [claudeLine.user(prompt, extra), claudeLine.assistant(reply, extra)], { session });
}

/** Work on `tax`, which is checked out, then on an abandoned `kafka`, and last a program's reviews of `tax`. */
function project() {
  const box = scratch();
  commit(box, 'Start', { 'a.txt': '1' }, dated('01'));
  box.git(['checkout', '-qb', 'kafka']);
  commit(box, 'Try a broker', { 'b.txt': '2' }, dated('05'));
  box.git(['checkout', '-qb', 'tax', 'main']);
  for (const day of ['03', '04']) commit(box, `Change on day ${day}`, { 'c.txt': day }, dated(day));
  talk(box, 'on-tax', '02', 'tax', 'Round the tax on each line', 'Rounding is half done.');
  talk(box, 'on-kafka', '06', 'kafka', 'Move the queue to a broker', 'The queue is half done.');
  for (const day of ['10', '11', '12', '13', '14']) {
    const prompt = 'You are a code reviewer. Review the following diff, and answer with a list of findings in JSON.';
    talk(box, `bot-${day}`, day, 'tax', prompt, 'No findings.', { entrypoint: 'sdk-cli' });
  }
  return box;
}
const box = project();
const options = within(box);
const found = async (keys) => (await search(keys, options)).results.map(({ content }) => content);

test('branch needs no query, and gives the sessions and unmerged commits of that branch', async () => {
  assert.deepEqual(await found({ branch: 'kafka' }), [
    'Move the queue to a broker',
    'The queue is half done.',
    'Try a broker',
  ]);
  assert.deepEqual(await found({ branch: 'kafka', kind: 'commit' }), ['Try a broker']);
  assert.deepEqual((await found({ branch: 'current' })).slice(0, 2), [
    'Round the tax on each line',
    'Rounding is half done.',
  ]);
  assert.deepEqual(await found({ branch: 'current', query: 'half' }), ['Rounding is half done.']);
  assert.equal((await found({ branch: 'tax', session: 'latest' }))[0], 'Round the tax on each line');
  assert.equal((await found({ query: 'where were we?' }))[0], 'Round the tax on each line');
  assert.match((await search({ branch: 'other' }, options)).hint, /branch filter/);
});

test('the current branch is refused where none is checked out', () => {
  const loose = scratch({ '.memory/a.md': 'A note.' }, { git: false });
  assertFails(loose.call('recall', ['search', '--branch', 'current']), 'VALIDATION_ERROR', /no branch is checked out/);
});

test('sessions and show name the branch and say which sessions are automated', async () => {
  assert.deepEqual(ids((await sessions({ branch: 'kafka' }, options)).sessions), ['on-kafka']);
  assert.match(textOf(box, 'sessions'), /bot-14 .*\| branch: tax \| automated\n.*on-kafka .*\| branch: kafka\n/s);
  assert.match(textOf(box, 'show', 'on-tax'), /\| branch: tax\n/);
});

test('the brief names the last attended session on this branch, and counts the commits since', () => {
  assert.match(box.recall('brief').brief, /session on this branch .*"Round the tax on each line"\n.* by 2 commits /);
  const moved = project();
  moved.git(['checkout', '-q', 'main']);
  assert.match(moved.recall('brief').brief, /on another branch.*"Move the queue to a broker"$/);
});

test('the prompt hook speaks once a session for a prompt that goes on with earlier work', async () => {
  // The hook reads only what it has time for.
  await sessions({}, options);
  const ask = (prompt, session, given = options) => nudge({ prompt, session }, given);
  for (const prompt of [
    'where were we?',
    'fix the conflicts from our parent branch',
    'review the wording in this branch',
  ]) {
    assert.match(await ask(prompt), /\(1 past session on this branch\).*where the work on this branch stands/, prompt);
  }
  for (const prompt of ['push this branch', 'where are we parsing dates?', 'read it from the parent folder']) {
    assert.equal(await ask(prompt), undefined, prompt);
  }
  assert.ok(await ask('why move the queue to a broker?', 'asking'));
  assert.ok(await ask('so where did we leave off?', 'asking'));
  assert.equal(await ask('where were we?', 'asking'), undefined);
  assert.equal(await ask('where were we?', undefined, within(scratch())), undefined);
});
