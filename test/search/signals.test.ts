// Each test compares two memories that differ in one signal, so it fails if that signal's weight is neutralised.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { projectOf } from '../support/ranking.ts';

const { user, assistant, bash, tool } = claudeLine;
const pad = (count) => Array(count).fill('lorem').join(' ');
const failure = (output) => tool('Bash', { command: 'make' }, `Exit code 1\nError: ${output}`, true);

function assertAbove(results, isBetter, isWorse) {
  const [better, worse] = [isBetter, isWorse].map((isMeant) => results.find(isMeant)?.score.final ?? 0);
  assert.ok(better > worse, `${better} is not above ${worse}`);
}

async function assertNoteWins(query, notes) {
  const { results } = await projectOf(notes).ask(query);
  assertAbove(
    results,
    ({ id }) => id === 'better',
    ({ id }) => id === 'worse',
  );
}

function historyOf(...sessions) {
  const { box, ask } = projectOf({});
  for (const lines of sessions) claudeTranscript(box, lines);
  return ask;
}

/** The turn that holds `better` must score above the turn that holds `worse`. */
async function assertTurnWins(query, ...sessions) {
  const { results } = await historyOf(...sessions)(query);
  assertAbove(
    results,
    ({ content }) => content.includes('better'),
    ({ content }) => content.includes('worse'),
  );
}

describe('of two notes', () => {
  test('one with both words beats one that repeats a word', () =>
    assertNoteWins('queue retry', {
      better: `${pad(4)} retry ${pad(10)} queue`,
      worse: `${pad(4)} ${'retry '.repeat(12)}`,
    }));

  test('the shorter wins', () =>
    assertNoteWins('retry', { better: `${pad(4)} retry`, worse: `${pad(4)} retry ${pad(40)}` }));

  test('a word in the title beats one in the text', () =>
    assertNoteWins('retry', {
      better: [{ title: `${pad(4)} retry` }, pad(5)],
      worse: [{ title: pad(5) }, `${pad(4)} retry`],
    }));

  test('the one that opens with the word wins', () =>
    assertNoteWins('retry', { better: `retry ${pad(9)}`, worse: `${pad(9)} retry` }));

  test('a word with another ending counts a little', () =>
    assertNoteWins('задачи queue', { better: `${pad(4)} queue задача`, worse: `${pad(4)} queue lorem` }));

  test('an identifier in another style beats its parts', () =>
    assertNoteWins('write_json zebra', { better: `${pad(4)} writeJson ${pad(9)}`, worse: `${pad(4)} json write` }));

  test('words near each other beat words apart', () =>
    assertNoteWins('retry queue', {
      better: `${pad(4)} retry ${pad(2)} queue ${pad(10)}`,
      worse: `${pad(4)} retry ${pad(12)} queue`,
    }));

  test('words in the order of the query beat the reverse', () =>
    assertNoteWins('retry queue zebra', { better: `${pad(4)} retry queue`, worse: `${pad(4)} queue retry` }));

  test('words in one passage beat words in two', () =>
    assertNoteWins('retry queue', {
      better: `${pad(4)} retry ${pad(12)} queue ${pad(48)}`,
      worse: `${pad(4)} retry ${pad(60)} queue`,
    }));

  test('the one written just after the date in the query beats one written long after', () =>
    assertNoteWins('deploy in March 2024', {
      better: [{ updated: '2024-04-04' }, 'We changed the deploy.'],
      worse: [{ updated: '2024-06-04' }, 'We changed the deploy.'],
    }));
});

