// Each file in releases/ holds what the release of that commit wrote, with each copy of the skill cut to its manifest.
// It ran `install --personal --hooks` for AGENTS over OWN_FILES, and then `install --project --no-hooks --agent codex`.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { POSIX } from '../support/recall.ts';
import { installerBox } from './box.ts';

const RELEASES = new URL('../../test/install/releases/', import.meta.url);
const AGENTS = ['claude-code', 'codex', 'opencode', 'gemini-cli', 'copilot', 'cursor'];
const OWN_FILES = {
  '~/.claude/settings.json': '{\n  "model": "big" // mine\n}\n',
  '~/.codex/AGENTS.md': 'Be brief.\n',
};
const HOOK_FILES = [
  '~/.claude/settings.json',
  '~/.codex/hooks.json',
  '~/.config/opencode/plugins/memory-recall.js',
  '~/.gemini/settings.json',
  '~/.copilot/hooks/memory-recall.json',
  '~/.cursor/hooks.json',
];

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

function installedBy(release) {
  const box = installerBox(OWN_FILES);
  const untouched = box.tree();
  const { receipt, files } = JSON.parse(readFileSync(new URL(release, RELEASES), 'utf8'));
  const moved = (text) =>
    text.replace(/\/home\/user|\/work\/shop/g, (top) => (top === '/home/user' ? box.home : box.project));
  let receiptText = moved(JSON.stringify(receipt));
  for (const [path, text] of Object.entries(files)) {
    box.write({ [moved(path)]: moved(text) });
    receiptText = receiptText.replace(sha256(text), sha256(moved(text)));
  }
  box.write({ '~/.local/state/memory-recall/install.json': receiptText });
  return { box, assertUninstalls: () => assert.deepEqual(box.uninstall() && box.tree(), untouched) };
}

/** How often each agent's file starts a hook. */
const countHooks = (box, hook) =>
  HOOK_FILES.map((name) => (box.has(name) ? box.text(name).split(new RegExp(`${hook}(?: --hook|',)`)).length - 1 : 0));

// The fixtures were made on Linux, and hold its paths and its shell's commands.
for (const release of readdirSync(RELEASES)) {
  describe(`the install in ${release}`, POSIX, () => {
    test('is uninstalled whole', () => installedBy(release).assertUninstalls());

    test("is upgraded to today's hooks, each once", () => {
      const { box, assertUninstalls } = installedBy(release);
      const { agents, notes } = box.install('--no-keep-history');
      assert.deepEqual(agents, AGENTS);
      assert.doesNotMatch(notes.join(), /Kept/);
      // Copilot has a command for each of two shells, and Cursor has no prompt hook.
      assert.deepEqual(countHooks(box, 'brief'), [1, 1, 1, 1, 2, 1]);
      assert.deepEqual(countHooks(box, 'nudge'), [1, 1, 1, 1, 2, 0]);
      assert.deepEqual(countHooks(box, 'cue'), [3, 2, 3, 2, 4, 2]);
      assertUninstalls();
    });

    test('has its history kept by an upgrade', () => {
      const { box } = installedBy(release);
      box.install();
      assert.match(box.text('~/.claude/settings.json'), /"cleanupPeriodDays": 3650/);
    });

    test('has its hooks replaced, not doubled, if its receipt is lost', () => {
      const { box } = installedBy(release);
      rmSync(box.path('~/.local/state/memory-recall/install.json'));
      box.install();
      assert.deepEqual(countHooks(box, 'brief'), [1, 1, 1, 1, 2, 1]);
      box.uninstall();
      assert.deepEqual(countHooks(box, '(?:brief|nudge|cue)'), [0, 0, 0, 0, 0, 0]);
    });

    test('loses its hooks by --no-hooks', () => {
      const { box, assertUninstalls } = installedBy(release);
      assert.ok(countHooks(box, 'brief').every(Boolean));
      box.install('--no-hooks', '--no-keep-history');
      assert.deepEqual(countHooks(box, '(?:brief|nudge|cue)'), [0, 0, 0, 0, 0, 0]);
      assertUninstalls();
    });

    test('gets no hooks where it had none, until it asks', () => {
      const { box, assertUninstalls } = installedBy(release);
      assert.match(box.install('--project', '--no-keep-history').notes.join(), /Hooks stay off.*--hooks/);
      assert.ok(!box.has('.codex/hooks.json'));
      box.install('--project', '--hooks');
      assert.ok(box.has('.codex/hooks.json'));
      assertUninstalls();
    });
  });
}
