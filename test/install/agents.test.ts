import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { recallScriptPath, WORKER_DESCRIPTION, WORKER_PROMPT } from '../../src/install/set-up.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { vscodeUser } from '../support/copilot.ts';
import { POSIX } from '../support/recall.ts';
import { ROOT } from '../support/scratch.ts';
import { CLAUDE_COPY, EVERY_AGENT, installerBox, SHARED_COPY } from './box.ts';

const frontmatter = (text) => parse(text.split(/^---$/m)[1]);

function boxWithHome(name) {
  const env = {};
  const box = installerBox({ '.memory/queue.md': 'We dropped Redis.\n' }, env);
  env.HOME = join(box.base, name);
  env.USERPROFILE = env.HOME;
  mkdirSync(env.HOME);
  return { box, home: env.HOME };
}

test('Claude Code may run recall.mjs, quoted or not, and read the references, and nothing more', POSIX, () => {
  const box = installerBox();
  box.install('--agent', 'claude-code', '--no-hooks', '--no-keep-history');
  const script = box.path(`${CLAUDE_COPY}/scripts/recall.mjs`);
  const commands = [script, `"${script}"`, `'${script}'`].map((word) => `Bash(node ${word} *)`);
  const allow = [...commands, `Read(/${box.path(CLAUDE_COPY)}/references/**)`];
  assert.deepEqual(box.json('~/.claude/settings.json'), { permissions: { allow } });
  assert.equal(frontmatter(box.text('~/.claude/agents/recall-worker.md')).name, 'recall-worker');
});

test(
  'Qwen Code may load the skill, start the worker, run recall.mjs and read the references, and nothing more',
  POSIX,
  () => {
    const box = installerBox({ '~/qwen/settings.json': '{}' }, { QWEN_HOME: '~/qwen' });
    assert.deepEqual(box.install('--no-hooks').agents, ['qwen-code']);
    const copy = box.path(SHARED_COPY);
    assert.deepEqual(box.json('~/qwen/settings.json').permissions.allow, [
      'Skill(memory-recall)',
      'Agent(recall-worker)',
      `run_shell_command(node ${copy}/scripts/recall.mjs *)`,
      `Read(/${copy}/references/**)`,
    ]);
    assert.deepEqual(frontmatter(box.text('~/qwen/agents/recall-worker.md')).tools, ['run_shell_command', 'read_file']);
  },
);

test("the plan says that DSH's memory is shared too, since its memo notes are read", () => {
  const box = installerBox();
  box.write({ '~/.dsh/memo/notes.jsonl': '' });
  assert.deepEqual(box.install('--dry-run').stores, [{ agent: 'dsh', holds: 'memory and history' }]);
});

test('the plan names every store that is there, also those of editors and of agents that it does not set up', () => {
  const box = installerBox();
  const named = () => box.install('--dry-run').stores.map(({ agent }) => agent);
  assert.deepEqual(named(), []);
  const folders = [
    '~/.gemini',
    '~/.qwen',
    vscodeUser(box),
    vscodeUser(box, 'Cursor'),
    '~/.pi/agent',
    '~/.cline',
    '~/.aider',
  ];
  for (const folder of folders) box.write({ [`${folder}/file`]: '' });
  assert.deepEqual(named(), ['gemini-cli', 'qwen-code', 'copilot', 'cursor', 'pi', 'cline', 'aider']);
});

test('the worker of opencode and Kilo is denied all but recall.mjs from either copy', () => {
  const box = installerBox();
  box.install('--agent', 'claude-code', 'opencode', 'kilo');
  for (const name of ['opencode', 'kilo']) {
    const { mode, permission } = frontmatter(box.text(`~/.config/${name}/agents/recall-worker.md`));
    assert.equal(mode, 'subagent');
    for (const rules of [permission, permission.bash, permission.read])
      assert.deepEqual(Object.entries(rules)[0], ['*', 'deny']);
    for (const copy of [SHARED_COPY, CLAUDE_COPY])
      assert.equal(permission.bash[`node ${recallScriptPath(box.path(copy))} *`], 'allow');
  }
});

test('Codex gets one marked line, in the file that it reads, and no rule', () => {
  const box = installerBox({ '~/.codex/AGENTS.md': 'Be brief.', '~/.codex/AGENTS.override.md': 'Be kind.\r\n' });
  box.install();
  box.install();
  assert.match(box.text('~/.codex/AGENTS.override.md'), /^Be kind\.\r\n.*memory-recall skill.*-->\r\n$/);
  assert.equal(box.text('~/.codex/AGENTS.md'), 'Be brief.');
  assert.ok(box.has('~/.codex/agents/recall-worker.toml') && !box.has('~/.codex/rules'));
});

test('hooks are added by default, and an upgrade keeps a choice against them', () => {
  const box = installerBox();
  const hooksIn = ({ steps }) => steps.filter(({ purpose }) => purpose.includes('hooks')).length;
  assert.equal(hooksIn(box.install('--agent', ...EVERY_AGENT)), 8);
  assert.equal(box.json('~/.cursor/hooks.json').version, 1);
  box.install('--no-hooks');
  const upgrade = box.install();
  assert.equal(hooksIn(upgrade), 0);
  assert.match(upgrade.notes.join(), /Hooks stay off.*--hooks/);
  assert.equal(hooksIn(box.install('--hooks')), 8);
});

