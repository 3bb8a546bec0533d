import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { treeOf } from '../support/tree.ts';
import { EVERY_AGENT, installerBox, SHARED_COPY } from './box.ts';

test('--project writes in the project, and uninstall takes all of it back', () => {
  const box = installerBox({ 'AGENTS.md': '# Shop\n', '.claude/settings.json': '{}' });
  const before = box.tree();
  box.install('--project', '--hooks', '--no-keep-history', '--agent', ...EVERY_AGENT);
  assert.ok(box.has('.agents/skills/memory-recall/SKILL.md') && box.has('.github/agents/recall-worker.agent.md'));
  assert.match(box.text('.claude/settings.local.json'), /recall\.mjs/);
  assert.equal(box.text('.claude/settings.json'), '{}');
  assert.deepEqual(
    Object.keys(treeOf(box.home)).filter((name) => !/^(?:\.local|\.cache|Library)\//.test(name)),
    [],
  );
  box.uninstall();
  assert.deepEqual(box.tree(), before);
});

test("uninstall --project leaves the user's own install", () => {
  const box = installerBox();
  const before = box.tree();
  box.install('--project', '--agent', 'codex');
  box.install('--agent', 'codex');
  box.uninstall('--project');
  assert.ok(box.has(SHARED_COPY) && !box.has('.agents'));
  box.uninstall();
  assert.deepEqual(box.tree(), before);
});

for (const [link, target] of [
  ['.claude', '../home/.claude'],
  ['AGENTS.md', '../home/.profile'],
  ['AGENTS.md', '.git/config'],
]) {
  test(`a project's symlink to ${target} is not written through`, () => {
    const box = installerBox({ '~/.claude/history.jsonl': '', '~/.profile': 'true\n' });
    symlinkSync(target, box.path(link));
    const before = box.tree();
    assert.match(
      box.attempt('install', '--yes', '--project', '--agent', 'claude-code', 'codex').error.message,
      /leads out/,
    );
    assert.deepEqual(box.tree(), before);
  });
}
