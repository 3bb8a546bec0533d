import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readDate } from '../../src/readers/markdown/dates.ts';
import { parseDocument } from '../../src/readers/markdown/document.ts';
import { splitIntoBlocks } from '../../src/text/outline.ts';

function parse(text) {
  const warnings = [];
  return { ...parseDocument(text, (_code, message) => warnings.push(message)), warnings };
}

for (const [name, text, fields, body, warnings = 0] of [
  ['blank lines above', '\n\n---\nID: 007\n---\n\nText\n', { id: '007' }, 'Text'],
  [
    'a colon in a value',
    '---\ntitle: Rule: never\ntags:\n  - a\n---\nText',
    { title: 'Rule: never', tags: ['a'] },
    'Text',
  ],
  ['a hash in a title', '---\ntitle: Fix #12\n---\nText', { title: 'Fix #12' }, 'Text'],
  ['tabs and no space', '---\ntype:lesson\ntags:\n\t- a\n---\nText', { type: 'lesson', tags: ['a'] }, 'Text'],
  ['a comment', '---\n# ours\ntype: fact # usual\n---\nText', { type: 'fact' }, 'Text'],
  ['no-break spaces', '---\nid:\u00a0a\ntags:\n\u00a0\u00a0-\u00a0b\n---\nText', { id: 'a', tags: ['b'] }, 'Text'],
  ['no keys', '---\n---\nText', {}, 'Text'],
  ['no closing line', '---\ntitle: A\nWarning: hot\n\nText', { title: 'A' }, 'Warning: hot\n\nText', 1],
  [
    'no closing line, and a rule later',
    '---\nid: a\n\nSome text.\n\n---\nMore',
    { id: 'a' },
    'Some text.\n\n---\nMore',
    1,
  ],
  [
    'a stray line',
    '---\nid: a\nstray words\ntype: fact\n---\nText',
    { id: 'a', type: 'fact' },
    'stray words\ntype: fact\n---\nText',
    1,
  ],
  ['rules around prose', '---\nSome text.\n---\nMore', {}, '---\nSome text.\n---\nMore'],
]) {
  test(`frontmatter with ${name}`, () => {
    const document = parse(text);
    assert.deepEqual([document.fields, document.body, document.warnings.length], [fields, body, warnings]);
  });
}

test('an alias bomb is not expanded, and costs no other key', { timeout: 60_000 }, () => {
  const levels = Array.from({ length: 12 }, (_, at) => `k${at + 1}: &k${at + 1} [${Array(9).fill(`*k${at}`)}]`);
  const { fields, body, warnings } = parse(`---\ntitle: Kept\nk0: &k0 [a]\n${levels.join('\n')}\n---\nText`);
  assert.deepEqual([fields.title, body], ['Kept', 'Text']);
  assert.ok(JSON.stringify(fields).length < 2000);
  assert.match(warnings[0], /aliases/);
});

test('deep brackets and endless frontmatter keep their text', { timeout: 60_000 }, () => {
  assert.equal(parse(`---\ntags: ${'['.repeat(20_000)}\n---\nText`).body, 'Text');
  assert.match(parse(`---\n${'key: value\n'.repeat(100_000)}---\nText`).body, /Text$/);
});

test('dates are read as people spell them, in UTC', async () => {
  const spellings = ['2026-03-14', '2026/3/14', '20260314', '14.03.2026', '3/14/2026', '14/03/26', 'March 14, 2026'];
  for (const written of [
    ...spellings,
    '14th March 2026',
    '14-Mar-2026',
    '2026年3月14日',
    '2026-03-14T02:00+02:00',
    '1773446400',
  ]) {
    assert.equal(await readDate(written, assert.fail), Date.UTC(2026, 2, 14), written);
  }
  assert.equal(await readDate('Sat, 14 Mar 2026 09:30:00 +0100', assert.fail), Date.UTC(2026, 2, 14, 8, 30));
});

test('a date that is unclear is not guessed', async () => {
  for (const written of ['03/04/2026', 'yesterday', '2026-02-30', 'soon']) {
    const warnings = [];
    assert.equal(await readDate(written, (_code, message) => warnings.push(message)), undefined, written);
    assert.ok(warnings[0].includes(written));
  }
});

test('a fact list gives its items and its prose', () => {
  assert.deepEqual(splitIntoBlocks('# Rules\nIntro\n\nMore\n\n- one\n  - nested\n2. two\n'), [
    { content: 'Intro\n\nMore', line: 2, headings: ['Rules'], isItem: false },
    { content: 'one\n  - nested', line: 6, headings: ['Rules'], isItem: true },
    { content: 'two', line: 8, headings: ['Rules'], isItem: true },
  ]);
});
