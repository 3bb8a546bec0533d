import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { explore, get, list, reportText, search, select } from '../../src/library.ts';
import { check } from '../support/property.ts';
import { choose, ids, notes, request, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const box = scratch();
const options = within(box);
const words = fc
  .array(fc.constantFrom('queue', 'retry', 'cache', 'deploy', 'index', '数据库'), { minLength: 1, maxLength: 5 })
  .map((list) => list.join(' '));
const texts = fc.array(words, { minLength: 1, maxLength: 14 });
const searches = fc.array(fc.record({ query: words, limit: fc.integer({ min: 1, max: 10 }) }), {
  minLength: 2,
  maxLength: 3,
});

function stock(files) {
  rmSync(box.path('.memory'), { recursive: true, force: true });
  box.write(files);
}

// Every field of note 7 holds the mark `m7x`.
const marked = (list) =>
  notes(
    Object.fromEntries(list.map((text, n) => [`m${n}x`, [`${text} m${n}x`, { title: `m${n}x`, tags: [`m${n}x`] }]])),
  );

test('merging keeps every rank and score', () =>
  check(
    fc.asyncProperty(texts, searches, async (stored, asked) => {
      stock(marked(stored));
      const expected = {};
      for (const [at, input] of asked.entries()) {
        for (const { id, rank, score } of (await search(input, options)).results) {
          expected[id] = [...(expected[id] ?? []), { search: at + 1, rank, score }];
        }
      }
      const { candidates } = await explore(request(asked), options);
      assert.equal(candidates.length, Object.keys(expected).length);
      assert.deepEqual(Object.fromEntries(candidates.map(({ id, matches }) => [id, matches])), expected);
    }),
    25,
  ));

test('a report holds nothing of an unselected candidate', () =>
  check(
    fc.asyncProperty(texts, searches, fc.nat(), async (stored, asked, bits) => {
      stock(marked(stored));
      const { candidates } = await explore(request(asked), options);
      const chosen = ids(candidates)
        .filter((_, at) => (bits >> at) & 1)
        .slice(0, 5);
      const report = await select(request(asked, { select: chosen.map((id) => choose(id)) }), options);
      for (const form of [JSON.stringify(report), reportText(report)]) {
        assert.deepEqual(new Set(form.replaceAll(box.base, '').match(/m\d+x/g)), new Set(chosen));
      }
    }),
    25,
  ));

const block = fc.oneof(
  words.map((text) => `## ${text}`),
  fc.tuple(words, fc.integer({ min: 1, max: 200 })).map(([text, times]) => `${text}. `.repeat(times).trim()),
  fc.tuple(words, fc.integer({ min: 1, max: 80 })).map(([text, times]) => `- ${text}\n`.repeat(times).trim()),
  fc
    .tuple(words, fc.integer({ min: 1, max: 200 }))
    .map(([text, times]) => `\`\`\`\n${`${text}😀\n`.repeat(times)}\`\`\``),
);

test("each memory's content is a span of its file at its lines, and get gives a cut file whole", () =>
  check(
    fc.asyncProperty(
      fc.array(block, { minLength: 1, maxLength: 10 }),
      fc.constantFrom('\n', '\n\n', '\n\n\n'),
      async (blocks, gap) => {
        const body = blocks.join(gap);
        stock(notes({ file: body }));
        const lines = readFileSync(box.path('.memory/file.md'), 'utf8').split('\n');
        const pieces = ids((await list({ limit: 100 }, options)).memories);
        for (const { content, origin } of (await get({ ids: pieces }, options)).memories) {
          assert.ok(content.length <= 3000);
          assert.ok(
            lines
              .slice(origin.line - 1, origin.end_line)
              .join('\n')
              .includes(content),
          );
        }
        assert.equal((await get({ ids: ['file'] }, options)).memories[0].content, body);
      },
    ),
    25,
  ));
