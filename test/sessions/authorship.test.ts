import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { claudeTranscript, claudeLine as line } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { ids } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const preamble = (folder) =>
  `You are running inside Acme, which lets a person run many agents at once.\nWork in /acme/${folder} and nowhere else, and keep your answers short.\n\n`;
const ASKED = ['Raise the retry limit of the queue', 'Why is the cart page slow?', 'Explain how invoices are rounded'];
const HEADLESS = { entrypoint: 'sdk-ts' };

const userTurns = (box) =>
  box.recall('get', ...ids(box.recall('list', '--type', 'user', '--limit', '50').memories)).memories;
const userWords = (box) =>
  userTurns(box)
    .map(({ content }) => content)
    .sort();
const automated = (box) =>
  box
    .recall('sessions')
    .sessions.flatMap(({ id, automated }) => (automated ? id : []))
    .sort();
const talk = (box, session, prompt, marks = {}, reply = 'Done.') =>
  claudeTranscript(box, [line.user(prompt, { ...marks, sessionId: session }), line.assistant(reply, marks)], {
    session,
  });

test('a preamble is left out once three sessions have it, however the cache grew, and ids stay', () => {
  const box = scratch();
  talk(box, 'a', preamble('oslo') + ASKED[0], HEADLESS);
  codexRollout(box, [codexLine.user(preamble('rome') + ASKED[1]), codexLine.user(`${preamble('rome')}Go on`)]);
  const before = userTurns(box);
  assert.ok(before.every(({ content }) => content.startsWith('You are running')));

  const third = talk(box, 'c', preamble('lima') + ASKED[2], HEADLESS);
  assert.deepEqual(userWords(box), [...ASKED, 'Go on'].sort());
  assert.ok(before.every(({ id }) => userTurns(box).some((turn) => turn.id === id)));
  assert.deepEqual(
    box
      .recall('sessions')
      .sessions.map(({ title }) => title)
      .sort(),
    ASKED.toSorted(),
  );

  rmSync(third);
  assert.deepEqual(userTurns(box), before);
});

test('what a person really repeats stays: a prompt, a short opening, a pasted error or code', () => {
  const box = scratch();
  const error =
    'Error: the connection to the queue was refused because the server is not running\nand it could not be started again\n';
  const code =
    'function total(cart) {\n  const sum = add(cart.items);\n  const tax = taxOn(sum);\n  return round(sum + tax);\n}\n';
  const prompts = ASKED.flatMap((asked) => [
    `${preamble('x').replace('You are', 'I am')}Do it`,
    `Quick question:\n${asked}. ${asked}. ${asked}.`,
    error + asked,
    code + asked,
  ]);
  for (const [at, prompt] of prompts.entries()) talk(box, `s${at}`, prompt);
  assert.deepEqual([...new Set(userWords(box))], [...new Set(prompts)].sort());
  assert.deepEqual(automated(box), []);
});

test('runs of one template, a summariser and a run that answers in JSON are automated; a headless person or job is not', () => {
  const box = scratch();
  for (const [at, asked] of ASKED.entries()) {
    talk(box, `review${at}`, `Review pull request #${at} for bugs and list each one. It is about: ${asked}`, HEADLESS);
    talk(box, `typed${at}`, 'Review the changes on this branch', { entrypoint: 'cli' });
    talk(box, `wrapped${at}`, preamble(at) + asked, HEADLESS);
    const nightly = [line.user('Update all the dependencies', HEADLESS), line.tool('Write', { file_path: 'a.json' })];
    claudeTranscript(box, nightly, { session: `nightly${at}` });
  }
  talk(box, 'summary', 'Summarise:\nUser: hi\nAssistant: hello\nUser: bye\nAssistant: bye');
  talk(box, 'json', 'Name this branch', HEADLESS, '{"name": "retries"}');
  assert.deepEqual(automated(box), ['json', 'review0', 'review1', 'review2', 'summary']);
});

test('an automated session is found, but below a person’s, and is never the latest', () => {
  const box = scratch();
  talk(box, 'person', 'Should the ledger use cents? I keep wondering about it', { gitBranch: 'cents' });
  const later = { ...HEADLESS, timestamp: '2026-03-05T10:00:00.000Z' };
  talk(box, 'bot', 'Ledger cents: classify ledger cents', later, '{"kind": "money"}');
  const found = box.recall('search', 'ledger cents', '--type', 'user').results;
  assert.deepEqual(
    found.map(({ session }) => session),
    ['person', 'bot'],
  );
  const { id, branch } = box.recall('show', 'latest').session;
  assert.deepEqual({ id, branch }, { id: 'person', branch: 'cents' });
});
