import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { remember } from '../../src/remember/remember.ts';
import { openRulebook } from '../../src/rules/active.ts';
import { assertFails, ids, notes, SETTINGS, textOf, within } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const DRAFTS = 'Open pull requests as drafts.';
const AT_PR = { commands: ['gh pr create'] };
const rulesOf = async (box, project = box.project) => (await openRulebook({ env: box.env, project })).rules;
const countIn = async (box, project) => (await rulesOf(box, project)).length;

test('the flags make a rule, which get and list show with its steps and evidence', () => {
  const box = scratch(notes({ plain: 'Jobs go through Postgres.' }));
  const flags = ['--when-command', 'gh pr create', '--when-path', box.path('src/db'), '--when-error', 'a, b: "c"'];
  const { memory } = box.call('remember', [DRAFTS, ...flags, '--evidence', 'one,two']).data;
  assert.deepEqual(memory.when, { ...AT_PR, paths: ['src/db'], errors: ['a, b: "c"'] });
  assert.deepEqual(memory.evidence, ['one', 'two']);
  assert.deepEqual(box.recall('get', memory.id).memories, [memory]);
  assert.deepEqual(ids(box.recall('list', '--rules').memories), [memory.id]);
  assert.match(textOf(box, 'list', '--rules'), /given before "gh pr create", and at an edit of "src\/db"/);
});

test('flags that contradict each other, and steps that cannot be used, save nothing', () => {
  const box = scratch();
  const refuses = (flags, cause) => assertFails(box.call('remember', [DRAFTS, ...flags]), 'VALIDATION_ERROR', cause);
  refuses(['--always', '--when-command', 'ls'], /cannot be used with/);
  refuses(['--private', '--global'], /Choose one/);
  refuses(['--when-command', ' '], /Expected when/);
  refuses(['--when-path', '*a*a*a*a*a*b'], /wildcards/);
  assert.ok(!existsSync(box.path('.memory')));
});

test('the same text with a new step replaces the note, and keeps what it had', async () => {
  const box = scratch();
  const save = (input) => remember({ text: DRAFTS, ...input }, within(box));
  await save({ tags: ['review'], type: 'preference' });
  assert.equal((await save({ when: AT_PR })).duplicate, false);
  const { memory } = await save({ when: { commands: ['glab mr create'] } });
  assert.deepEqual([memory.tags, memory.type], [['review'], 'preference']);
  assert.deepEqual(memory.when, { commands: ['gh pr create', 'glab mr create'] });
  assert.deepEqual(ids(await rulesOf(box)), [memory.id]);
  for (const input of [{}, { when: AT_PR }]) assert.deepEqual(await save(input), { memory, duplicate: true });
});

test('a rule that was taken back can be saved again', async () => {
  const box = scratch(notes({ old: [DRAFTS, { when: AT_PR }], undo: ['No drafts.', { supersedes: 'old' }] }));
  assert.deepEqual(await rulesOf(box), []);
  const { memory } = await remember({ text: DRAFTS, when: AT_PR }, within(box));
  assert.deepEqual(ids(await rulesOf(box)), [memory.id]);
});

test('a private note is outside the repository, and is found from its worktrees and no other project', async () => {
  const box = scratch();
  box.git(['commit', '--allow-empty', '-m', 'Start']);
  const { memory } = await remember({ text: DRAFTS, when: 'always', private: true }, within(box));
  assert.equal(box.git(['status', '--porcelain', '--ignored']), '');
  box.git(['worktree', 'add', '../tree']);
  box.git(['clone', '.', '../clone']);
  assert.deepEqual(box.recall('get', memory.id, { cwd: box.path('../tree') }).memories, [memory]);
  assert.equal((await rulesOf(box, box.path('../tree')))[0].whose, 'private');
  assert.deepEqual(box.recall('list', { cwd: box.path('../clone') }).memories, []);
  const shared = await remember({ text: DRAFTS, when: 'always' }, within(box));
  assert.ok(shared.memory.origin.path.startsWith(box.path('.memory')));
});

test('private notes follow a project that is renamed, or copied to another disk', async () => {
  const box = scratch();
  box.git(['commit', '--allow-empty', '-m', 'Start']);
  await remember({ text: DRAFTS, when: 'always', private: true }, within(box));
  const [renamed, copied] = ['renamed', 'copied'].map((name) => join(box.base, name));
  renameSync(box.project, renamed);
  assert.equal(await countIn(box, renamed), 1);
  cpSync(renamed, copied, { recursive: true });
  rmSync(renamed, { recursive: true });
  assert.equal(await countIn(box, copied), 1);
});

