import assert from 'node:assert/strict';
import { test } from 'node:test';
import { list } from '../../src/library.ts';
import { adr } from '../../src/sources/adr/source.ts';
import { readSource } from '../support/read-source.ts';
import { within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const named = (paths) => Object.fromEntries(paths.map((path) => [path, path]));
const contents = ({ entries }) => entries.map(({ content }) => content).sort();
const successors = async (box) =>
  Object.fromEntries(
    (await list({}, within(box))).memories.map(({ id, notices }) => [id, notices.map(({ by }) => by)]),
  );
const record = (id, status = 'Accepted') => `---\nid: ${id}\n---\n# ${id}\n\nStatus: ${status}`;

test('a folder can be one record, which others name by its number, its folder or its page', async () => {
  const box = scratch({
    'docs/adr/0007-solr/README.md': record('solr'),
    'docs/adr/0001-a/index.md': record('a', 'Superseded by ADR-7'),
    'docs/adr/0002-b/README.rst': record('b', 'Superseded by `Solr <../0007-solr/>`_'),
    'docs/adr/use-c/README.md': record('c', 'Superseded by [Solr](../0007-solr/README.md)'),
    'docs/adr/0004-d/README.md': record('d', 'Superseded by [Gone](../0009-gone/README.md)'),
    'docs/adr/2024/0005-e.md': record('e'),
    ...named(['docs/adr/2024/README.md', 'docs/adr/images/README.md', 'docs/adr/0000-template/README.md']),
  });
  assert.deepEqual(await successors(box), { solr: [], a: ['solr'], b: ['solr'], c: ['solr'], d: [null], e: [] });
});

test('the folders that .log4brains.yml and .adr.json name are read', async () => {
  const records = ['api/why/20260101-b.md', 'log/20260101-a.md', 'rfc/0001-c.txt'];
  const found = await readSource(
    adr,
    scratch({
      ...named(records),
      '.log4brains.yml':
        'project:\n  adrFolder: ./log\n  packages:\n    - name: api\n      adrFolder: ./api/why\n    -\n',
      '.adr.json': '{"language":"en","path":"rfc/","prefix":"","digits":4}',
    }),
  );
  assert.deepEqual([contents(found), found.warnings], [records, []]);
});

test("a tool's file that is broken, or names a folder that is outside or missing, is a warning", async () => {
  for (const [name, text, cause] of [
    ['.adr.json', '{"path": ', /not valid JSON/],
    ['.adr.json', '{"path": 7}', /does not name a folder/],
    ['.adr.json', '{"path": "gone"}', /gone, which does not exist/],
    ['.log4brains.yml', 'project: {adrFolder: ../home}', /outside the repository/],
  ]) {
    const found = await readSource(adr, scratch({ [name]: text, '~/a.md': 'private', 'adr/1.md': 'kept' }));
    assert.deepEqual([contents(found), found.warnings.length], [['kept'], 1]);
    assert.match(found.warnings[0].message, cause);
  }
});

test('a repository cannot make its other text files into records by naming their folder', async () => {
  const found = await readSource(adr, scratch({ '.adr-dir': '.', ...named(['passwords.txt', '0001-a.txt']) }));
  assert.deepEqual(contents(found), ['0001-a.txt']);
});

test('each file that is not read is named with the reason, and one that may be a record is a warning', async () => {
  const names = ['0001-a.md', '0001-a.pdf', '0002-b.docx', 'README.md', 'flow.png', 'template.rst'];
  const box = scratch(named(names.map((name) => `adr/${name}`)));
  const { places, warnings } = await readSource(adr, box);
  const reasons = names.map((name) => places.find(({ path }) => path === box.path(`adr/${name}`))?.detail.slice(0, 18));
  const format = 'it is not Markdown';
  assert.deepEqual(reasons, [undefined, format, format, 'it is an index pag', format, 'it is a template']);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0].message, /^Skipped 0002-b\.docx in .*only Markdown/);
});

test('a folder that holds no record is not said to be absent', async () => {
  const box = scratch(named(['docs/adr/0001-a.docx']));
  const { places } = await readSource(adr, box);
  assert.equal(places.find(({ path }) => path === box.path('docs/adr')).status, 'skipped');
});

test("records and notes inside a monorepo's packages are found, but not those of samples or other people's code", async () => {
  const own = [
    'packages/api/.memory/queue.md',
    'packages/api/docs/adr/use-solr.rst',
    'packages/web/why/0001-a.md',
    'services/pay/adr/0001-cards.md',
    '.memory/decisions/0001-note.md',
  ];
  const others = [
    'node_modules/left-pad/docs/adr/0001-a.md',
    'test/fixtures/shop/.memory/a.md',
    'examples/shop/docs/adr/0001-a.md',
    'src/adr/NOTES.md',
    'data/decisions/0001-ruling.txt',
    'build/docs/adr/0001-a.md',
  ];
  const box = scratch({ ...named([...own, ...others]), 'packages/web/.adr-dir': 'why', '.gitignore': 'build' });
  for (const step of ['status', 'add']) {
    box.git([step, '.']);
    const { memories, warnings } = await list({}, within(box));
    assert.deepEqual([memories.map(({ title }) => title).sort(), warnings], [own.toSorted(), []]);
  }
});

test("a record's number means the record of its own package", async () => {
  const box = scratch({
    'packages/api/docs/adr/0002-b/README.md': record('api-2'),
    'packages/web/docs/adr/0001-a.md': record('web-1', 'Superseded by ADR-2'),
    'packages/web/docs/adr/0002-b/README.md': record('web-2'),
    'packages/pay/docs/adr/0003-c.md': record('pay-3', 'Supersedes ADR-2'),
  });
  assert.deepEqual(await successors(box), { 'api-2': [], 'web-1': ['web-2'], 'web-2': [], 'pay-3': [] });
});

test("a file in .memory that is not read is a warning, and so are a package's settings", async () => {
  const box = scratch(named(['.memory/todo.txt', '.memory/.gitkeep', 'api/.memory/config.yaml']));
  const { warnings } = await list({}, within(box));
  assert.match(
    warnings.map(({ message }) => message).join('\n'),
    /^Skipped todo\.txt in .*\nIgnored .*api.*config\.yaml.*$/,
  );
});
