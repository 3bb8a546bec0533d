// Version 0.1.0 is built from this repository's history, and its own installer writes what is then upgraded.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { installerBox } from '../install/box.ts';
import { buildRelease, NEEDS_RELEASE } from '../support/release.ts';
import { treeOf } from '../support/tree.ts';

const RELEASED_AGENTS = 'claude-code codex opencode kilo gemini-cli copilot cursor mimo dsh'.split(' ');
const OWN_FILES = {
  '~/.claude/settings.json': '{\n  "model": "big" // mine\n}\n',
  '~/.codex/AGENTS.md': 'Be brief.\n',
};

describe('an install by version 0.1.0', NEEDS_RELEASE, () => {
  let release = '';
  before(() => {
    release = buildRelease();
  });

  function installedByRelease(...flags) {
    const box = installerBox(OWN_FILES);
    const untouched = box.tree();
    const args = ['install', '--yes', '--personal', '--agent', ...RELEASED_AGENTS, ...flags];
    const { status, stderr } = box.node(join(release, 'scripts', 'install.mjs'), ...args);
    assert.equal(status, 0, stderr);
    return { box, assertUninstalls: () => assert.deepEqual(box.uninstall() && box.tree(), untouched) };
  }

  const hookFiles = (box, hook) =>
    Object.keys(treeOf(box.base)).filter(
      (name) =>
        /(?:settings.*|hooks|memory-recall)\.js(?:on)?$/.test(name) &&
        new RegExp(`${hook}(?: --hook|',)`).test(box.text(`../${name}`)),
    ).length;
  const hooksIn = (box) => [hookFiles(box, 'brief'), hookFiles(box, 'nudge')];

  for (const flags of [[], ['--hooks'], ['--hooks', '--project']]) {
    test(`with [${flags}] is uninstalled whole`, () => installedByRelease(...flags).assertUninstalls());
  }

  test('with hooks gets the prompt hook too, and keeps one brief', () => {
    const { box, assertUninstalls } = installedByRelease('--hooks');
    assert.deepEqual(box.install().agents, RELEASED_AGENTS);
    assert.deepEqual(hooksIn(box), [7, 6]);
    assert.equal(box.json('~/.codex/hooks.json').hooks.SessionStart.length, 1);
    assertUninstalls();
  });

  test('with hooks loses them by --no-hooks', () => {
    const { box, assertUninstalls } = installedByRelease('--hooks');
    assert.deepEqual(hooksIn(box), [7, 0]);
    box.install('--no-hooks');
    assert.deepEqual(hooksIn(box), [0, 0]);
    assertUninstalls();
  });

  test('without hooks gets none, and is told how to', () => {
    const { box, assertUninstalls } = installedByRelease('--no-hooks');
    assert.match(box.install().notes.join(), /Hooks stay off.*--hooks/);
    assert.deepEqual(hooksIn(box), [0, 0]);
    box.install('--hooks');
    assert.deepEqual(hooksIn(box), [7, 6]);
    assertUninstalls();
  });
});
