import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { test } from 'node:test';
import { notes } from '../../src/sources/notes/source.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const GLOBAL = '~/.local/share/memory-recall/memory';
const POSIX = { skip: process.platform === 'win32', timeout: 60_000 };
const contentsOf = ({ entries }) => entries.map(({ content }) => content).sort();
const NOTE = `---
id: queue
type: decision
title: Café orders use Postgres
tags: [queue, jobs]
importance: 4
paths: [src/jobs/]
supersedes: [redis]
updated: 2026-03-14
---
Jobs commit with the order.
Always.
`;

test('frontmatter gives a note its fields', async () => {
  const { entries } = await readSource(notes, scratch({ '.memory/job-queue.md': NOTE }));
  assert.deepEqual(JSON.parse(JSON.stringify(entries)), [
    {
      id: 'queue',
      kind: 'memory',
      type: 'decision',
      scope: 'project',
      title: 'Café orders use Postgres',
      content: 'Jobs commit with the order.\nAlways.',
      keywords: 'job queue',
      tags: ['queue', 'jobs'],
      importance: 4,
      paths: ['src/jobs/'],
      succession: { supersedes: [{ to: 'redis' }] },
      time: Date.UTC(2026, 2, 14),
      line: 11,
      spansLines: true,
    },
  ]);
});

test('untidy files give what the clean one gives', async () => {
  const box = scratch({ '.memory/a.md': NOTE });
  const clean = await readSource(notes, box);
  for (const untidy of [
    `\ufeff${NOTE.replaceAll('\n', '\r\n')}`,
    NOTE.replaceAll('\n', '\r'),
    Buffer.from(`\ufeff${NOTE}`, 'utf16le'),
    NOTE.replace('type: decision', 'Type: DECISION').replace('[queue, jobs]', 'queue, jobs').replace(': 4', ': "4"'),
    NOTE.replace('decision', 'Decision.'),
    NOTE.replace('decision', 'ｄｅｃｉｓｉｏｎ'),
    NOTE.replace('[queue, jobs]', '#queue #jobs').replace('[redis]', 'redis').replace('2026-03-14', '14 March 2026'),
  ]) {
    const { entries, warnings } = await readSource(notes, box.write({ '.memory/a.md': untidy }));
    assert.deepEqual([entries, warnings], [clean.entries, []]);
  }
});

test('a note that is not Unicode is read as Windows-1252, with a warning that names it', async () => {
  const box = scratch({ '.memory/a.md': NOTE });
  const clean = await readSource(notes, box);
  const { entries, warnings } = await readSource(notes, box.write({ '.memory/a.md': Buffer.from(NOTE, 'latin1') }));
  assert.deepEqual(entries, clean.entries);
  assert.deepEqual(
    warnings.map(({ code, path }) => [code, path]),
    [['encoding', box.path('.memory/a.md')]],
  );
  assert.match(warnings[0].message, /a\.md: .*Save it as UTF-8/);
});

test('a note in UTF-16 without a byte order mark is skipped, with a warning that names it', async () => {
  const { entries, warnings } = await readSource(notes, scratch({ '.memory/a.md': Buffer.from(NOTE, 'utf16le') }));
  assert.deepEqual(entries, []);
  assert.match(warnings[0].message, /a\.md: .*UTF-16 without a byte order mark\. Save it as UTF-8/);
});

test('an image is skipped as binary, and text with one stray zero byte is read', async () => {
  const image = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
  const found = await readSource(notes, scratch({ '.memory/a.md': '# Queue\0', '.memory/b.md': image }));
  assert.deepEqual(contentsOf(found), ['# Queue\0']);
  assert.match(found.warnings[0].message, /b\.md: it is a binary file/);
});

