import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, choose, GLOBAL_NOTES, ids, note, notes, request, step, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const box = scratch(
  notes({
    backend: [
      'The queue runs on Postgres.',
      { type: 'decision', title: 'Backend', tags: ['queue'], updated: '2026-03-04' },
    ],
    backoff: 'The queue retries with backoff.',
    letters: 'After five retries a job is a dead letter.',
  }),
);
const TWO = request(['queue', 'backoff']);
const run = (name, body, ...flags) => box.call('recall', [name, JSON.stringify(body), ...flags]);

test('explore gives one candidate for each id, with its rank and score in every search', () => {
  const data = step(box, 'explore', request(['queue', 'backoff zebra', { query: 'queue', tags: ['queue'] }]));
  assert.deepEqual(ids(data.candidates).sort(), ['backend', 'backoff']);
  assert.deepEqual(data.searches, [
    { search: 1, round: 'explore', query: 'queue', filters: {}, ok: true, result_count: 2, missing_terms: [] },
    {
      search: 2,
      round: 'explore',
      query: 'backoff zebra',
      filters: {},
      ok: true,
      result_count: 1,
      missing_terms: ['zebra'],
    },
    {
      search: 3,
      round: 'explore',
      query: 'queue',
      filters: { tags: ['queue'] },
      ok: true,
      result_count: 1,
      missing_terms: [],
    },
  ]);
  const { matches, ...backend } = data.candidates.find(({ id }) => id === 'backend');
  assert.deepEqual(
    matches.map(({ search }) => search),
    [1, 3],
  );
  assert.deepEqual(backend, {
    id: 'backend',
    kind: 'memory',
    type: 'decision',
    title: 'Backend',
    tags: ['queue'],
    source: 'notes',
    session: null,
    updated_at: '2026-03-04T00:00:00.000Z',
    notices: [],
    excerpt: 'The queue runs on Postgres.',
  });
  assert.deepEqual([data.sources, data.errors, data.warnings], [[{ source: 'notes', count: 3 }], [], []]);
});

test('validate lists only what its own search found, with the earlier ranks too', () => {
  const { candidates, searches } = step(box, 'validate', { ...TWO, validate: { query: 'retries' } });
  assert.deepEqual(
    searches.map(({ round }) => round),
    ['explore', 'explore', 'validate'],
  );
  const found = Object.fromEntries(candidates.map(({ id, matches }) => [id, matches.map(({ search }) => search)]));
  assert.deepEqual(found, { backoff: [1, 2, 3], letters: [3] });
});

test('a bad value fails its own search alone, and a search that finds nothing has a hint', () => {
  const data = step(box, 'explore', request([{ query: 'queue', since: 'lately' }, 'backoff', 'zebra']));
  const [bad, good, empty] = data.searches;
  assert.deepEqual([bad.ok, bad.result_count, bad.error.code], [false, 0, 'VALIDATION_ERROR']);
  assert.deepEqual([good.ok, empty.ok, ids(data.candidates), data.coverage], [true, true, ['backoff'], 'partial']);
  assert.match(empty.hint, /\w/);
});

const picks = (...names) => ({ ...TWO, select: names.map((id) => choose(id)) });
for (const [what, name, body, message] of [
  ['one exploration search', 'explore', request(['a']), /2 or 3/],
  ['four exploration searches', 'select', request(['a', 'b', 'c', 'd'], { select: [] }), /2 or 3/],
  ['a second validation search', 'validate', { ...TWO, validate: [{ query: 'a' }, { query: 'b' }] }, /one search/],
  ['an exploration limit over 10', 'explore', request(['a', { query: 'b', limit: 11 }]), /Search 2.*limit/],
  ['a validation limit over 10', 'validate', { ...TWO, validate: { query: 'b', limit: 11 } }, /Search 3.*limit/],
  ['a sixth selection', 'select', picks(...'abcdef'), /Keep 5/],
  ['a repeated selection', 'select', picks('backend', 'backend'), /twice/],
  ['an invented id', 'select', picks('backend', 'nothing'), /nothing is no candidate/],
  ['a memory that no listed search found', 'select', picks('letters'), /letters is no candidate/],
]) {
  test(`${what} is a PROTOCOL_ERROR`, () => assertFails(run(name, body), 'PROTOCOL_ERROR', message));
}

