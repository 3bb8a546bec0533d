import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cut } from '../../src/text/cut.ts';

const prose = (size) => 'The queue drains slowly. '.repeat(size / 25).trim();
const piecesOf = (text, pack = false) =>
  cut(text, { pack }).map((piece) => ({ ...piece, content: text.slice(piece.start, piece.end) }));
const partsOf = (text, pack) => piecesOf(text, pack).map(({ part }) => part);

test('a note is cut at its highest headings, and deeper only where a section is too long', () => {
  const text = `## Context\n${prose(500)}\n### Detail\n${prose(500)}\n## Decision\n${prose(2000)}\n### Risks\n${prose(2000)}`;
  assert.deepEqual(partsOf(text), ['context', 'decision', 'risks']);
  assert.deepEqual(piecesOf(text)[2].headings, ['Decision', 'Risks']);
});

test('a title and a status join the section after them', () => {
  const pieces = piecesOf(
    `# Queue\n\n## Status\n\nAccepted\n\n## Context\n${prose(2000)}\n## Decision\n${prose(2000)}`,
  );
  assert.deepEqual(
    pieces.map(({ part }) => part),
    ['context', 'decision'],
  );
  assert.match(pieces[0].content, /^# Queue/);
});

test('a part keeps its name when another section grows', () => {
  const note = (size) =>
    `# API\n${prose(100)}\n## Notes\n${prose(size)}\n# Jobs\n${prose(2000)}\n## Notes\n${prose(2000)}`;
  assert.deepEqual(partsOf(note(2950)), ['api', 'notes', 'jobs', 'jobs-notes']);
  assert.match(partsOf(note(4000)).join(' '), /^api notes-\w{4} notes-[\w-]+ jobs jobs-notes$/);
});

test('a part without a heading of its own never passes its name to other text', () => {
  const items = (from, to) =>
    Array.from({ length: to - from }, (_, at) => `- Item ${from + at}. ${prose(120)}\n`).join('');
  const [before, after] = [items(30, 90), items(0, 90)].map(
    (text) => new Map(piecesOf(text).map(({ part, content }) => [part, content])),
  );
  assert.ok(before.size > 2);
  for (const [part, content] of before) assert.equal(after.get(part) ?? content, content);
});

for (const newline of ['\n', '\r\n']) {
  test(`a fence stays whole, and a comment in it is no heading, with ${JSON.stringify(newline)}`, () => {
    const fence = `\`\`\`sh\n${'# step\n\nmake all\n'.repeat(120)}\`\`\``.replaceAll('\n', newline);
    const pieces = piecesOf([prose(1500), fence, prose(1500)].join(newline + newline));
    assert.equal(pieces.length, 3);
    assert.equal(pieces[1].content, fence);
  });
}

test('a list is cut between its items, and a paragraph between its sentences', () => {
  const list = `- ${prose(200)}\n  - nested ${prose(200)}\n`.repeat(30);
  for (const { content } of piecesOf(list)) assert.match(content, /^- The/);
  for (const { content } of piecesOf(prose(10_000))) assert.match(content, /^The.*\.$/);
});

test('a message is packed, and no piece ends with a heading', () => {
  const pieces = piecesOf(`## Step\n\n${prose(800)}\n\n`.repeat(7), true);
  assert.deepEqual(
    pieces.map(({ part }) => part),
    ['1', '2', '3'],
  );
  for (const { content } of pieces) assert.match(content, /^## Step.*\.$/s);
});

test('headings are found far into a large text', () => {
  const text = Array.from({ length: 400 }, (_, at) => `## Topic ${at}\n${prose(2000)}\n`).join('');
  assert.deepEqual(
    partsOf(text),
    Array.from({ length: 400 }, (_, at) => `topic-${at}`),
  );
});

test('text made to slow a parser is cut all the same', { timeout: 120_000 }, () => {
  for (const unit of ['> # a\nb\n', '[a\n', '- ', '`', '# a\n', '😀']) {
    assert.ok(cut(unit.repeat(300_000 / unit.length), { pack: false }).length >= 100);
  }
});
