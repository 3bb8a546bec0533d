// The route of `claude plugin install`, from a marketplace in a folder.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { execaSync } from 'execa';
import { REMINDER_OPENING } from '../../src/contract/marks.ts';
import { notes } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';
import { claudeCode } from './support/hosts.ts';
import { recallIn } from './support/recall.ts';
import { runSession } from './support/session.ts';
import { BEARING_PROMPT, NOTES, SELECTED } from './support/stock.ts';

const COMMITTED = ['.claude-plugin', 'agents', 'hooks', 'SKILL.md', 'references', 'scripts'];

// A plugin's skill and agent go by the plugin's name.
const asPlugin = {
  ...claudeCode,
  loadSkill: (name) => claudeCode.loadSkill(`memory-recall:${name}`),
  delegate: (prompt) => claudeCode.delegate(prompt, 'plugin'),
};

function boxWithPlugin(names) {
  const box = scratch(NOTES);
  const source = join(box.base, 'plugin');
  for (const name of names) cpSync(join(ROOT, name), join(source, name), { recursive: true });
  const { command, env } = claudeCode.launch(box, 'http://127.0.0.1', '');
  const options = { cwd: box.project, env: { ...box.env, ...env }, extendEnv: false, stdin: 'ignore' };
  execaSync(command[0], ['plugin', 'validate', source], options);
  execaSync(command[0], ['plugin', 'marketplace', 'add', source], options);
  execaSync(command[0], ['plugin', 'install', 'memory-recall@memory-recall'], options);
  return box;
}

test('the plugin brings the skill, the worker and the hooks', async () => {
  const box = boxWithPlugin([...COMMITTED, 'dist']);
  // A plugin cannot add permission rules. These stand for the user's answers to Claude Code's questions.
  const flags = ['--allowedTools', 'Bash(node *)', 'Read', 'Skill'];
  const { primary, returned } = await recallIn(asPlugin, box, BEARING_PROMPT, undefined, { flags });
  assert.match(primary[0], /The job queue backend/);
  assert.ok(primary[0].includes(REMINDER_OPENING));
  assert.ok(returned.includes(SELECTED), returned);
});

test('the plugin holds a command for its rule', async () => {
  const box = boxWithPlugin([...COMMITTED, 'dist']).write(
    notes({ a: ['Pull first.', { when: { commands: 'git status' } }] }),
  );
  function* primary() {
    assert.match((yield claudeCode.shell('git status')).result, /Pull first/);
    assert.match((yield claudeCode.shell('git status')).result, /On branch main/);
  }
  await runSession(asPlugin, box, 'go on', { primary }, { allowsAll: true });
});

test('a plugin that is not built yet tells the agent the command, and lets the prompt through', async () => {
  const { primary } = await runSession(asPlugin, boxWithPlugin(COMMITTED), BEARING_PROMPT, { *primary() {} });
  assert.match(primary[0], /not built\. Run: npm ci/);
});
