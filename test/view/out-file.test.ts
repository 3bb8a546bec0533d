import assert from 'node:assert/strict';
import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../support/scratch.ts';

const POSIX = { skip: process.platform === 'win32' };

function assertRefused(box, out, cause, env = {}) {
  const { error } = box.call('recall', ['view', '--out', out], { env });
  assert.equal(error?.code, 'VALIDATION_ERROR', out);
  assert.match(error.message, cause, out);
}

test('--out replaces an earlier page whole, and makes it private again', POSIX, () => {
  const box = scratch({ '.memory/long.md': 'A long note. '.repeat(99) });
  const { path, bytes } = box.recall('view', '--out', '~/My page.HTML');
  assert.equal(path, box.path('~/My page.HTML'));
  chmodSync(path, 0o644);
  const second = box.write({ '.memory/long.md': 'Short.' }).recall('view', '--out', path);
  assert.ok(second.bytes < bytes);
  assert.equal(readFileSync(path).length, second.bytes);
  assert.equal(statSync(path).mode & 0o777, 0o600);
});

test('--out replaces no other file, and follows no link', POSIX, () => {
  const files = { 'index.html': '<!doctype html>\n<p>Mine', 'empty.html': '', 'folder.html/a': '' };
  const box = scratch(files);
  const { path } = box.recall('view', '--out', 'page.html');
  symlinkSync(path, box.path('link.html'));
  symlinkSync(box.path('AGENTS.md'), box.path('dangling.html'));
  linkSync(path, box.path('twin.html'));
  for (const name of ['index', 'empty', 'folder', 'link', 'dangling', 'twin'])
    assertRefused(box, `${name}.html`, /is not an earlier page/);
  for (const [name, text] of Object.entries(files)) assert.equal(readFileSync(box.path(name), 'utf8'), text);
  assert.ok(!existsSync(box.path('AGENTS.md')));
});

test('--out takes only the name of a page, in a folder that exists', () => {
  const box = scratch();
  for (const name of ['AGENTS.md', '~/.bashrc', '.a.html', 'CLAUDE.md:a.html', 'a.html.sh', ''])
    assertRefused(box, name, /ends in \.html/);
  assertRefused(box, 'new/a.html', /There is no folder/);
});

test('--out plants nothing where an agent, a shell or this product would load it', POSIX, () => {
  const box = scratch({ 'docs/adr/0001-queue.md': '# Queue\n\nStatus: accepted\n', '~/dotfiles/zsh/a': '' });
  symlinkSync(box.path('~/dotfiles/zsh'), box.path('~/.zsh'));
  symlinkSync(box.path('.git'), box.path('innocent'));
  const env = { CODEX_HOME: box.path('~/codex'), XDG_CONFIG_HOME: box.path('~/settings') };
  const ofProject = ['.clinerules', '.memory', 'docs/adr', 'innocent', 'profile.d'];
  const ofHome = ['.claude/projects/a', 'dotfiles/zsh', 'codex/sessions', 'settings/fish', 'Documents/Cline/Rules'];
  for (const folder of [...ofProject, ...ofHome.map((name) => `~/${name}`)]) {
    const path = box.path(`${folder}/a.html`);
    mkdirSync(dirname(path), { recursive: true });
    assertRefused(box, path, /agents or shells may load it/, env);
    assert.ok(!existsSync(path));
  }
});
