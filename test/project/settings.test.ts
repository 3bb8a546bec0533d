import assert from 'node:assert/strict';
import { test } from 'node:test';
import { doctor } from '../../src/commands/doctor.ts';
import { list } from '../../src/library.ts';
import { assertFails, notes, SETTINGS, sortedContents, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const FILES = {
  ...notes({ note: 'note', lesson: ['lesson', { type: 'lesson' }] }),
  'docs/adr/0001-record.md': 'record',
  'wiki/page.md': 'page',
  '~/vault/diary.md': 'diary',
};
const box = scratch(FILES);
const listedWith = (settings) => list({}, within(box.write({ [SETTINGS]: settings })));
const CLEAN = 'sources:\n  adr: false\npaths:\n  - wiki\n  - ~/vault\nexclude_types: [lesson]\n';

for (const [how, text] of Object.entries({
  'in YAML': CLEAN,
  'in JSON': '{"sources":{"adr":false},"paths":["wiki","~/vault"],"exclude_types":["lesson"]}',
  'in UTF-16 with CRLF': Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'with tabs': CLEAN.replaceAll('  ', '\t'),
  'pasted from a page': `\`\`\`yaml\n${CLEAN.replaceAll(' ', '\u00a0')}\`\`\`\n`,
  'loosely spelled': 'Sources: {ADR: no}\npaths: [wiki/, ~/vault]\nExclude-Types: Lesson, feedback\npersonal:\n',
})) {
  test(`settings ${how} turn a source off, add folders and hide a type`, async () => {
    const { memories, warnings } = await listedWith(text);
    assert.deepEqual([memories.map(({ title }) => title).sort(), warnings], [['diary', 'note', 'page'], []]);
  });
}

test('an unknown setting or source is a warning that names it', async () => {
  const { total, warnings } = await listedWith('persnal: true\nsources: {cursr: false}');
  assert.equal(total, 3);
  assert.match(warnings.map(({ message }) => message).join(), /"persnal" is no setting.*"cursr" is no source/);
});

test("the user's broken settings stop the call, so that nothing meant to be hidden shows", async () => {
  await assert.rejects(listedWith('exclude_types: [lesson'), {
    code: 'VALIDATION_ERROR',
    message: /config\.yaml.*line 1/,
  });
  await assert.rejects(listedWith('sources: [adr]'), { message: /sources must map names/ });
  box.write({ [SETTINGS]: 'personal: maybe' });
  assertFails(box.call('recall', ['list']), 'VALIDATION_ERROR', /personal must be true or false/);
});

test('XDG_CONFIG_HOME says where the settings are', async () => {
  const moved = scratch({ ...FILES, '~/elsewhere/memory-recall/config.yaml': 'sources: {notes: false}' });
  assert.equal((await list({}, within(moved, { XDG_CONFIG_HOME: moved.path('~/elsewhere') }))).total, 1);
});

test('a repository may add its own folders and turn sources off, and its broken settings are only a warning', () => {
  const own = scratch({ ...FILES, '.memory/config.yaml': 'paths: [wiki]\nsources: {adr: false}' });
  assert.deepEqual(sortedContents(own.recall('search', 'page record').results), ['page']);
  const { total, warnings } = own.write({ '.memory/config.yaml': 'paths: [wiki' }).recall('list');
  assert.deepEqual([total, warnings.map(({ code }) => code)], [3, ['setting_ignored']]);
});

const OTHER_SPELLING = SETTINGS.replace('.yaml', '.yml');

test("config.yml is read, the user's and the repository's", async () => {
  const spelled = scratch({
    ...FILES,
    [OTHER_SPELLING]: 'exclude_types: [lesson]',
    '.memory/config.yml': 'sources: {adr: no}',
  });
  const { memories, warnings } = await list({}, within(spelled));
  assert.deepEqual([memories.map(({ title }) => title), warnings], [['note'], []]);
  await assert.rejects(list({}, within(spelled.write({ [OTHER_SPELLING]: 'paths: [' }))), { message: /config\.yml/ });
});

test('with both spellings, whatever either of them hides stays hidden', async () => {
  const pair = [
    'exclude_types: [lesson]\nsources: {adr: true}\npersonal: true\nredact: true',
    'exclude_types: []\nsources: {adr: false}\npersonal: false\nredact: false',
  ];
  for (const [yaml, yml] of [pair, pair.toReversed()]) {
    const both = within(scratch({ ...FILES, [SETTINGS]: yaml, [OTHER_SPELLING]: yml }));
    assert.equal((await list({}, both)).total, 1);
    const { settings, warnings } = await doctor(both);
    assert.deepEqual([settings.personal, settings.redact, settings.files.length], [false, true, 2]);
    assert.match(warnings.map(({ message }) => message).join(), /disagree on personal.*disagree on redact/);
  }
});

test('a folder in paths that does not exist is a warning that names it', async () => {
  const { warnings } = await listedWith('paths: [wiki, ~/valt]');
  assert.deepEqual(
    warnings.map(({ path }) => path),
    [box.path('~/valt')],
  );
});

test('your settings in UTF-16 without a byte order mark stop the call, so that no exclusion is passed over', () => {
  const box = scratch({ '~/.config/memory-recall/config.yaml': Buffer.from('exclude_types: [error]\n', 'utf16le') });
  assert.match(box.call('recall', ['list']).error.message, /config\.yaml.*saved as UTF-8/);
});
