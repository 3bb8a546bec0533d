import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { roundText } from '../../src/commands/explore.ts';
import { explore, reportText, select } from '../../src/library.ts';
import { bestPassage, findPassage, splitSentences } from '../../src/text/passage.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { commit } from '../support/git.ts';
import { check } from '../support/property.ts';
import { choose, notes, request, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const { user, assistant, tool } = claudeLine;
const filler = (seed, count) =>
  Array.from({ length: count }, (_, at) => `Step ${seed}x${at} went as planned.`).join(' ');
const ANSWER = 'The **broker** was dropped. Jobs must commit with the order, so a table holds them.';

function project(lines, files = {}) {
  const box = scratch(files);
  const path = claudeTranscript(box, typeof lines === 'function' ? lines(box) : lines);
  const asked = request(['broker', 'broker dropped']);
  const pick = (...picks) => select({ ...asked, select: picks }, within(box));
  return { box, path, pick, round: () => explore(asked, within(box)) };
}

test("a candidate shows whole sentences, its session's subject, and what a short turn replies to", async () => {
  const { round } = project([
    user('hi'),
    user('Simplify how jobs are queued'),
    assistant(`${filler('a', 40)} ${ANSWER} ${filler('b', 40)} Shall I remove the broker?`),
    user('yes, drop it'),
  ]);
  const data = await round();
  const [long, short] = ['assistant', 'user'].map((type) => data.candidates.find((each) => each.type === type));
  assert.equal(long.title, 'Simplify how jobs are queued');
  assert.match(long.excerpt, /^Step a.* as planned\.… Step a.* The \*\*broker.*holds them\..*… Step bx39.*broker\?$/);
  assert.equal(short.replies_to.id, long.id);
  assert.match(roundText(data), new RegExp(`^  after ${long.id}\n  > yes, drop it$`, 'm'));
});

test('a turn beside a candidate and a commit that it made can be selected, and a far one cannot', async () => {
  const ids = {};
  const { box, round, pick } = project((box) => {
    const printed = box.git(['commit', '--allow-empty', '-m', 'Queue in a table']);
    const far = ['one', 'two', 'three'].flatMap((word) => [user(`Task ${word}`), assistant(`Did ${word}`)]);
    return [user('Simplify'), tool('Bash', { command: 'git commit' }, printed), assistant(ANSWER), ...far];
  });
  for (const { id, content } of box.recall('get', (await round()).candidates[0].id, '--context', '9').memories)
    ids[content] = id;
  const [{ commits, matches }] = (await round()).candidates;
  const { memories } = await pick(choose(ids.Simplify), choose(ids['Did one']), choose(commits[0]));
  assert.deepEqual(
    memories.map(({ content }) => content),
    ['Simplify', 'Did one', 'Queue in a table'],
  );
  assert.deepEqual(
    memories[0].matches,
    matches.map((match) => ({ ...match, related: true })),
  );
  await assert.rejects(pick(choose(ids['Did three'])), { code: 'PROTOCOL_ERROR' });
});

test('history is narrowed to the sentences that are quoted, and a saved memory stays whole', async () => {
  const note = `No broker. ${filler('n', 3)}`;
  const { round, pick } = project([assistant(`${filler('a', 9)} ${ANSWER} ${filler('b', 9)}`)], notes({ note }));
  const { id } = (await round()).candidates.find(({ kind }) => kind === 'turn');
  const report = await pick(
    { ...choose(id), passage: 'the broker was ... a table' },
    { ...choose('note'), passage: 'No broker' },
  );
  assert.deepEqual(
    report.memories.map(({ content }) => content),
    [ANSWER, note],
  );
  assert.match(reportText(report), new RegExp(`^Passage: ${ANSWER.length} of \\d+ characters$`, 'm'));
  await assert.rejects(pick({ ...choose(id), passage: 'never said' }), { code: 'PROTOCOL_ERROR', message: /not in/ });
});

test('a document is narrowed to its passage too, and a report says that a note was not', async () => {
  const text = `${filler('a', 9)} ${ANSWER} ${filler('b', 9)}`;
  const { round, pick } = project([], { 'AGENTS.md': `# Queue\n\n${text}`, ...notes({ note: `${text} Noted.` }) });
  const { id } = (await round()).candidates.find(({ source }) => source === 'docs');
  const [document, note] = await Promise.all(
    [id, 'note'].map((each) => pick({ ...choose(each), passage: 'the broker was ... a table' })),
  );
  assert.deepEqual([document.memories[0].content, document.warnings], [ANSWER, []]);
  assert.deepEqual([note.memories[0].passage, note.warnings[0].code], [undefined, 'passage_ignored']);
});

test('a selected reply that says little by itself comes with what it answers', async () => {
  const proposal = 'Shall I remove the broker?';
  const { box, round, pick } = project([
    user('Simplify'),
    assistant(`${filler('a', 60)} ${proposal}`),
    user('yes, do that'),
    assistant('It is gone.'),
    user('Never add a broker: jobs must commit with their order, in one Postgres transaction'),
  ]);
  const { memories } = box.recall('get', (await round()).candidates[0].id, '--context', '9');
  const [, asked, yes, , rule] = memories.map(({ id }) => choose(id));
  const report = await pick(yes, rule);
  assert.deepEqual(
    report.memories.map(({ content, replies_to: lead }) => [content.slice(0, 3), lead?.id]),
    [
      ['yes', asked.id],
      ['Nev', undefined],
    ],
  );
  assert.match(reportText(report), new RegExp(`It answers ${asked.id}:\n\`\`\`\n….*remove the broker\\?\n`));
  assert.equal((await pick(yes, asked)).memories[0].replies_to, undefined);
});

test('a commit shows its paths, and a bare merge or a turn that holds none of the query is no candidate', async () => {
  const { box, round } = project([assistant(ANSWER), user('Sounds good to me')]);
  commit(box, 'Merge pull request #7 from me/queue\n\nReplace the broker', { 'a.go': '' });
  commit(box, 'Leave the broker out of the build', { 'queue/jobs.go': '' });
  const asked = request(['broker dropped', 'broker build']);
  const data = await explore(asked, within(box));
  assert.deepEqual(data.candidates.map(({ excerpt }) => excerpt).sort(), ['Leave the broker out of the build', ANSWER]);
  assert.match(roundText(data), /^- git-\w+ \| commit .* \| changed: queue\/jobs\.go$/m);
  assert.match(roundText(await explore(request(['pull request #7', 'zebra']), within(box))), /> Merge pull request #7/);
  assert.ok((await round()).candidates.every(({ type }) => type !== 'user'));
});

test('a search for a numbered pull request says when no result names it', async () => {
  const { box } = project([assistant('Opened PR #44 in 45 seconds.'), assistant('See the PR at a/b/pull/46 too.')]);
  const { searches } = await explore(request(['PR #45', 'PR #44', 'PR 46']), within(box));
  assert.deepEqual(
    searches.map(({ hint, result_count: count }) => count && hint?.slice(0, 20)),
    ['No result names #45.', undefined, undefined],
  );
});

test('a passage is the shortest that its first and last words enclose', async () => {
  const { round, pick } = project([assistant(`The broker was slow. ${filler('a', 9)} ${ANSWER}`)]);
  const [{ id }] = (await round()).candidates;
  const { memories } = await pick({ ...choose(id), passage: 'the broker was ... a table' });
  assert.equal(memories[0].content, ANSWER);
});

test('a chosen passage is the last to be shortened, and the report says when it was', async () => {
  const long = (n) => `Intro ${n}. ${ANSWER} ${filler(`a${n}`, 85)} The end.`;
  const { round, pick } = project([1, 2, 3, 4, 5].map((n) => assistant(long(n))));
  const ids = (await round()).candidates.map(({ id }) => id);
  const quoted = (id) => ({ ...choose(id), passage: 'the broker was ... the end' });
  const one = await pick(quoted(ids[0]), ...ids.slice(1).map((id) => choose(id)));
  assert.deepEqual([one.memories[0].content.endsWith('The end.'), one.warnings], [true, []]);
  const all = await pick(...ids.map(quoted));
  assert.deepEqual(
    all.warnings.map(({ code }) => code),
    ['passage_shortened'],
  );
  assert.ok([one, all].every((report) => Buffer.byteLength(reportText(report)) < 9000));
});

test('a report of history stays under 9,000 bytes, and one of long notes says that it does not', async () => {
  const long = (n) => `${filler(`a${n}`, 45)} ${ANSWER} ${filler(`b${n}`, 45)}`;
  const five = [1, 2, 3, 4, 5];
  const { round, pick } = project(
    five.map((n) => assistant(long(n))),
    notes(Object.fromEntries(five.map((n) => [`n${n}`, long(n)]))),
  );
  const { candidates } = await round();
  const [history, saved] = await Promise.all(
    ['turn', 'memory'].map((kind) =>
      pick(...candidates.filter((each) => each.kind === kind).map(({ id }) => choose(id))),
    ),
  );
  assert.ok(Buffer.byteLength(reportText(history)) < 9000);
  assert.deepEqual(
    history.memories.map(({ content, passage }) => content.includes(ANSWER) && passage.of),
    five.map((n) => long(n).length),
  );
  assert.deepEqual([history.warnings, saved.warnings.map(({ code }) => code)], [[], ['long_report']]);
  assert.deepEqual(saved.memories.map(({ content }) => content).sort(), five.map(long));
});

test('a miscopied id gets the near one named, and quoted numbers and capitals are accepted', async () => {
  const { box, pick } = project([], notes({ 'queue-backend': 'No broker.' }));
  for (const id of ['Queue-Backend', 's1#1', 'queue_backend', 'queue-bakend', '`queue-backend`']) {
    await assert.rejects(pick(choose(id)), { code: 'PROTOCOL_ERROR', message: /Did you mean queue-backend\?/ }, id);
  }
  await assert.rejects(pick(choose('other')), { message: /leave it out/ });
  const asked = request([{ query: 'broker', limit: '5' }, 'queue'], { select: [choose('queue-backend', 'Direct')] });
  assert.equal((await select(asked, within(box))).memories[0].classification, 'direct');
});

test('damaged lines in many logs take one short line of text, and doctor names each', async () => {
  const { box, path, pick } = project([user('broker')]);
  const paths = [path, claudeTranscript(box, [user('other')])];
  for (const each of paths) appendFileSync(each, '{"cut\n');
  const report = await pick();
  assert.equal(report.warnings.length, 2);
  assert.deepEqual(reportText(report).match(/^Warning.*/gm), [
    'Warning: Damaged lines in some logs were skipped; see recall doctor.',
  ]);
  const { stdout } = box.call('recall', ['doctor', '--text']);
  assert.ok(paths.every((each) => stdout.includes(each)));
});

test('a passage is one span within its size, and any sentence can be found by quoting it', () => {
  const word = fc.constantFrom('queue', 'End.', '\n\n', '\n- item', '队列。', 'İ😀', 'x'.repeat(90), '1.', '?');
  check(
    fc.property(fc.array(word, { minLength: 1, maxLength: 80 }), fc.nat(300), fc.nat(), (words, size, at) => {
      const text = `A ${words.join(' ')}`.trim();
      const spot = at % text.length;
      const { start, end } = bestPassage(text, [{ start: spot, end: spot + 1, key: '', weight: 1 }], size);
      assert.ok(start >= 0 && start <= end && end - start <= size);
      const sentences = splitSentences(text).map((span) => text.slice(span.start, span.end));
      const quoted = sentences[at % sentences.length];
      assert.equal(findPassage(text, quoted) !== undefined, /[\p{L}\p{N}]/u.test(quoted));
    }),
    400,
  );
});
