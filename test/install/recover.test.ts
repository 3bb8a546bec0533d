// What the installer wrote is found by its marks, where the receipt does not list it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, renameSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { POSIX } from '../support/recall.ts';
import { treeOf } from '../support/tree.ts';
import { EVERY_AGENT, installerBox } from './box.ts';

const RECEIPT = '~/.local/state/memory-recall/install.json';
const OWN_FILES = { 'AGENTS.md': '# Shop\n', '.gemini/settings.json': '{\n  "model": "big" // mine\n}\n' };
const AGENTS = ['--no-keep-history', '--agent', ...EVERY_AGENT];

const filesIn = (folder) => Object.entries(treeOf(folder)).filter(([name]) => !name.startsWith('.git/'));

/** A box whose project was installed into while it had another name. */
function movedProject({ isReceiptLost, isCommitted }) {
  const box = installerBox(OWN_FILES, { PATH: process.env.PATH });
  const [before, cwd] = [filesIn(box.project), box.path('../old place')];
  renameSync(box.project, cwd);
  assert.equal(box.run('install', ['install', '--yes', '--project', ...AGENTS], { cwd }).status, 0);
  renameSync(cwd, box.project);
  if (isReceiptLost) rmSync(box.path(RECEIPT));
  if (isCommitted)
    for (const args of [
      ['add', '.'],
      ['commit', '-qm', 'Add the skill'],
    ])
      box.git(args);
  return { box, before };
}

for (const [name, state] of Object.entries({
  'has moved': {},
  'was committed, and has moved': { isCommitted: true },
  'has moved, and lost its receipt': { isReceiptLost: true },
})) {
  describe(`a project's install that ${name}`, () => {
    test('is uninstalled whole', () => {
      const { box, before } = movedProject(state);
      box.uninstall();
      assert.deepEqual(filesIn(box.project), before);
    });

    test('is pointed here by a reinstall, with each hook once', () => {
      const { box, before } = movedProject(state);
      assert.ok(box.install('--project', '--agent', 'codex').agents.includes('cursor'));
      for (const file of ['.claude/settings.local.json', '.codex/hooks.json', '.qwen/settings.json']) {
        assert.equal(box.json(file).hooks.SessionStart.length, 1);
        assert.doesNotMatch(box.text(file), /old place/);
      }
      box.uninstall();
      assert.deepEqual(filesIn(box.project), before);
    });
  });
}

test("a user's install that lost its receipt keeps its choice of no hooks, and is uninstalled", () => {
  const box = installerBox({ '~/.claude/settings.json': '{\n  "model": "big"\n}\n', '~/.codex/AGENTS.md': 'Mine\n' });
  const own = () => filesIn(box.home).filter(([name]) => !/^\.(?:local|cache)\/|^Library\//.test(name));
  const before = own();
  box.install('--no-hooks', ...AGENTS);
  rmSync(box.path(RECEIPT));
  assert.match(box.install('--no-keep-history').notes.join(), /Hooks stay off/);
  rmSync(box.path(RECEIPT));
  box.uninstall();
  assert.deepEqual(own(), before);
});

test("what came with a clone is used, and neither it nor a teammate's hook is removed", () => {
  const author = installerBox();
  author.install('--project', '--agent', 'claude-code', 'codex');
  rmSync(author.path('.claude/settings.local.json'));
  const box = installerBox({}, { PATH: process.env.PATH });
  for (const name of ['.agents', '.claude', '.codex', 'AGENTS.md'])
    cpSync(author.path(name), box.path(name), { recursive: true });
  box.git(['add', '.']);
  box.git(['commit', '-qm', 'Add the skill']);
  const before = filesIn(box.project);
  assert.match(box.uninstall().notes.join(), /which was committed/);
  box.install('--project', '--agent', 'claude-code', 'codex');
  assert.ok(box.text('.claude/settings.local.json').includes('recall.mjs'));
  rmSync(box.path(RECEIPT));
  box.uninstall();
  assert.deepEqual(filesIn(box.project), before);
});

test('an edited worker outlives a second uninstall too', () => {
  const box = installerBox();
  box.install('--agent', 'claude-code');
  appendFileSync(box.path('~/.claude/agents/recall-worker.md'), 'Be brief.\n');
  box.uninstall();
  assert.equal(box.uninstall().status, 'not_installed');
});

test('an edited hook is not doubled, and is silent once the skill has gone', POSIX, () => {
  const box = installerBox();
  box.install('--agent', 'codex');
  const { hooks } = box.json('~/.codex/hooks.json');
  for (const [item] of Object.values(hooks)) item.hooks[0].timeout = 9;
  box.write({ '~/.codex/hooks.json': JSON.stringify({ hooks }) }).install();
  assert.match(box.uninstall().notes.join(), /still names recall\.mjs/);
  assert.deepEqual(box.json('~/.codex/hooks.json'), { hooks });
  for (const [item] of Object.values(hooks)) {
    const { status, output } = spawnSync('/bin/sh', ['-c', item.hooks[0].command], { env: box.env });
    assert.deepEqual([status, output.join('')], [0, '']);
  }
});

test('Ctrl-C amid the writing leaves no half-made file, and an install that can be taken back', POSIX, () => {
  const box = installerBox({
    '../interrupt.cjs': `const fs = require('node:fs');
      const { renameSync } = fs;
      fs.renameSync = (...paths) => {
        fs.renameSync = renameSync;
        process.kill(process.pid, 'SIGINT');
        renameSync(...paths);
      };`,
  });
  const before = box.tree();
  box.run('install', ['install', '--yes', '--agent', 'codex'], { node: ['-r', box.path('../interrupt.cjs')] });
  assert.doesNotMatch(Object.keys(box.tree()).join(), /\.tmp\b/);
  assert.equal(box.uninstall().status, 'uninstalled');
  assert.deepEqual(box.tree(), before);
});