describe('of two turns', () => {
  // Five prompts, of which the one at `at` names the subject.
  const promptsWith = (at) => [0, 1, 2, 3, 4].map((each) => user(each === at ? 'staging' : `lorem${each}`));

  for (const [place, at] of [
    ['just before', 4],
    ['two messages before', 3],
  ]) {
    test(`the one whose subject is named ${place} wins`, () =>
      assertTurnWins(
        'staging port',
        [...promptsWith(at), user('port better')],
        [...promptsWith(0), user('port worse')],
      ));
  }

  test('the one whose subject is named just after wins', () =>
    assertTurnWins('staging port', [user('port better'), ...promptsWith(0)], [user('port worse'), ...promptsWith(4)]));

  test('the one whose subject is named anywhere in its session wins', () =>
    assertTurnWins('staging port', [...promptsWith(0), user('port better')], [...promptsWith(), user('port worse')]));

  test('the one whose subject is named in its exchange wins', () => {
    const session = (own, next, reply) => [user('lorem'), bash(own), assistant(reply), user('ipsum'), bash(next)];
    return assertTurnWins(
      'staging port',
      session('make staging', 'make lorem', 'port port better'),
      session('make lorem', 'make staging', 'port port worse'),
    );
  });

  test('the reply to a question beats the reply to a statement', () =>
    assertTurnWins(
      'staging port',
      [user('On staging?'), assistant('port better')],
      [user('On staging.'), assistant('port worse')],
    ));

  test('the one that follows the error wins', () =>
    assertTurnWins(
      'staging port',
      [failure('lorem'), failure('staging'), assistant('port better')],
      [failure('staging'), failure('lorem'), assistant('port worse')],
    ));

  test('the one among short messages wins', () =>
    assertTurnWins(
      'port',
      [user(pad(2)), bash(pad(20)), assistant('port better')],
      [user(pad(20)), bash(pad(2)), assistant('port worse')],
    ));

  test('the one in a short session wins', () =>
    assertTurnWins('port', [bash(pad(2)), assistant('port better')], [bash(pad(20)), assistant('port worse')]));

  test('the one that gives a reason wins', () =>
    assertTurnWins('port', [assistant('port better because lorem')], [assistant('port worse although lorem')]));

  test('the one that starts with the word wins', () =>
    assertTurnWins('port', [assistant(`port ${pad(4)} better`)], [assistant(`${pad(4)} port worse`)]));

  test('a statement beats a question', () =>
    assertTurnWins('port', [assistant('port better.')], [assistant('port worse?')]));

  test('a reply beats a command', () =>
    assertTurnWins('port', [assistant('make port better')], [bash('make port worse')]));

  test('in one exchange, the second is lowered', async () => {
    const { results } = await historyOf([user('lorem'), bash('make port one'), bash('make port two')])('port');
    assert.ok(results[0].score.final > results[1].score.final);
  });
});

describe('in a list', () => {
  const body = Array.from({ length: 40 }, (_, at) => `word${at}x`).join(' ');
  const on = (day) => ({ timestamp: `2026-03-0${day}T10:00:00Z` });

  test('one session takes ten places at most, unless more are asked for', async () => {
    const ask = historyOf(Array.from({ length: 15 }, (_, at) => user(`port ${at}`)));
    assert.equal((await ask('port', { limit: 20 })).results.length, 10);
  });

  test('a later copy takes the place of the last text, though it scores less', async () => {
    const ask = historyOf([assistant(`port port old ${body}`, on(1))], [assistant(`port new ${body}`, on(2))]);
    assert.match((await ask('port', { limit: 1 })).results[0].content, /new/);
  });

  test('a text is no copy of one that is half as long', async () => {
    const ask = historyOf([assistant(`port ${body}`)], [assistant(`port ${body} ${body}`)]);
    assert.equal((await ask('port')).results.length, 2);
  });

  test('short texts that differ in one word both stay', async () => {
    const ask = historyOf(...[5433, 5434].map((port) => [assistant(`The staging database listens on port ${port}.`)]));
    assert.equal((await ask('port')).results.length, 2);
  });

  test('a cap on each session does not leave a long list short', async () => {
    const session = (name) => Array.from({ length: 10 }, (_, at) => user(`port ${pad(name)} ${at}`));
    const ask = historyOf(...Array.from({ length: 35 }, (_, name) => session(name)));
    assert.equal((await ask('port', { per_session: 1, limit: 35 })).results.length, 35);
  });

  test('a match far below the best by its own words can still lead by its context', async () => {
    const others = Array.from({ length: 40 }, (_, at) => [assistant(`port port ${at}`)]);
    const ask = historyOf(...others, [bash('make staging'), assistant(`port ${pad(9)}`)]);
    assert.match(
      (await ask('staging port', { kind: 'turn', type: 'assistant', limit: 1 })).results[0].content,
      /lorem/,
    );
  });
});
