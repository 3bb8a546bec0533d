import assert from 'node:assert/strict';
import { test } from 'node:test';
import { digest, search, sessions, show } from '../../src/library.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { notes, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, compaction } = claudeLine;
const SUMMARY = `The queue moved.\n\n${'One more file was read on the way.\n\n'.repeat(800)}Next, cap the retries.`;
const BOILERPLATE = [
  'If you need specific details from before compaction, read the full transcript at: /x.jsonl',
  'Please continue the conversation from where we left off without asking the user any further questions.',
];

function longSession(files = {}) {
  const box = scratch(files);
  claudeTranscript(box, [
    user('Move the queue to Postgres'),
    assistant('The queue uses an advisory lock.'),
    Array.from({ length: 40 }, (_, at) => [user('go on'), assistant(`Step ${at} is done.`)]).flat(),
    compaction([SUMMARY, ...BOILERPLATE].join('\n')),
    user('Round the tax on each invoice line'),
    assistant('Done.'),
    user('yes, but keep the older totals readable'),
    assistant('Halves go to the even cent.'),
  ]);
  return box;
}
const box = longSession();
const options = within(box);

test('a hit is headed by what its part of the session is about, and the session by its opening', async () => {
  const titleOf = async (query) => (await search({ query }, options)).results[0].title;
  assert.equal(await titleOf('even cent'), 'Round the tax on each invoice line');
  assert.equal(await titleOf('advisory lock'), 'Move the queue to Postgres');
  assert.equal(await titleOf('step 39'), 'Move the queue to Postgres');
  assert.equal((await sessions({}, options)).sessions[0].title, 'Move the queue to Postgres');
});

test('show gives the ending beside the first page, unless a page is asked for', async () => {
  const { memories, ending, next_offset: next } = await show({ session: 'latest' }, options);
  assert.deepEqual([memories.length, next, ending.at(-1).content], [50, 50, 'Halves go to the even cent.']);
  assert.equal((await show({ session: 'latest', offset: 0 }, options)).ending, undefined);
  assert.match(textOf(box, 'show', 'latest'), /Postgres.*--offset 50\. The last 20 follow\..*even cent/s);
});

test('the text of digest has the start and the end of a long summary, and JSON has all of it', async () => {
  const text = textOf(box, 'digest');
  assert.ok(text.length < 10_000);
  assert.match(text, /The queue moved\..*Left out here: .* recall get claude-code-.*Next, cap the retries\./s);
  assert.equal((await digest({}, options)).memories[0].content, SUMMARY);
});

test('"where did we leave off" gives how the last session ended, or a note of that name', async () => {
  const find = async (query, given = options) => (await search({ query }, given)).results.map(({ content }) => content);
  for (const query of ['where did we leave off', 'Where were we?']) {
    assert.deepEqual((await find(query)).slice(0, 2), ['Move the queue to Postgres', 'Halves go to the even cent.']);
  }
  assert.deepEqual(await find('transcript questions'), []);
  const noted = within(longSession(notes({ handoff: 'Where we left off: the cap is still to do.' })));
  assert.match((await find('where we left off', noted))[0], /the cap is still to do/);
});