test('notes are found in every usual place, in any letter case, and only Markdown counts', async () => {
  const places = [
    '.Memory/a/B.MD',
    'MEMORY.md',
    'memory/a.md',
    'memory-bank/a.md',
    '.claude/memory/a.md',
    '.mimocode/MEMORY.md',
  ];
  places.push(
    '.kilocode/rules/memory-bank/a.md',
    '.serena/memories/a.md',
    `${GLOBAL}/MEMORY.md`,
    'wiki/a.md',
    '~/mine.md',
  );
  const box = scratch({
    ...Object.fromEntries(places.map((name) => [name, name])),
    'memory/pool.c': 'int',
    'memory/b.md': ' ',
  });
  const paths = ['wiki', '~/mine.md', 'memory'].map((name) => ({ path: box.path(name), confined: false }));
  const found = await readSource(notes, box, { settings: { paths } });
  assert.deepEqual(contentsOf(found), places.sort());
  assert.equal(new Set(found.entries.map(({ id }) => id)).size, places.length);
  for (const { content, scope, time } of found.entries) {
    assert.deepEqual([scope, time !== undefined], content.startsWith('~') ? ['global', true] : ['project', false]);
  }
});

test('an id is the same in every clone, and a daily note is dated by its name', async () => {
  const read = async (text) => (await readSource(notes, scratch({ 'memory/2026-02-11.md': text }))).entries[0];
  const [first, second] = [await read('One'), await read('Two')];
  assert.deepEqual([first.id, first.type, first.time], [second.id, 'fact', Date.UTC(2026, 1, 11)]);
});

test('a value that is unclear is left out, with a warning that names the file', async () => {
  const box = scratch({ '.memory/a.md': '---\nimportance: 9\nupdated: 03/04/2026\n---\nText' });
  const { entries, warnings } = await readSource(notes, box);
  assert.deepEqual([entries[0].importance, entries[0].time, warnings.length], [undefined, undefined, 2]);
  for (const { message } of warnings) assert.ok(message.includes(box.path('.memory/a.md')));
});

test('symlinks are followed inside the repository, once, and never out of it', POSIX, async () => {
  const box = scratch({
    '.memory/z.md': 'own',
    'wiki/a.md': 'linked',
    'README.md': 'beside',
    '.env': 'x',
    '~/out/a.md': 'x',
  });
  const links = { 'a.md': 'z.md', wiki: '../wiki', up: '..', self: '.' };
  const refused = {
    out: box.path('~/out'),
    'env.md': '../.env',
    'git.md': '../.git/config',
    'gone.md': 'x',
    'loop.md': 'loop.md',
  };
  for (const [name, target] of Object.entries({ ...links, ...refused }))
    symlinkSync(target, box.path(`.memory/${name}`));
  symlinkSync(box.path('~/out'), box.path('memory-bank'));
  const found = await readSource(notes, box);
  assert.deepEqual([contentsOf(found), found.errors], [['linked', 'own'], []]);
  assert.equal(found.units[0].path, box.path('.memory/z.md'));
  assert.equal(found.warnings.length, 6);
  assert.deepEqual(
    found.places.filter(({ path }) => path === box.path('memory-bank')).map(({ status }) => status),
    ['skipped'],
  );
});

test('a pipe, a binary file, a huge file and a deep folder are named, and the rest is read', POSIX, async () => {
  const box = scratch({
    '.memory/good.md': 'good',
    '.memory/binary.md': Buffer.alloc(64),
    '.memory/huge.md': '',
    [`.memory/${'d/'.repeat(32)}a.md`]: 'deep',
    [`.memory/${'d/'.repeat(33)}a.md`]: 'too deep',
  });
  truncateSync(box.path('.memory/huge.md'), 17 * 2 ** 20);
  execFileSync('mkfifo', [box.path('.memory/pipe.md')]);
  const found = await readSource(notes, box);
  assert.deepEqual(contentsOf(found), ['deep', 'good']);
  assert.deepEqual(found.warnings.map(({ path }) => path.split('/').at(-1)).sort(), ['binary.md', 'd', 'pipe.md']);
  assert.deepEqual(
    found.errors.map(({ code, path }) => [code, path]),
    [['LIMIT_EXCEEDED', box.path('.memory/huge.md')]],
  );
});