test('both hooks run where node is not on the PATH', { skip: process.platform === 'win32' }, () => {
  const box = installerBox({ '.memory/queue.md': 'We dropped Redis as the job queue.\n' });
  box.install('--agent', 'gemini-cli');
  const { SessionStart, BeforeAgent } = box.json('~/.gemini/settings.json').hooks;
  const input = JSON.stringify({ cwd: box.project, prompt: 'Use Redis as the job queue' });
  const run = ([{ hooks }]) =>
    execFileSync('/bin/sh', ['-c', hooks[0].command], { env: { ...box.env, PATH: box.tmp }, input, encoding: 'utf8' });
  assert.match(run(SessionStart), /1 saved memory/);
  assert.match(run(BeforeAgent), /REMINDER/);
});

test('a hook that the user edited outlives uninstall, which says so', () => {
  const box = installerBox();
  box.install('--agent', 'codex');
  box.write({ '~/.codex/hooks.json': box.text('~/.codex/hooks.json').replace('"type"', '"timeout": 5, "type"') });
  assert.match(box.uninstall().notes.join(), /hooks\.json still names recall\.mjs/);
});

test("the Claude Code plugin's worker is the installer's", () => {
  const text = readFileSync(join(ROOT, 'agents', 'recall-worker.md'), 'utf8');
  assert.equal(frontmatter(text).description, WORKER_DESCRIPTION);
  assert.ok(text.endsWith(`---\n${WORKER_PROMPT}\n`));
});

test('a home with shell characters stays text in hooks and rules', { skip: process.platform === 'win32' }, () => {
  const { box, home } = boxWithHome(`Ann's "$(touch made)" #1: é`);
  box.install('--agent', ...EVERY_AGENT, '--hooks');
  const shell = (command) =>
    execFileSync('sh', ['-c', command], { cwd: box.project, env: box.env, input: '{}', encoding: 'utf8' });

  assert.match(
    shell(box.json(`${home}/.codex/hooks.json`).hooks.SessionStart[0].hooks[0].command),
    /hookSpecificOutput/,
  );
  assert.match(shell(box.json(`${home}/.cursor/hooks.json`).hooks.sessionStart[0].command), /additional_context/);
  assert.match(
    shell(box.json(`${home}/.copilot/hooks/memory-recall.json`).hooks.sessionStart[0].bash),
    /additionalContext/,
  );
  const [, ...allowed] = Object.keys(
    frontmatter(box.text(`${home}/.config/opencode/agents/recall-worker.md`)).permission.bash,
  );
  assert.equal(allowed.length, 2);
  for (const rule of allowed) assert.match(shell(rule.replace(/\*$/, 'search redis')), /We dropped Redis/);
  assert.ok(!box.has('made'));
});

test('a folder that a rule would read as a wildcard gets no rule', { skip: process.platform === 'win32' }, () => {
  const { box, home } = boxWithHome('any*');
  assert.match(
    box.install('--agent', 'claude-code', '--no-hooks', '--no-keep-history').notes.join(),
    /No rule can name/,
  );
  assert.ok(!box.has(`${home}/.claude/settings.json`));
});

test('the hook around tools is not started by a read, and succeeds without the skill', POSIX, () => {
  const box = installerBox();
  box.install('--agent', 'claude-code');
  const { hooks } = box.json('~/.claude/settings.json');
  const [
    {
      matcher,
      hooks: [{ command }],
    },
  ] = hooks.PreToolUse;
  assert.deepEqual(
    ['Bash', 'Edit', 'Read', 'Grep'].filter((tool) => RegExp(matcher).test(tool)),
    ['Bash', 'Edit'],
  );
  const matchers = (all) => Object.entries(all).map(([event, [first]]) => [event, first.matcher]);
  assert.deepEqual(matchers(JSON.parse(box.text(join(ROOT, 'hooks/hooks.json'))).hooks), matchers(hooks));
  rmSync(box.path('~/.claude/skills'), { recursive: true });
  assert.equal(execFileSync('/bin/sh', ['-c', command], { env: box.env, input: '{}', encoding: 'utf8' }), '');
});

test('the review is offered only where there is history', () => {
  const box = installerBox();
  assert.equal(box.install('--agent', 'codex').review, null);
  claudeTranscript(box, [claudeLine.user('Open it as a draft')]);
  assert.match(box.attempt('install', '--yes', '--text').stdout, /What do I keep telling you\?\n$/);
});

test('Antigravity and Kiro get copies of their own once they are found, and the other three use the shared one', () => {
  const own = ['~/.gemini/config', '~/.kiro'].map((folder) => `${folder}/skills/memory-recall/SKILL.md`);
  const bare = installerBox();
  bare.install();
  assert.deepEqual(own.filter(bare.has), []);

  const homes = ['~/.gemini/config', '~/.kiro', '~/.kimi-code', '~/.local/share/goose', '~/.omp/agent'];
  const files = Object.fromEntries(homes.map((home) => [`${home}/file`, '']));
  const names = ['antigravity', 'kiro', 'kimi-code', 'goose', 'oh-my-pi'];
  assert.deepEqual(installerBox(files).install().agents.slice(-5), names);

  const box = installerBox(files);
  const before = box.tree();
  box.install('--agent', ...names);
  assert.ok([...own, `${SHARED_COPY}/SKILL.md`].every(box.has));
  const { steps } = box.install('--project', '--agent', 'antigravity');
  assert.equal(steps.filter(({ path }) => path === box.path('.agents/skills/memory-recall')).length, 1);
  box.uninstall();
  assert.deepEqual(box.tree(), before);
});
