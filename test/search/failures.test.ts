import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { CURE, fails, history, passes, REFUSED, SOLVED } from '../support/failures.ts';
import { notes } from '../support/recall.ts';

const NOW = 'Error: connect ECONNREFUSED 10.0.0.7:6543';
const contents = (box, ...args) => box.recall('search', ...args).results.map(({ content }) => content);

test('a search by error leads with what ended the same failure, and shows that failure too', () => {
  const found = contents(history(SOLVED, [claudeLine.user('How do tills connect?')]), '--error', NOW);
  assert.equal(found[0], CURE);
  assert.ok(found.includes('npm run migrate'));
  assert.ok(found.some((content) => content.includes('127.0.0.1:5432')));
});

test('a whole long output finds the same, and explore does not repeat it', () => {
  const box = history(SOLVED);
  const error = `${'compiling module 17 of the shop\n'.repeat(2000)}${NOW}\n${'    at next (/a/b.js:1:2)\n'.repeat(99)}`;
  assert.equal(contents(box, '--error', error)[0], CURE);
  const request = JSON.stringify({ objective: 'Mend the migration', explore: [{ error }, { query: 'migration' }] });
  const { stdout, stderr } = box.run('recall', ['explore', '--text', request]);
  assert.ok(stdout.includes(CURE) && stdout.length < 5000, stdout + stderr);
});

test('a commit that ended the failure is found by it', () => {
  const box = history();
  const subject = 'Wait for the database to start';
  box.git(['commit', '--allow-empty', '-m', subject]);
  const printed = `[main ${box.git(['rev-parse', '--short', 'HEAD']).trim()}] ${subject}`;
  claudeTranscript(box, [...SOLVED, passes('git commit -a', printed)]);
  assert.deepEqual(contents(box, '--error', NOW, '--kind', 'commit'), [subject]);
});

test('a note that quotes the error is found, with or without an earlier failure', () => {
  const note = 'ECONNREFUSED on connect means that the VPN is down.';
  for (const box of [history(), history(SOLVED)]) {
    box.write(notes({ vpn: note }));
    assert.equal(contents(box, '--error', REFUSED)[0], note);
  }
});

test('a blank error, and one with literal, are refused', () => {
  const box = history();
  assert.match(box.run('recall', ['search', '--error', ' \n']).stderr, /blank/);
  assert.match(box.run('recall', ['search', '--error', NOW, '--literal']).stderr, /takes no literal/);
});

test('habits gives a failure of several sessions once, with what ended it, until a rule cites or names it', () => {
  const again = [claudeLine.user('Seed it'), fails('npm run seed', `${NOW}\nfatal: the pool gave up waiting`)];
  const once = [claudeLine.user('Go'), fails('make', 'cc: fatal error: no input files given'), passes('make')];
  for (const covering of [(id) => ['--always', '--evidence', id], () => ['--when-error', 'ECONNREFUSED']]) {
    const box = history(SOLVED, again, once);
    const [{ id, ended_by: ending, ...failure }, ...others] = box.recall('habits').failures;
    assert.deepEqual([failure, ending.quote, others], [{ quote: NOW, sessions: 2, last: '2026-03-05' }, CURE, []]);
    assert.match(
      box.run('recall', ['habits', '--text']).stdout,
      /ECONNREFUSED.*\n +ended by claude-code-\w+ > The database/,
    );
    assert.equal(box.run('remember', ['Start the database first.', ...covering(id)]).status, 0);
    assert.deepEqual(box.recall('habits').failures, []);
  }
});

test('a search by an error that was never met says so', () => {
  const box = history(SOLVED);
  assert.match(box.recall('search', '--error', 'fatal: cannot migrate a locked worktree').hint, /No earlier failure/);
  assert.equal(box.recall('search', '--error', NOW).hint, undefined);
});
