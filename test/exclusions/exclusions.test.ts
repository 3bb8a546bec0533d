import assert from 'node:assert/strict';
import { appendFileSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { list } from '../../src/library.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { codexMemory } from '../support/codex.ts';
import { checkpoint, commitToBranch, storedSession } from '../support/entire.ts';
import { claudeSaid, codexSaid, commitFile, neighbour, said, setSettings } from '../support/moves.ts';
import { POSIX, textOf, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const SESSION = '1e0a84da-d36b-4e8a-925c-b32310479358';
const ALL = { allProjects: true };
const allCaches = (box) => cacheText(box.path('~/.cache')) + cacheText(box.tmp);

/** A project beside ours, with history in itself, in a worktree, in a removed worktree and in our own session. */
function withBank() {
  const box = scratch();
  const bank = neighbour(box, 'clients/bank');
  const { printed } = commitFile(box, 'Open', { cwd: bank });
  box.git(['worktree', 'add', '-q', box.path('../side')], { cwd: bank });
  box.write({ [`${bank}/.memory/a.md`]: 'vault note' });
  claudeSaid(box, 'vault talk', bank);
  claudeSaid(box, 'vault worktree', box.path('../side'));
  claudeSaid(box, 'vault removed worktree', '/gone/bank', { printed });
  claudeTranscript(box, [claudeLine.user('shop talk'), claudeLine.user('vault visit', { cwd: bank })]);
  codexSaid(box, 'vault codex', bank);
  codexMemory(box, ['vault fact'], bank);
  return { box, bank };
}

test("a repository turns off only what came with it, and a warning names the person's own setting", async () => {
  const { box, bank } = withBank();
  commitToBranch(box, [checkpoint([storedSession([claudeLine.user('vault copy', { cwd: bank })])])], { cwd: bank });
  const before = await said(box, ALL);
  box.write({ [`${bank}/.memory/config.yml`]: 'sources: {claude-code: false, notes: false, entire: false}\npaths: 1' });
  assert.deepEqual(
    await said(box, ALL),
    before.filter((text) => text !== 'vault copy'),
  );
  assert.equal(before.length, 9);
  for (const options of [ALL, { project: bank }]) {
    const { warnings } = await list({}, { ...within(box), ...options });
    assert.ok(warnings.some(({ message }) => message.includes(`exclude_history: [${bank}]`)));
  }
  assert.ok((await said(box, { project: bank })).includes('vault talk'));
});

test("exclude_history keeps out what agents recorded in a project, and leaves the project's notes", async () => {
  const { box, bank } = withBank();
  commitToBranch(box, [checkpoint([storedSession([claudeLine.user('vault copy', { cwd: bank })])])], { cwd: bank });
  await said(box, ALL);
  setSettings(box, { exclude_history: [bank] });
  assert.deepEqual(await said(box, { project: bank }), ['vault note']);
  assert.deepEqual(await said(box, ALL), ['shop talk']);
  assert.doesNotMatch(allCaches(box), /vault (?:talk|visit|copy|codex|fact|worktree|removed)/);
});

test('an excluded folder of projects takes along the removed worktrees of each', async () => {
  const box = scratch();
  const { printed } = commitFile(box, 'Open', { cwd: neighbour(box, 'clients/bank') });
  claudeSaid(box, 'vault', '/gone/bank', { printed });
  claudeSaid(box, 'shop', box.project);
  setSettings(box, { exclude_projects: [box.path('../clients')] });
  assert.deepEqual(await said(box, ALL), ['shop']);
});

test('an excluded log that cannot be read costs no other log', async () => {
  const box = scratch();
  box.write({ [claudeSaid(box, 'vault', box.project, { session: 'session-one' })]: 'redacted\n' });
  claudeSaid(box, 'shop', box.project);
  claudeSaid(box, 'vault', box.project, { session: SESSION });
  setSettings(box, { exclude_sessions: ['/logs/session-one.jsonl', SESSION.slice(0, 7)] });
  assert.deepEqual([await said(box), (await list({}, within(box))).errors], [['shop'], []]);
});

test('an excluded project is not read from anywhere, and leaves every cache at the next call', async () => {
  const { box, bank } = withBank();
  claudeMemory(box, { 'a.md': 'vault memory without transcripts' }, box.path('../clients/loans'));
  await said(box, ALL);
  await said(box, { project: bank });
  box.write({ '~/file': '' });
  await said(box, { ...within(box, { RECALL_CACHE_DIR: box.path('~/file/cache') }), ...ALL });
  assert.match(cacheText(box.tmp), /vault/);
  setSettings(box, { exclude_projects: [`${box.base}/clients/*`] });
  assert.deepEqual(await said(box), ['shop talk']);
  assert.doesNotMatch(allCaches(box), /vault/);
  assert.deepEqual(await said(box, ALL), ['shop talk']);
  assert.doesNotMatch(allCaches(box), /vault/);
});

test('a call inside an excluded project says why it searches nothing', POSIX, async () => {
  const { box, bank } = withBank();
  symlinkSync(bank, box.path('~/link'));
  await said(box, { project: bank });
  setSettings(box, { exclude_projects: '~/link' });
  for (const project of [bank, box.path('../side')]) {
    await assert.rejects(said(box, { project }), {
      code: 'VALIDATION_ERROR',
      message: /listed under exclude_projects/,
    });
  }
  assert.doesNotMatch(allCaches(box), /vault/);
});

test("an excluded folder inside the project loses its sessions and its package's notes", async () => {
  const box = scratch({ 'legal/.memory/a.md': 'vault note', '.memory/a.md': 'shop note' });
  claudeSaid(box, 'vault talk', box.path('legal'));
  setSettings(box, { exclude_projects: [box.path('legal')] });
  assert.deepEqual(await said(box), ['shop note']);
});

test("an excluded session takes along its title, its digests and a fork's copies", async () => {
  const box = scratch();
  const { user, assistant, compaction } = claudeLine;
  const shared = [
    user('vault question'),
    assistant('vault answer'),
    { type: 'custom-title', customTitle: 'vault title' },
  ];
  claudeTranscript(box, [...shared, user('vault more')], { session: SESSION });
  const fork = claudeTranscript(box, [...shared, user('fork one'), user('fork two')]);
  box.write({
    '~/.codex/memories/rollout_summaries/a.md': `thread_id: ${SESSION}\ncwd: ${box.project}\n\nvault digest`,
  });
  await said(box, ALL);
  assert.equal((await said(box)).length, 6);
  setSettings(box, { exclude_sessions: [SESSION.slice(0, 8).toUpperCase()] });
  assert.deepEqual(await said(box), ['fork one', 'fork two']);
  appendFileSync(fork, jsonl([compaction('vault summary'), user('fork three')]));
  assert.deepEqual(await said(box), ['fork one', 'fork three', 'fork two']);
  assert.doesNotMatch(allCaches(box), /vault/);
  setSettings(box, {});
  assert.equal((await said(box)).length, 8);
});

test("a repository's own settings cannot exclude or adopt anything", async () => {
  const box = scratch();
  const settings = {
    former_paths: { '/gone': box.project },
    exclude_projects: [box.project],
    exclude_sessions: [SESSION],
  };
  box.write({ '.memory/config.yaml': JSON.stringify(settings) });
  claudeSaid(box, 'ours', box.project, { session: SESSION });
  claudeSaid(box, 'theirs', '/gone');
  assert.deepEqual(await said(box), ['ours']);
  assert.equal((await list({}, within(box))).warnings.filter(({ code }) => code === 'setting_ignored').length, 3);
});

test('an exclusion that could match nothing stops the call', async () => {
  const box = scratch();
  for (const path of ['clients/bank', '~/*/bank', '~/a, ~/b', '']) {
    setSettings(box, { exclude_projects: [path] });
    await assert.rejects(said(box), {
      code: 'VALIDATION_ERROR',
      message: /under exclude_projects must be the whole path/,
    });
  }
});

test('an excluded session stays out of its fork after its log and the cache are deleted', async () => {
  const box = scratch();
  const shared = claudeLine.user('vault question');
  const log = claudeTranscript(box, [shared], { session: SESSION });
  claudeTranscript(box, [shared, claudeLine.user('fork one')]);
  setSettings(box, { exclude_sessions: [SESSION] });
  await said(box);
  for (const path of [log, box.path('~/.cache')]) rmSync(path, { recursive: true });
  assert.deepEqual([await said(box), (await list({}, within(box))).warnings], [['fork one'], []]);
});

test("a plural type, and a turn's id among the sessions, hide what was meant", async () => {
  const box = scratch();
  claudeTranscript(box, [claudeLine.user('asked'), claudeLine.assistant('answered')]);
  const [{ id }] = (await list({ type: ['user'] }, within(box))).memories;
  for (const settings of [{ exclude_types: ['Users'] }, { exclude_types: 'prompts' }, { exclude_sessions: [id] }]) {
    assert.deepEqual(await said(setSettings(box, settings)), ['answered']);
  }
});

test('an exclusion that matches nothing is named, and doctor does not call it excluded', async () => {
  const box = scratch();
  claudeSaid(box, 'shop', box.project, { session: SESSION });
  const wrong = {
    exclude_types: 'usr',
    exclude_projects: '/clinets',
    exclude_sessions: 'abcdef12',
    exclude_ids: SESSION,
  };
  setSettings(box, wrong);
  const { warnings } = await list({}, within(box));
  assert.deepEqual(
    warnings.map(({ message }) => message.split(' in ')[0]),
    Object.entries(wrong).map(([key, value]) => `"${value}" under ${key}`),
  );
  assert.doesNotMatch(textOf(box, 'doctor'), /Excluded/);
});
