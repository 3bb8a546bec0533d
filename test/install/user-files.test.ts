import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { commit, createDraft } from '../../src/install/draft.ts';
import { recallScriptPath } from '../../src/install/set-up.ts';
import { CLAUDE_COPY, EVERY_AGENT, installerBox, SHARED_COPY } from './box.ts';

const SETTINGS = '{\n\t// mine\n\t"model": "big",\n\t"permissions": { "allow": ["Bash(ls)"] } // keep\n}';

test('uninstall leaves a lived-in home byte for byte as it was', () => {
  const box = installerBox({
    '.memory/queue.md': 'We dropped Redis.\n',
    '~/.claude/settings.json': SETTINGS,
    '~/.codex/AGENTS.md': '# Mine\n\nNo last line break',
    '~/.codex/hooks.json': '',
    '~/.gemini/settings.json': '{}',
    '~/.config/memory-recall/config.yaml': '# mine\npersonal:   false   # for now\nsources: {codex: false}\n',
  });
  mkdirSync(box.path('~/.claude/agents'));
  const before = box.tree();
  box.install('--agent', ...EVERY_AGENT, '--hooks', '--personal', '--no-keep-history');
  assert.match(
    box.text('~/.claude/settings.json'),
    /\/\/ mine\n\t"model": "big",[\s\S]*"Bash\(ls\)"[\s\S]*\}, \/\/ keep\n\t"hooks"/,
  );
  assert.match(box.text('~/.config/memory-recall/config.yaml'), /personal: {3}true {3}# for now/);
  box.uninstall();
  assert.deepEqual(box.tree(), before);
  assert.equal(box.uninstall().status, 'not_installed');
});

test('what the user added or had already survives an upgrade and an uninstall', () => {
  const box = installerBox();
  const own = `Bash(node ${recallScriptPath(box.path(CLAUDE_COPY))} *)`;
  box.write({ '~/.claude/settings.json': JSON.stringify({ permissions: { allow: [own] } }) });
  box.install('--agent', 'claude-code', 'codex', '--hooks', '--no-keep-history');
  const settings = box.json('~/.claude/settings.json');
  settings.permissions.allow.push('Bash(ls)');
  box.write({
    '~/.claude/settings.json': JSON.stringify({ model: 'big', ...settings }, null, 4),
    [`${SHARED_COPY}/mine.md`]: 'mine',
  });
  for (const name of ['~/.codex/AGENTS.md', '~/.claude/agents/recall-worker.md'])
    appendFileSync(box.path(name), 'Be brief.\n');

  box.install();
  assert.match(box.uninstall().notes.join(), /recall-worker\.md, which you edited/);
  assert.deepEqual(box.json('~/.claude/settings.json'), { model: 'big', permissions: { allow: [own, 'Bash(ls)'] } });
  assert.equal(box.text('~/.codex/AGENTS.md'), 'Be brief.\n');
  assert.match(box.text('~/.claude/agents/recall-worker.md'), /Be brief/);
  assert.ok(box.has(`${SHARED_COPY}/mine.md`) && !box.has(`${SHARED_COPY}/SKILL.md`));
  box.install();
  assert.ok(box.has(`${SHARED_COPY}/mine.md`) && box.has(`${SHARED_COPY}/SKILL.md`));
});

test("a user's own agent of the same name is neither replaced nor removed", () => {
  const box = installerBox({ '~/.claude/agents/recall-worker.md': 'mine' });
  assert.match(box.install().notes.join(), /Kept .*recall-worker\.md/);
  box.uninstall();
  assert.equal(box.text('~/.claude/agents/recall-worker.md'), 'mine');
});

test('a symlinked settings file stays a symlink, and keeps its mode', { skip: process.platform === 'win32' }, () => {
  const box = installerBox({ '~/dotfiles/claude.json': SETTINGS, '~/.claude/history.jsonl': '' });
  chmodSync(box.path('~/dotfiles/claude.json'), 0o600);
  symlinkSync('../dotfiles/claude.json', box.path('~/.claude/settings.json'));
  const before = box.tree();
  box.install('--no-keep-history');
  assert.ok(lstatSync(box.path('~/.claude/settings.json')).isSymbolicLink());
  assert.match(box.text('~/dotfiles/claude.json'), /recall\.mjs/);
  assert.equal(statSync(box.path('~/dotfiles/claude.json')).mode & 0o777, 0o600);
  box.uninstall();
  assert.deepEqual(box.tree(), before);
});

for (const [name, content, cause] of [
  ['~/.claude/settings.json', '{\n"model": big}', /settings\.json.*not valid JSON.*line 2/],
  ['~/.claude/settings.json', '{"permissions": {"allow": "all"}}', /permissions\.allow is not an array/],
  ['~/.gemini/settings.json', '[]', /not a JSON object/],
  ['~/.codex/AGENTS.md', Buffer.from([0xff, 0xfe, 0x41, 0]), /not UTF-8/],
  ['~/.config/memory-recall/config.yaml', 'sources: [', /not valid YAML/],
  ['~/.cursor/agents', 'a file', /a folder is needed/],
  [`${SHARED_COPY}/SKILL.md`, 'another skill', /something other than this skill/],
  ['~/.local/state/memory-recall/install.json', '{"format": 2}', /receipt.*damaged/],
]) {
  test(`nothing is written when ${name} gives ${cause}`, () => {
    const box = installerBox({ [name]: content });
    const before = box.tree();
    const { error } = box.attempt('install', '--yes', '--hooks', '--personal', '--agent', ...EVERY_AGENT);
    assert.equal(error.code, 'VALIDATION_ERROR');
    assert.match(error.message, cause);
    assert.deepEqual(box.tree(), before);
  });
}

test('uninstall stops at a file that it cannot parse, before removing anything', () => {
  const box = installerBox();
  box.install('--agent', 'claude-code');
  const before = box.write({ '~/.claude/settings.json': '{' }).tree();
  assert.match(box.attempt('uninstall', '--yes').error.message, /not valid JSON/);
  assert.deepEqual(box.tree(), before);
});

test('a file that changed after the plan was made is not overwritten', () => {
  const box = installerBox({ a: 'old' });
  const draft = createDraft();
  draft.write(box.path('a'), 'ours');
  box.write({ a: 'theirs' });
  assert.throws(() => commit(draft.revisions()), { code: 'STORE_BUSY' });
  assert.equal(box.text('a'), 'theirs');
});

test('a write that fails takes back the writes before it', () => {
  const box = installerBox({ a: 'old' });
  const before = box.tree();
  const draft = createDraft();
  for (const name of ['a', 'new/b', 'new/b/c']) draft.write(box.path(name), 'ours');
  assert.throws(() => commit(draft.revisions()), { code: 'STORE_ERROR' });
  assert.deepEqual(box.tree(), before);
});
