import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { scratch } from '../support/scratch.ts';
import { secretMaker } from '../support/secrets.ts';

const remember = (box, args, options) => box.call('remember', args, options);

test('piped text that is not Unicode is saved with a warning', () => {
  const { data } = scratch().run('remember', [], { input: Buffer.from('Caf\xe9', 'latin1') });
  assert.deepEqual([data.memory.content, data.warnings.map(({ code }) => code)], ['Café', ['encoding']]);
});

test('a note is one readable file, and recall gives the memory that was reported', () => {
  const box = scratch({ 'src/jobs/a.ts': '', '.memory/redis.md': '---\nid: redis\n---\nUse Redis.' });
  const flags = ['--title', 'Rule: one queue', '--type', 'Decision', '--tag', 'queue,jobs', '--importance', '4'];
  const links = ['--path', box.path('src/jobs'), '--supersedes', 'redis'];
  const { data } = remember(box, ['Jobs go through Postgres.', ...flags, ...links], { cwd: box.path('src') });
  const { id, origin, updated_at } = data.memory;
  assert.deepEqual([data.duplicate, data.warnings, origin.path], [false, undefined, box.path(`.memory/${id}.md`)]);
  assert.equal(
    readFileSync(origin.path, 'utf8'),
    `---\nid: ${id}\ntype: decision\ntitle: "Rule: one queue"\ntags: [queue, jobs]\nimportance: 4\npaths: [src/jobs]\n` +
      `supersedes: [redis]\nupdated: ${updated_at}\n---\nJobs go through Postgres.\n`,
  );
  assert.deepEqual(box.recall('get', id).memories, [data.memory]);
});

test('any text on stdin comes back from recall exactly', () => {
  const box = scratch();
  for (const input of ['\ufeff---\r\nid: other\r\n---\r\n  a\0b \n\n', `  ${'A long note.\r\n'.repeat(600)}`]) {
    assert.equal(box.recall('get', remember(box, [], { input }).data.memory.id).memories[0].content, input);
  }
});

test('the same text is a duplicate, whatever its case, outer space or file', () => {
  const box = scratch({ '.memory/mine.md': '---\nid: mine\n---\nShip on Tuesdays' });
  const { data } = remember(box, ['  SHIP on tuesdays\n']);
  assert.deepEqual([data.duplicate, data.memory.id, readdirSync(box.path('.memory'))], [true, 'mine', ['mine.md']]);
});

test('of calls that race, one writes', async () => {
  const box = scratch();
  const calls = ['a', 'b', 'c', 'd'].map((title) => box.start('remember', ['Ship on Tuesdays', '--title', title]).done);
  const duplicates = (await Promise.all(calls)).map(({ data }) => data.duplicate);
  assert.deepEqual(duplicates.sort(), [false, true, true, true]);
  assert.equal(readdirSync(box.path('.memory')).length, 1);
});

test('a note that was edited is not overwritten', () => {
  const box = scratch();
  const first = remember(box, ['Ship on Tuesdays']).data.memory;
  box.write({ [first.origin.path]: 'Edited' });
  assert.equal(remember(box, ['Ship on Tuesdays']).data.memory.id, `${first.id}-2`);
  assert.equal(readFileSync(first.origin.path, 'utf8'), 'Edited');
});

test('a global note is saved outside the repository', () => {
  const box = scratch();
  const { memory } = remember(box, ['Prefer tabs', '--global']).data;
  assert.equal(memory.origin.path, box.path(`~/.local/share/memory-recall/memory/${memory.id}.md`));
  assert.deepEqual([memory.scope, existsSync(box.path('.memory'))], ['global', false]);
});

test('a credential is refused, without being repeated, unless forced', () => {
  const box = scratch();
  const text = `Deploy with ghp_${'a1'.repeat(18)}`;
  const { error, stderr } = remember(box, [text]);
  assert.match(error.message, /--force/);
  assert.deepEqual([stderr.includes('ghp_'), existsSync(box.path('.memory'))], [false, false]);
  assert.equal(remember(box, [text, '--force']).data.memory.content, text);
});

test('a setting that only speaks of credentials is saved, and a password in a sentence is not', () => {
  const box = scratch();
  const text = 'Staging runs with AUTH_BACKEND=ldap and TOKEN_STORE=file';
  assert.equal(remember(box, [text]).data.memory.content, text);
  const password = secretMaker(1).passwords.generated();
  assert.match(remember(box, [`The password for staging is ${password}`]).error.message, /credential/);
});

test('superseding an unknown id gives a warning', () => {
  assert.match(remember(scratch(), ['Text', '--supersedes', 'nothing']).data.warnings[0].message, /id nothing/);
});

test('bad input is one clear error', () => {
  const box = scratch();
  for (const [args, cause] of [
    [[' '], /blank/],
    [['a', '--importance', 'high'], /importance.*1 to 5/],
    [['a', '--type', 'idea'], /type.*decision/],
    [['a', '--title', 'x\ny'], /title.*one line/],
  ]) {
    const { status, error } = remember(box, args);
    assert.deepEqual([status, error.code], [1, 'VALIDATION_ERROR']);
    assert.match(error.message, cause);
  }
});

test('nothing is written through a symlink out of the repository', { skip: process.platform === 'win32' }, () => {
  for (const target of ['~/', '~/absent']) {
    const box = scratch();
    symlinkSync(box.path(target), box.path('.memory'));
    assert.equal(remember(box, ['Text']).error.code, 'STORE_ERROR');
    assert.deepEqual(readdirSync(box.home), []);
  }
});
