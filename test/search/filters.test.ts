import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { assertFails, corruptOpencode, GLOBAL_NOTES, ids, note, notes, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const yesterday = new Date(Date.now() - 86_400_000).toISOString();
const box = scratch({
  ...notes({
    a: [
      'A: queue at postgres://Host:5433',
      {
        type: 'decision',
        tags: ['Git Worktrees', 'db'],
        importance: 5,
        confidence: 2,
        updated: '2024-01-10',
        paths: ['src/jobs/'],
      },
    ],
    b: [
      'B: queue in src/web/app.ts now',
      { type: 'lesson', tags: ['db'], importance: 2, confidence: 5, updated: yesterday },
    ],
  }),
  'docs/adr/0001-c.md': 'C: queue postgres host 5433',
  [`${GLOBAL_NOTES}/d.md`]: note('D: queue for any project', { updated: '2024-02-10T12:00:00Z' }),
});
const said = (text) => claudeLine.user(text, { timestamp: '2023-06-01T10:00:00Z' });
claudeTranscript(
  box,
  [1, 2, 3, 4, 5].map((n) => said(`T: queue turn number ${n}`)),
  { session: 'chat' },
);

const letters = (results) =>
  results
    .map(({ content }) => content[0])
    .sort()
    .join('');
const batch = (searches) => box.recall('search', '--input', '-', { input: JSON.stringify({ searches }) }).results;
const flagsOf = ({ query, ...keys }) => [
  ...(query ? [query] : []),
  ...Object.entries(keys).flatMap(([key, value]) => {
    const flag = `--${{ tags: 'tag', paths: 'path' }[key] ?? key.replace('_', '-')}`;
    return value === true ? [flag] : [value].flat().flatMap((each) => [flag, `${each}`]);
  }),
];

const CASES = [
  [{}, 'ABCDTTTTT'],
  [{ query: 'postgres://Host:5433', literal: true }, 'A'],
  [{ query: 'postgres://host:5433', literal: true }, ''],
  [{ query: '"queue" AND (NOT* -x:', kind: 'memory' }, 'ABCD'],
  [{ query: '?!' }, ''],
  [{ tags: ['DB', 'git worktrees'] }, 'A'],
  [{ tags: 'ｄｂ', type: 'ｌｅｓｓｏｎ' }, 'B'],
  [{ tags: 'worktrees' }, ''],
  [{ specific_tags: ['worktrees', 'db'] }, 'A'],
  [{ specific_tags: 'work' }, ''],
  [{ specific_tags: 'worktrees-db' }, ''],
  [{ type: ['decision', 'Lesson'] }, 'ABC'],
  [{ kind: 'turn', per_session: 1 }, 'T'],
  [{ source: ['adr', 'claude-code'] }, 'CTTTTT'],
  [{ scope: 'global' }, 'D'],
  [{ min_importance: 3, min_confidence: 0, kind: 'memory' }, 'ACD'],
  [{ min_confidence: 4 }, 'B'],
  [{ session: 'chat' }, 'TTTTT'],
  [{ since: '14d' }, 'B'],
  [{ since: '2024-01-10', until: '2024-02-10' }, 'AD'],
  [{ since: 20240111, until: '2024/02/10' }, 'D'],
  [{ since: Date.UTC(2024, 0, 1), until: '2024-02-10T12:30+01:00' }, 'A'],
  [{ query: undefined, paths: 'src/jobs/retry.ts' }, 'A'],
  [{ paths: ['./src/web/'] }, 'B'],
  [{ query: undefined, paths: 'src/job' }, ''],
  [{ limit: 1, type: 'lesson' }, 'B'],
].map(([keys, expected]) => [{ query: 'queue', ...keys }, expected]);
const byKey = batch(CASES.map(([search]) => search));

for (const [at, [search, expected]] of CASES.entries()) {
  test(`${JSON.stringify(search)} finds the same by key and by flag`, () => {
    assert.equal(letters(byKey[at].data.results), expected);
    assert.deepEqual(ids(box.recall('search', ...flagsOf(search)).results), ids(byKey[at].data.results));
  });
}

test('a literal search finds an accented letter, whether it is one character or two', () => {
  const [one, two] = ['caf\u00e9', 'cafe\u0301'];
  const accents = scratch(notes({ one: `The ${one}.`, two: `Our ${two}.`, plain: 'A cafe.' }));
  for (const typed of [one, two])
    assert.deepEqual(ids(accents.recall('search', '--literal', typed).results).sort(), ['one', 'two']);
});

test('a bad value is refused by name', () => {
  const bad = [
    { query: ' ' },
    { limit: 0 },
    { limit: 101 },
    { limit: 1.5 },
    { min_importance: 6 },
    { min_confidence: -1 },
    { per_session: 0 },
    { kind: 'note' },
    { source: 'nowhere' },
    { scope: 'world' },
    { tags: [''] },
    { session: '' },
    { since: '2026-02-30' },
    { until: '01/02/2026' },
    { since: 1772582400 },
    { since: '2026-03-04', until: '2026-03-01' },
  ];
  for (const { index, error } of batch(bad.map((keys) => ({ query: 'queue', ...keys })))) {
    assert.equal(error?.code, 'VALIDATION_ERROR', JSON.stringify(bad[index]));
    assert.ok(error.message.includes(Object.keys(bad[index])[0]), error.message);
  }
});

test('a result is a whole memory with its rank, score, match and snippet', () => {
  const { results, missing_terms: missing } = box.recall(
    'search',
    'postgres',
    'zebra',
    '--type',
    'decision',
    '--source',
    'notes',
  );
  const [{ rank, score, match, snippet, ...memory }] = results;
  assert.deepEqual([rank, match, snippet, missing], [1, 'terms', memory.content, ['zebra']]);
  assert.deepEqual(Object.keys(score), ['final', 'text', 'importance', 'confidence', 'query_share']);
  assert.deepEqual(memory, {
    id: 'a',
    kind: 'memory',
    type: 'decision',
    title: memory.content,
    content: 'A: queue at postgres://Host:5433',
    tags: ['Git Worktrees', 'db'],
    importance: 5,
    confidence: 2,
    source: 'notes',
    scope: 'project',
    session: null,
    updated_at: '2024-01-10T00:00:00.000Z',
    origin: { path: box.path('.memory/a.md'), line: 10, end_line: 10 },
    notices: [],
    paths: ['src/jobs/'],
  });
});

test('nothing found is a success, with a hint that names the filter at fault', () => {
  const { results, coverage, hint } = box.recall('search', 'queue', '--tag', 'absent');
  assert.deepEqual([results, coverage], [[], 'complete']);
  assert.match(hint, /tags filter/);
});

test('one corrupt store leaves the others answering, and no answer hides it', () => {
  const broken = corruptOpencode(scratch(notes({ a: 'queue' })));
  const { results, coverage, errors } = broken.recall('search', 'queue');
  assert.deepEqual([ids(results), coverage], [['a'], 'partial']);
  const [{ message, ...error }] = errors;
  assert.deepEqual(error, {
    code: 'STORE_ERROR',
    source: 'opencode',
    path: broken.path('~/.local/share/opencode/opencode.db'),
  });
  assert.match(message, /opencode: false/);
  assert.match(textOf(broken, 'search', 'zebra'), /could not be read.*Error \(opencode/s);
});

test('when no store can be read the call fails, and when there is none it succeeds', () => {
  const empty = scratch();
  const { results, sources, coverage, hint } = empty.recall('search', 'queue');
  assert.deepEqual([results, sources, coverage], [[], [], 'complete']);
  assert.match(hint, /doctor/);
  assertFails(corruptOpencode(empty).call('recall', ['search', 'queue']), 'STORE_ERROR', /No store could be read/);
});

test('--path takes a path from the working directory too', () => {
  const box = scratch({ 'src/jobs/retry.ts': '', ...notes({ a: ['Twice.', { paths: ['src/jobs/retry.ts'] }] }) });
  for (const path of ['./retry.ts', 'retry.ts', '../jobs', 'src/jobs/retry.ts']) {
    assert.deepEqual(ids(box.recall('search', '--path', path, { cwd: box.path('src/jobs') }).results), ['a'], path);
  }
});