for (const [what, name, body, message] of [
  ['no objective', 'explore', { explore: TWO.explore }, /objective is missing/],
  ['a blank objective', 'explore', { ...TWO, objective: ' ' }, /objective is blank/],
  ['validate without its search', 'validate', TWO, /validate is missing/],
  ['select without its list', 'select', TWO, /select is missing/],
  ['an unknown classification', 'select', { ...TWO, select: [choose('backend', 'good')] }, /direct, supporting/],
  ['a blank reason', 'select', { ...TWO, select: [{ ...choose('backend'), reason: '' }] }, /reason is blank/],
]) {
  test(`${what} is a VALIDATION_ERROR`, () => assertFails(run(name, body), 'VALIDATION_ERROR', message));
}

test('a request means the same as an argument, a file or a pipe, in JSON or YAML, however it was pasted', () => {
  const json = JSON.stringify(TWO);
  const yaml = `objective: ${TWO.objective}\nexplore:\n  - query: queue\n  - { query: backoff }\nvalidate:\n`;
  box.write({
    'request.json': `\ufeff${json}`,
    'request.yaml': Buffer.from(`\ufeff${yaml.replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  const expected = step(box, 'explore', TWO);
  for (const [args, input] of [
    [['--input', 'request.json']],
    [['--input', 'request.yaml']],
    [['--input', '-'], yaml],
    [['-'], `// the request\n${json}`],
    [[], `\`\`\`yaml\n${yaml.replaceAll('  ', '\t').replaceAll('- query: ', '- query:\u00a0')}\`\`\`\n`],
  ]) {
    assert.deepEqual(box.recall('explore', ...args, { input }), expected);
  }
});

const WORDS = ['数据库', '重试', '部署'];
const crowd = scratch(
  notes(
    Object.fromEntries(
      Array.from({ length: 30 }, (_, n) => [
        `n${n}`,
        [`${WORDS[n % 3]}。${n} ${'订单必须一起提交😀。'.repeat(100)}`, { title: `${n} ${'很长的标题'.repeat(20)}` }],
      ]),
    ),
  ),
);
const CROWDED = JSON.stringify(request(WORDS));

test('JSON fits --max-bytes by shortening excerpts, then titles, and drops no candidate', () => {
  const [usual, tight] = [[16_000], [9000, '--max-bytes', '9000']].map(([bytes, ...flags]) => {
    const { stdout, data } = crowd.call('recall', ['explore', CROWDED, ...flags]);
    assert.ok(Buffer.byteLength(stdout) <= bytes, `${Buffer.byteLength(stdout)} bytes`);
    assert.equal(data.candidates.length, 30);
    assert.ok(data.candidates.every(({ title, excerpt }) => (title + excerpt).isWellFormed()));
    return data.candidates[0];
  });
  assert.ok(usual.title.length + usual.excerpt.length > tight.title.length + tight.excerpt.length);
  assert.equal(tight.excerpt, '');
  const roomy = crowd.recall('explore', CROWDED, '--max-bytes', '22000').candidates[0];
  assert.ok(roomy.excerpt && !roomy.title.endsWith('…'));
});

test('text fits 9,000 bytes or --max-bytes, and counts the candidates that it has no room to show', () => {
  for (const [bytes, ...flags] of [[9000], [2500, '--max-bytes', '2500']]) {
    const text = textOf(crowd, 'explore', CROWDED, ...flags);
    assert.ok(Buffer.byteLength(text) <= bytes && Buffer.byteLength(text) > bytes * 0.8);
    assert.equal(text.match(/^- n\d+ /gm).length + Number(/The (\d+) that say least/.exec(text)[1]), 30);
  }
});

test('a search with no filter finds global notes too, and scope narrows it', () => {
  const wide = scratch({
    ...notes({ own: 'A queue.' }),
    [`${GLOBAL_NOTES}/all.md`]: note('Any queue.', { id: 'all' }),
  });
  const { searches } = step(wide, 'explore', request(['queue', { query: 'queue', scope: 'global' }]));
  assert.deepEqual(
    searches.map(({ result_count: count }) => count),
    [2, 1],
  );
});

test('a budget that the bare list cannot meet is a warning', () => {
  const { candidates, warnings } = crowd.recall('explore', CROWDED, '--max-bytes', '100');
  assert.deepEqual([candidates.length, warnings.map(({ code }) => code)], [30, ['over_budget']]);
});

test('neither a huge tag or type nor a huge bad value breaks the budget', () => {
  const tagged = scratch(notes({ one: ['queue', { tags: ['t'.repeat(15_000)], type: 't'.repeat(15_000) }] }));
  const input = JSON.stringify(
    request(['queue', { query: 'queue', since: 'x'.repeat(50_000), paths: ['p'.repeat(50_000)] }]),
  );
  const { stdout, data } = tagged.call('recall', ['explore'], { input });
  assert.ok(stdout.length <= 16_000);
  assert.equal(data.candidates[0].excerpt, 'queue');
});
