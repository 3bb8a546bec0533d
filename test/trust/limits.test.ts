import assert from 'node:assert/strict';
import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { assertFails, choose, ids, note, notes, request, sortedContents } from '../support/recall.ts';
import { jsonl, ROOT, scratch } from '../support/scratch.ts';

const MB = 2 ** 20;
const CAPS = { node: ['--max-old-space-size=256', '--require', join(ROOT, 'test/support/cpu-limit.cjs')] };
const small = scratch(notes({ a: 'queue' }));
const send = (input) => small.run('recall', ['explore', '--input', '-'], { ...CAPS, input });
const BOMB = `a0: &a0 [x, x, x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`).join('')}`;

test('a request may take 1 MB and no more', () => {
  const body = JSON.stringify(request(['queue', 'job']));
  assert.equal(send(body.padEnd(MB)).status, 0);
  assertFails(send(body.padEnd(MB + 1)), 'LIMIT_EXCEEDED', /1 MB/);
});

test('a query may take 2,000 characters and no more', () => {
  assert.equal(small.run('recall', ['search', '𠮷'.repeat(2000)], CAPS).status, 0);
  assertFails(small.run('recall', ['search', 'a'.repeat(2001)], CAPS), 'LIMIT_EXCEEDED', /2000 characters/);
});

test('a Markdown file over 16 MB and a folder over 32 deep are passed over by name', () => {
  const deep = (levels) => `.memory/${'d/'.repeat(levels)}`;
  const box = scratch({
    '.memory/huge.md': 'queue huge',
    [`${deep(32)}a.md`]: 'queue within',
    [`${deep(33)}b.md`]: 'queue beyond',
  });
  truncateSync(box.path('.memory/huge.md'), 16 * MB + 1);
  const { results, errors, warnings, coverage } = box.recall('search', 'queue', CAPS);
  assert.deepEqual([sortedContents(results), coverage], [['queue within'], 'partial']);
  assert.match(errors[0].message, /huge\.md.*16 MB/);
  assert.match(warnings[0].message, /32 folders deep/);
});

test('a transcript line over 64 MB costs that line, in a file larger than the memory allowed', () => {
  const box = scratch();
  const path = claudeTranscript(box, [claudeLine.user('queue before')]);
  truncateSync(path, statSync(path).size + 300 * MB);
  appendFileSync(path, `\n${jsonl([claudeLine.user('queue after')])}`);
  const { results, warnings } = box.recall('search', 'queue', CAPS);
  assert.deepEqual(sortedContents(results), ['queue after', 'queue before']);
  assert.match(warnings[0].message, /1 over 64 MB/);
});

for (const [what, input, code = 'VALIDATION_ERROR'] of [
  ['an alias bomb', BOMB],
  ['an alias that holds itself', 'objective: a\nexplore: &a [*a, *a]'],
  ['90,000 keys', Array.from({ length: 90_000 }, (_, n) => `k${n}: 1`).join('\n')],
  ['unclosed brackets', '['.repeat(MB)],
  ['deep JSON', '['.repeat(MB / 2) + ']'.repeat(MB / 2)],
  ['300,000 wrong values', JSON.stringify(request(Array(300_000).fill(1))), 'LIMIT_EXCEEDED'],
]) {
  test(`a request of ${what} is refused in a few words`, () =>
    assert.ok(assertFails(send(input), code).message.length < 1000));
}

test("bombs in a note and in a repository's settings cost nothing else", () => {
  const box = scratch({ '.memory/bomb.md': `---\n${BOMB}tags: *a30\n---\nqueue` });
  const keys = Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [`k${n}`, 1]));
  for (const settings of [
    BOMB,
    '['.repeat(MB),
    JSON.stringify({ sources: keys }),
    JSON.stringify({ paths: Object.keys(keys) }),
  ]) {
    const { stdout, data } = box.write({ '.memory/config.yaml': settings }).run('recall', ['search', 'queue'], CAPS);
    assert.deepEqual(sortedContents(data.results), ['queue']);
    assert.ok(stdout.length < 5000);
  }
});

test('an endless working directory in a transcript is placed in time', () => {
  const box = scratch();
  claudeTranscript(box, [claudeLine.user('queue')], {
    cwd: box.path('a/'.repeat(20_000)),
    folder: '~/.claude/projects/deep',
  });
  assert.equal(box.recall('search', 'queue', '--all-projects', CAPS).results[0].project, box.project);
});

const SLOW = [
  ' ',
  '\n',
  'a',
  'aB',
  'a/',
  'a.',
  '../',
  '*',
  '`',
  '[',
  '](',
  '<',
  '> ',
  '- ',
  '#',
  '\\',
  ':1',
  '=',
  'token=',
  '://a:',
  'eyJa.',
  '-----BEGIN ',
  'recall --a ',
  'superseded by ',
  '\u0301',
  '数',
];
const runOf = (unit, length) => unit.repeat(Math.floor(length / unit.length));

const SLOW_VALUES = SLOW.map((unit) => `${runOf(unit, 1990)}!x`);

function assertSearches(box, searches) {
  const { status, stdout } = box.run('recall', ['search', '--input', '-', '--text'], {
    ...CAPS,
    input: JSON.stringify({ searches }),
  });
  assert.deepEqual([status, /_ERROR/.test(stdout)], [0, false]);
}

test('queries made to slow a regular expression are answered in time', () =>
  assertSearches(
    small,
    SLOW_VALUES.map((query) => ({ query })),
  ));

test('text made to slow a regular expression is read, searched and reported in time', () => {
  const box = scratch();
  const texts = SLOW.map((unit) => `queue ${runOf(unit, 100_000)}!x`);
  for (const [n, text] of texts.entries()) {
    const field = `${runOf(SLOW[n], 3000)}!x`;
    box.write({
      [`.memory/${n}.md`]: note(text, {
        id: `n${n}`,
        title: field,
        tags: [field],
        paths: [field],
        supersedes: [field],
        updated: field,
      }),
      [`docs/adr/${n + 1}-record.md`]: `# Record\n\nStatus: ${text}`,
    });
  }
  claudeTranscript(
    box,
    texts.flatMap((text) => [claudeLine.user(text), claudeLine.bash(text)]),
  );
  assert.deepEqual(box.recall('index', CAPS).errors, []);
  assertSearches(
    box,
    SLOW_VALUES.flatMap((text) => [
      { query: text },
      { query: text, literal: true },
      { query: 'queue', limit: 1, paths: text, specific_tags: text },
    ]),
  );
  assert.equal(box.run('recall', ['get', '--text', ...SLOW.map((_, n) => `n${n}`)], CAPS).status, 0);
  const select = ids(box.recall('search', 'queue', '--limit', '5', CAPS).results).map((id) => choose(id));
  assert.equal(box.recall('select', JSON.stringify(request(['queue', 'x'], { select })), CAPS).status, 'found');
});
