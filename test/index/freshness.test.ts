import assert from 'node:assert/strict';
import {
  appendFileSync,
  closeSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { doctor } from '../../src/commands/doctor.ts';
import { warm } from '../../src/commands/warm.ts';
import { search } from '../../src/library.ts';
import { cacheFolder, segmentsIn, stockHistory } from '../support/cache.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { appendTurn, stockOpencode, user } from '../support/opencode.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const found = (box, query) => box.recall('search', query).results.map(({ content }) => content);
const append = (box, path, text) => appendFileSync(path, jsonl([claudeLine.user(text, { cwd: box.project })]));

test('an edit that keeps the size and the modification time is seen', () => {
  const box = scratch({ '.memory/a.md': 'Use alpha.' });
  const paths = [box.path('.memory/a.md'), claudeTranscript(box, [claudeLine.user('Said alpha.')])];
  for (const path of paths) utimesSync(path, 1e9, 1e9);
  assert.equal(found(box, 'alpha').length, 2);
  for (const path of paths) {
    const file = openSync(path, 'r+');
    writeSync(file, 'omega', readFileSync(path).indexOf('alpha'));
    closeSync(file);
    utimesSync(path, 1e9, 1e9);
  }
  assert.deepEqual([found(box, 'alpha'), found(box, 'omega')], [[], ['Use omega.', 'Said omega.']]);
});

test('a rename and a deletion are seen', () => {
  const box = scratch({ '.memory/a.md': 'Use alpha.', '.memory/keep.md': 'Keep.' });
  found(box, 'alpha');
  renameSync(box.path('.memory/a.md'), box.path('.memory/b.md'));
  assert.deepEqual(
    box.recall('search', 'alpha').results.map(({ origin }) => origin.path),
    [box.path('.memory/b.md')],
  );
  rmSync(box.path('.memory/b.md'));
  assert.deepEqual(box.recall('search', 'alpha').missing_terms, ['alpha']);
});

test('an append reads only that file, and indexes only its last exchange and the new turn', () => {
  const box = scratch();
  const [path] = stockHistory(box, 3);
  assert.equal(box.recall('index').read, 3);
  assert.equal(box.recall('index').read, 0);
  const before = box.recall('doctor').cache.bytes;
  append(box, path, 'A zebra.');
  const { read, cache } = box.recall('index');
  assert.deepEqual([read, found(box, 'zebra')], [1, ['A zebra.']]);
  assert.ok(cache.bytes - before < 3000, `the cache grew by ${cache.bytes - before} bytes`);
  assert.equal(box.recall('index', '--rebuild').read, 3);
});

test('an edit together with an append is seen', () => {
  const box = scratch();
  const path = claudeTranscript(box, [claudeLine.user('Said alpha.')]);
  found(box, 'alpha');
  writeFileSync(path, readFileSync(path, 'utf8').replace('alpha', 'omega'));
  append(box, path, 'More omega.');
  assert.deepEqual([found(box, 'alpha').length, found(box, 'omega').length], [0, 2]);
});

test('a line that was cut is read once it is whole, and its warning goes', () => {
  const box = scratch();
  const path = claudeTranscript(box, [claudeLine.user('First.')]);
  const line = jsonl([claudeLine.user('A zebra.', { cwd: box.project })]);
  appendFileSync(path, line.slice(0, 60));
  assert.deepEqual(found(box, 'zebra'), []);
  appendFileSync(path, line.slice(60));
  const { results, warnings } = box.recall('search', 'zebra');
  assert.deepEqual([results.map(({ origin }) => origin.line), warnings], [[2], []]);
});

test('a new database row reads only its session again', NEEDS_SQLITE, () => {
  const box = scratch();
  const database = stockOpencode(
    box,
    ['ses_a', 'ses_b'].map((id) => ({ id, messages: [user(`Hello ${id}.`)] })),
  );
  box.recall('index');
  appendTurn(database, 'ses_b', 'A zebra.');
  assert.deepEqual([box.recall('index').read, found(box, 'zebra')], [1, ['A zebra.']]);
});

test('changed settings take effect at once', () => {
  const box = scratch({ 'more/a.md': 'A zebra note.' });
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  claudeTranscript(box, [claudeLine.user(`zebra ${secret}`)]);
  const under = (settings) => found(box.write({ '~/.config/memory-recall/config.yaml': settings }), 'zebra');
  assert.deepEqual(under('redact: false'), [`zebra ${secret}`]);
  assert.deepEqual(under(''), ['zebra [redacted]']);
  assert.deepEqual(under('paths: [more]\nsources: {claude-code: false}'), ['A zebra note.']);
});

test('hundreds of small updates leave the cache about as small as a new one', async () => {
  const box = scratch();
  const paths = stockHistory(box, 4);
  const options = { project: box.project, env: box.env };
  for (let update = 0; update < 200; update++) {
    if (update % 4) append(box, paths[update % 4], `Update number ${update} of many. `.repeat(5));
    else box.write({ [`.memory/${update % 7}.md`]: `Note in state ${update}.` });
    await warm(options);
  }
  await pause(30);
  const grown = [(await doctor(options)).cache.bytes, await search({ query: 'update 199 state' }, options)];
  assert.ok(segmentsIn(cacheFolder(box)).length <= 10);
  const { cache } = await warm({ ...options, rebuild: true });
  assert.ok(grown[0] < cache.bytes * 1.25, `${grown[0]} bytes against ${cache.bytes}`);
  assert.deepEqual(grown[1], await search({ query: 'update 199 state' }, options));
});

test('worktrees share a cache without evicting one another, and a deleted note still goes', () => {
  const box = scratch({ '.memory/a.md': 'Use alpha.' });
  box.git(['add', '.']);
  box.git(['commit', '-qm', 'Add a note']);
  const cwd = box.path('../second');
  box.git(['worktree', 'add', '-q', cwd]);
  box.write({ [`${cwd}/.memory/b.md`]: 'A zebra.' });
  assert.deepEqual(
    [{}, { cwd }, {}, { cwd }].map((options) => box.recall('index', options).read),
    // The first call reads the commit too. The second worktree reads its two notes, and shares the commit.
    [2, 2, 0, 0],
  );
  assert.deepEqual(found(box, 'zebra'), []);
  rmSync(`${cwd}/.memory/b.md`);
  box.recall('index');
  assert.doesNotMatch(cacheText(cacheFolder(box)), /zebra/);
});

test('a long log that was replaced by an edited and longer one is read anew', () => {
  const box = scratch();
  const output = Array.from({ length: 17 }, () => claudeLine.toolResult('x'.repeat(2 ** 20)));
  const path = claudeTranscript(box, [...output, claudeLine.user('Said alpha.'), ...output]);
  found(box, 'alpha');
  writeFileSync(`${path}.new`, readFileSync(path, 'utf8').replace('alpha', 'omega'));
  renameSync(`${path}.new`, path);
  append(box, path, 'More.');
  assert.deepEqual(found(box, 'alpha'), []);
});

test('turning masking back on removes unmasked text from every cache', () => {
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const box = scratch({ '~/.config/memory-recall/config.yaml': 'redact: false' });
  claudeTranscript(box, [claudeLine.user(`zebra ${secret}`)]);
  box.recall('index', '--all-projects');
  assert.ok(cacheText(box.path('~/.cache')).includes(secret));
  box.write({ '~/.config/memory-recall/config.yaml': '' }).recall('index');
  assert.ok(!cacheText(box.path('~/.cache')).includes(secret));
});
