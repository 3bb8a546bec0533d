import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { scratch } from '../support/scratch.ts';
import { treeOf } from '../support/tree.ts';

export const SHARED_COPY = '~/.agents/skills/memory-recall';
export const CLAUDE_COPY = '~/.claude/skills/memory-recall';
export const EVERY_AGENT = 'claude-code codex opencode kilo gemini-cli qwen-code copilot cursor mimo dsh'.split(' ');

/** A scratch box for the installer. Its PATH is empty, so that no agent of this computer is found. */
export function installerBox(files = {}, env = {}) {
  const box = scratch(files);
  const attempt = (...args) => box.call('install', args, { env: { PATH: '', ...env } });
  const succeed = (...args) => {
    const { status, stderr, data } = attempt(...args, '--yes');
    assert.equal(status, 0, stderr);
    return data;
  };
  return Object.assign(box, {
    attempt,
    install: (...args) => succeed('install', ...args),
    uninstall: (...args) => succeed('uninstall', ...args),
    has: (name) => existsSync(box.path(name)),
    text: (name) => readFileSync(box.path(name), 'utf8'),
    json: (name) => JSON.parse(box.text(name)),
    tree: () => treeOf(box.base),
    /** Runs a script of some other copy of the package. */
    node: (script, ...args) =>
      spawnSync(process.execPath, [box.path(script), ...args], {
        cwd: box.project,
        env: { ...box.env, PATH: '' },
        encoding: 'utf8',
      }),
  });
}
