import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeRefusal, claudeTranscript } from '../support/claude-code.ts';
import { assertFails, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool } = claudeLine;
const on = (day, lines) => lines.flat().map((line) => ({ ...line, timestamp: `2026-03-${day}T10:00:00.000Z` }));
const commit = () => tool('Bash', { command: 'git add -A && git commit -m "Work" | tail -1' });
const quotesOf = (data) => data.steps.flatMap(({ after, quotes }) => quotes.map((each) => ({ ...each, after })));

function withHabits() {
  const box = scratch();
  claudeTranscript(box, on('01', [user('Rename the invoice table'), commit(), user('push and open a draft PR')]));
  claudeTranscript(box, on('02', [user('Speed up checkout'), commit(), user('ok, raise a draft PR please')]));
  claudeTranscript(box, on('09', [user('Port the mailer'), assistant('Done.'), user("don't make the PR a draft")]));
  return box;
}

test('habits quotes what came back in other sessions, with its count, last day and step', () => {
  const box = withHabits();
  const quotes = quotesOf(box.recall('habits'));
  const { id, ...shown } = quotes.find(({ quote }) => quote === 'push and open a draft PR');
  assert.deepEqual(shown, { quote: 'push and open a draft PR', sessions: 3, last: '2026-03-09', after: 'git commit' });
  assert.equal(box.recall('get', id).memories[0].content, shown.quote);
  assert.ok(quotes.every(({ quote }) => /draft/.test(quote)));
  assert.match(textOf(box, 'habits'), /^After git commit\n 3 2026-03-09 claude-code-\w+ > /m);
});

test('words said many times in one session are no habit', () => {
  const box = scratch();
  claudeTranscript(box, [user('sort the imports'), assistant('Done.'), user('sort the imports again')]);
  assert.deepEqual(box.recall('habits').steps, []);
  assert.match(textOf(box, 'habits'), /^Nothing that you said here came back/);
});

test('words typed to refuse a command are shown though they were said once', () => {
  const box = scratch();
  const refused = tool('Bash', { command: 'npm publish --tag next' }, claudeRefusal('releases go through CI'), true);
  claudeTranscript(box, [user('Ship it'), refused]);
  assert.deepEqual(
    quotesOf(box.recall('habits')).map(({ quote, after }) => [quote, after]),
    [['releases go through CI', 'a refused npm publish']],
  );
});

test('a clause of a long prompt is quoted alone, and pasted output is not', () => {
  const box = scratch();
  for (const task of ['invoices', 'refunds']) {
    const output = 'pool: retry=3/5 after 250ms (conn=0x1f, err=110)\n'.repeat(3);
    claudeTranscript(box, [user(`Look at ${task}\n${output}And keep the changelog short.`)]);
  }
  assert.deepEqual(
    quotesOf(box.recall('habits')).map(({ quote }) => quote),
    ['And keep the changelog short.'],
  );
});

test('a page takes at most 24,000 bytes in either form, and the pages hold each quote once', () => {
  const box = scratch();
  const word = (number) => `w${number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}k`;
  const prompts = Array.from({ length: 400 }, (_, at) => `mind the ${word(at)} ${word(at + 500)} rule`);
  for (const _ of [1, 2])
    claudeTranscript(
      box,
      prompts.map((prompt) => user(prompt)),
    );
  for (const form of ['--text', '--json']) {
    const bytes = Buffer.byteLength(box.call('recall', ['habits', form]).stdout);
    assert.ok(bytes > 23_000 && bytes <= 24_000, `${form} takes ${bytes}`);
  }
  const seen = [];
  for (let offset = 0; offset !== null; ) {
    const page = box.recall('habits', '--offset', String(offset));
    seen.push(...quotesOf(page).map(({ quote }) => quote));
    offset = page.next_offset;
  }
  assert.deepEqual(seen.sort(), prompts.sort());
});