test('another project in the same place does not get them, and former_paths brings them anywhere', async () => {
  const box = scratch();
  box.git(['remote', 'add', 'origin', 'git@example.com:ann/shop.git']);
  await remember({ text: DRAFTS, when: 'always', private: true }, within(box));
  rmSync(box.path('.git'), { recursive: true });
  box.git(['init', '-q']);
  box.git(['remote', 'add', 'origin', 'git@example.com:ann/blog.git']);
  assert.equal(await countIn(box), 0);
  const elsewhere = join(box.base, 'elsewhere');
  mkdirSync(elsewhere);
  box.write({ [SETTINGS]: JSON.stringify({ former_paths: { [box.project]: elsewhere } }) });
  assert.equal(await countIn(box, elsewhere), 1);
});

test('a former path does not bring the notes of a folder whose name only starts like it', async () => {
  const box = scratch();
  await remember({ text: DRAFTS, when: 'always', private: true }, within(box));
  const elsewhere = join(box.base, 'elsewhere');
  const other = elsewhere + box.project.slice(-1);
  mkdirSync(other);
  box.write({ [SETTINGS]: JSON.stringify({ former_paths: { [box.project.slice(0, -1)]: elsewhere } }) });
  assert.equal(await countIn(box, other), 0);
});

test('a `when` is read as its writer meant', async () => {
  const commit = { commands: ['git commit'] };
  const forms = [
    ['when: Always', 'always'],
    ['when: [always]', 'always'],
    ['when: {always: true}', 'always'],
    ['when: commit', commit],
    ['when: {commands: ["`git commit`", "$ git commit", "Bash(git commit)"]}', commit],
    ['when: {commands: ["git commit, git commit"]}', commit],
    ['When:\n  Command: git commit', commit],
    ['when: command: git commit', commit],
    ['when:\n\tcommands:\n\t\t- git commit', commit],
    ['when:\n  - command: git commit\n  - file: src/', { ...commit, paths: ['src/'] }],
    ['when: {commands: [“git commit”]}', commit],
    ['when:\n  commands: git commit, git push', { commands: ['git commit', 'git push'] }],
    ['when: {paths: [*.{ts,js}, app/[id]/], commands: [git commit]}', { paths: ['*.{ts,js}', 'app/[id]/'], ...commit }],
    ['when:\n  paths:\n    - *.test.ts\n    - src/', { paths: ['*.test.ts', 'src/'] }],
    ['when:\n  errors: no such file, or folder', { errors: ['no such file, or folder'] }],
    ['when: {errors: [error: timed out]}', { errors: ['error: timed out'] }],
    ['when:\n  errors: error: timed out', { errors: ['error: timed out'] }],
  ];
  const box = scratch(Object.fromEntries(forms.map(([form], at) => [`.memory/${at}.md`, `---\n${form}\n---\n${at}`])));
  const rules = await rulesOf(box);
  for (const [at, [form, when]] of forms.entries())
    assert.deepEqual(rules.find(({ text }) => text === String(at))?.when, when, form);
});

test('doctor names each note whose `when` cannot be understood', () => {
  const forms = ['when: on Fridays', 'when: {comands: [ls]}', 'when:', 'when: {commands: []}'];
  const box = scratch(Object.fromEntries(forms.map((form, at) => [`.memory/${at}.md`, `---\n${form}\n---\n${at}`])));
  const said = textOf(box, 'doctor');
  for (const at of forms.keys()) assert.match(said, new RegExp(`${at}\\.md: .*Write when: always`));
});

test('a rule stops as soon as it is deleted, superseded or excluded', async () => {
  const always = (text) => [text, { when: 'always', type: 'lesson' }];
  const box = scratch(notes({ a: always('A'), b: always('B'), c: always('C'), d: always('D') }));
  const left = async () =>
    ids(await rulesOf(box))
      .sort()
      .join('');
  assert.equal(await left(), 'abcd');
  rmSync(box.path('.memory/a.md'));
  box.write(notes({ e: ['E', { supersedes: 'b.md' }], c: ['C', { when: 'always', status: 'deprecated' }] }));
  assert.equal(await left(), 'd');
  for (const setting of ['exclude_types: lesson', 'sources: {notes: false}', `exclude_projects: ${box.project}`]) {
    box.write({ [SETTINGS]: setting });
    assert.equal(await left(), '', setting);
  }
});

test("an adopted decision record stops a rule of the repository, and none of the person's", async () => {
  const box = scratch(notes({ shared: ['Shared', { when: 'always' }] }));
  const { memory } = await remember({ text: DRAFTS, when: AT_PR, private: true }, within(box));
  const record = (status) => `---\nstatus: ${status}\nsupersedes: [shared, ${memory.id}]\n---\n# Ready for review`;
  assert.equal(await countIn(box), 2);
  box.write({ 'docs/adr/0003-ready.md': record('accepted') });
  assert.deepEqual(ids(await rulesOf(box)), [memory.id]);
  box.write({ 'docs/adr/0003-ready.md': record('proposed') });
  assert.equal(await countIn(box), 2);
});
