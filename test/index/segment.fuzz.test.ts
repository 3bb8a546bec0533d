import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ROLES } from '../../src/contract/roles.ts';
import { compoundKey, fileKey, mayBeCompound } from '../../src/index/keys.ts';
import { DamagedSegment } from '../../src/index/segment/format.ts';
import { decodeOccurrences } from '../../src/index/segment/postings.ts';
import { bytesInMemory, Segment } from '../../src/index/segment/reader.ts';
import { Vocabulary } from '../../src/index/segment/vocabulary.ts';
import { SegmentWriter } from '../../src/index/segment/writer.ts';
import { countIn, countOccurrences } from '../../src/search/ranking/bm25.ts';
import { WEIGHTS } from '../../src/search/weights.ts';
import { termOf } from '../../src/text/stem.ts';
import { tokenize, wordsOf } from '../../src/text/tokens.ts';
import { check } from '../support/property.ts';

const content = fc
  .array(fc.oneof(fc.lorem(), fc.string(), fc.string({ unit: 'binary' })), { maxLength: 12 })
  .map((parts) => parts.join(' '));
const rows = fc.array(
  fc.record(
    {
      facet: fc.record(
        {
          kind: fc.constantFrom('memory', 'turn'),
          type: fc.string(),
          role: fc.constantFrom(...Object.keys(ROLES)),
          scope: fc.constant('project'),
        },
        { noNullPrototype: true },
      ),
      stored: fc.record({ id: fc.string(), content }, { noNullPrototype: true }),
      time: fc.oneof(fc.nat(), fc.constant(Number.NaN)),
      position: fc.nat(),
      piece: fc.nat(9),
      step: fc.nat(9),
      idHash: fc.maxSafeNat(),
      textHash: fc.maxSafeNat(),
    },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 20 },
);

function written(added) {
  const writer = new SegmentWriter(new Vocabulary());
  for (const row of added) writer.add(row);
  return writer.finish();
}

function readAll(bytes) {
  const segment = new Segment('s', bytesInMemory(bytes));
  const open = new Uint8Array(segment.footer.count).fill(1);
  function places(term) {
    const pairs = decodeOccurrences([{ bytes: segment.postings(term), base: 0 }], open);
    return [...pairs].flatMap((code, at, all) => (at % 2 ? [[all[at - 1], code >> 2]] : []));
  }
  return {
    rows: [...open.keys()].map((row) => segment.row(row)),
    terms: new Map(segment.terms('').map((term) => [term, places(term)])),
  };
}

test('a segment gives back its rows, and the position of each word', () =>
  check(
    fc.property(rows, (added) => {
      const terms = new Map();
      for (const [row, { stored }] of added.entries()) {
        for (const [position, token] of tokenize(stored.content).entries()) {
          const keys = !token.parts.length && mayBeCompound(token.word) ? [compoundKey(token.word) + token.word] : [];
          for (const term of [...wordsOf(token), ...keys].map(termOf))
            terms.set(term, [...(terms.get(term) ?? []), [row, position]]);
        }
      }
      assert.deepEqual(readAll(written(added)), { rows: added, terms });
    }),
  ));

test('counting gives the occurrences of each open row, however many and wherever they stand', () =>
  check(
    fc.property(rows, fc.array(fc.tuple(fc.nat(300), fc.nat(2), fc.boolean()), { minLength: 20 }), (added, counts) => {
      const withWord = ({ stored, ...row }, at) => {
        const [content, label] = counts[at].map((count) => 'zqx '.repeat(count));
        return { ...row, stored: { ...stored, content, label } };
      };
      const bytes = new Segment('s', bytesInMemory(written(added.map(withWord)))).postings(termOf('zqx')) ?? [];
      const open = Uint8Array.from(added, (_, at) => counts[at][2]);
      const found = decodeOccurrences([{ bytes, base: 0 }], open);
      const counted = countOccurrences([{ found, counts: 1 }]);
      assert.deepEqual(
        added.map((_, at) => countIn(counted, at)),
        added.map((_, at) => open[at] * (counts[at][0] + WEIGHTS.label * counts[at][1])),
      );
    }),
  ));

test('a long list gives the same occurrences, whichever rows are asked for', () =>
  check(
    fc.property(
      rows,
      fc.array(fc.tuple(fc.oneof(fc.nat(2), fc.nat(200)), fc.nat(9)), { minLength: 100, maxLength: 200 }),
      fc.nat(10),
      fc.nat(50),
      ([row], counts, asked, base) => {
        const added = counts.map(([count]) => ({ ...row, stored: { id: '', content: 'zqx '.repeat(count) } }));
        const bytes = new Segment('s', bytesInMemory(written(added))).postings(termOf('zqx'));
        const marks = Uint8Array.from([...Array(base).fill(1), ...counts.map(([, lot]) => lot < asked), 1]);
        const pairs = decodeOccurrences([{ bytes, base }], marks);
        const expected = counts.flatMap(([count, lot], at) =>
          Array.from({ length: lot < asked ? count : 0 }, (_, position) => [base + at, position * 4]).flat(),
        );
        assert.deepEqual([...pairs], expected);
      },
    ),
    30,
  ));

const piece = fc.oneof(
  fc.constantFrom(
    'Retry',
    'retries',
    'went',
    "don't",
    "we're",
    'C++',
    'é',
    'e\u0301',
    '日本',
    'ﬁ',
    '"',
    '\\',
    '\n',
    ' ',
    '_',
    '42',
    '%7C',
    '|',
    '\t',
  ),
  fc.string({ unit: fc.constantFrom(...'abcXY0'), minLength: 70, maxLength: 120 }),
  fc.string({ unit: 'binary', maxLength: 3 }),
);

test('a literal search finds any stretch of any text, also inside a word', () =>
  check(
    fc.property(rows, fc.array(piece, { minLength: 1 }), fc.nat(), fc.nat(20), ([row], pieces, place, length) => {
      const characters = [...pieces.join('')];
      const start = place % (characters.length || 1);
      const contents = ['filler '.repeat(3000), characters.join('')];
      const bytes = written(contents.map((text) => ({ ...row, stored: { id: '', content: text } })));
      const literal = characters.slice(start, start + 1 + length).join('');
      assert.ok([...new Segment('s', bytesInMemory(bytes)).findLiteral(literal)].includes(1));
    }),
    200,
  ));

test('a key keeps any character', () =>
  check(
    fc.property(rows, fc.array(piece), ([row], files) => {
      const segment = new Segment('s', bytesInMemory(written([{ ...row, step: 0, stored: { ...row.stored, files } }])));
      for (const term of files.map((file) => termOf(fileKey(file)))) {
        assert.ok(segment.postings(term));
        assert.ok(segment.terms(term.slice(0, -2)).includes(term));
      }
    }),
  ));

test('a damaged segment says so, or else reads as it was written', () =>
  check(
    fc.property(rows, fc.nat(), fc.integer({ min: 0, max: 255 }), (added, place, flips) => {
      const bytes = written(added);
      const at = place % bytes.length;
      const damaged = flips ? bytes.map((byte, index) => (index === at ? byte ^ flips : byte)) : bytes.subarray(0, at);
      const expected = readAll(bytes);
      try {
        assert.deepEqual(readAll(damaged), expected);
      } catch (error) {
        if (!(error instanceof DamagedSegment)) throw error;
      }
    }),
    200,
  ));