test('what a saved rule cites is left out, with earlier words like it, and what was said later stays', () => {
  const box = withHabits();
  const { id } = quotesOf(box.recall('habits')).find(({ quote }) => quote.startsWith('push'));
  const note = `---\nwhen: always\nevidence: [${id}]\nupdated: 2026-03-05\n---\nOpen drafts.\n`;
  box.write({ '.memory/drafts.md': note });
  assert.deepEqual(box.recall('habits').steps, []);
  claudeTranscript(box, on('10', [user('Tidy the logs'), assistant('Done.'), user('no draft PR this time')]));
  assert.deepEqual(
    quotesOf(box.recall('habits'))
      .map(({ quote }) => quote)
      .sort(),
    ["don't make the PR a draft", 'no draft PR this time'],
  );
});

test('the brief offers a review once, after many new prompts', () => {
  const box = scratch();
  const offers = () => box.run('recall', ['brief', '--hook'], { input: '{}' }).stdout.includes('keep telling you');
  const addSession = (number) =>
    claudeTranscript(
      box,
      Array.from({ length: 10 }, (_, at) => [user(`step ${number} ${at}`), assistant('Done.')]),
    );
  for (let number = 1; number < 10; number++) addSession(number);
  assert.equal(offers(), false);
  addSession(10);
  assert.deepEqual([offers(), offers()], [true, false]);
});

test('--about shows the latest word on a subject, so that a reversal is seen', () => {
  const [{ sessions, quotes }] = withHabits().recall('habits', '--about', 'draft PRs').about;
  assert.deepEqual([sessions, quotes[0].date, quotes[0].quote], [3, '2026-03-09', "don't make the PR a draft"]);
});

test('propose copies the quotes and dates, and saves nothing', () => {
  const box = withHabits();
  const { id } = quotesOf(box.recall('habits')).find(({ quote }) => quote.startsWith('push'));
  const drafts = ['--rule', 'Open drafts.', '--when-command', 'gh pr create', '--evidence', id];
  const pushes = [
    '--rule',
    'Push first.',
    '--always',
    '--evidence',
    id,
    '--quote',
    'push and open',
    '--written-in',
    'AGENTS.md',
  ];
  const evidence = [{ id, quote: 'push and open a draft PR', date: '2026-03-01' }];
  assert.deepEqual(box.recall('propose', ...drafts, ...pushes).rules, [
    { text: 'Open drafts.', when: { commands: ['gh pr create'] }, evidence },
    { text: 'Push first.', when: 'always', evidence, written_in: 'AGENTS.md' },
  ]);
  assert.ok(textOf(box, 'propose', ...drafts).includes(`Flags: --when-command "gh pr create" --evidence ${id}\n`));
  assert.equal(box.recall('list').total, 0);
});

test('propose refuses what the person did not say, and what a shell would act on', () => {
  const box = withHabits();
  const [{ id }] = quotesOf(box.recall('habits'));
  const reply = box.recall('search', 'done', '--type', 'assistant').results[0].id;
  const refuses = (args, message) => assertFails(box.call('recall', ['propose', ...args]), 'PROTOCOL_ERROR', message);
  refuses(['--rule', 'A', '--always', '--evidence', id, '--quote', 'never use drafts'], /is not in/);
  refuses(['--rule', 'A', '--always', '--evidence', reply], /neither the person's own words/);
  refuses(['--rule', 'A', '--always', '--evidence', 'invented'], /No memory has the id/);
  refuses(['--rule', 'A', '--always'], /1 to 3 ids/);
  refuses(['--rule', 'A', '--evidence', id], /either --always/);
  refuses(['--rule', 'Run `make`', '--always', '--evidence', id], /backticks/);
  refuses(Array.from({ length: 16 }, () => ['--rule', 'A', '--always', '--evidence', id]).flat(), /best 15/);
});

test('the brief gives a rule once, and not its title too', () => {
  const box = scratch({ '.memory/small.md': '---\nwhen: always\n---\nKeep commits small.\n' });
  assert.equal(box.recall('brief').brief.split('Keep commits small').length, 2);
});
