import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { recallScriptPath } from '../../src/install/set-up.ts';
import { ROOT } from '../support/scratch.ts';
import { treeOf } from '../support/tree.ts';
import { CLAUDE_COPY, EVERY_AGENT, installerBox, SHARED_COPY } from './box.ts';

const NOTE = { '.memory/queue.md': '---\ntitle: Jobs go through Postgres\n---\nWe dropped Redis.\n' };

test('agents are found by their folder or their command', () => {
  const env = {};
  const box = installerBox(
    { '~/.codex/config.toml': '', '~/bin/gemini': '', '~/.claude/skills/other/notes.md': '' },
    env,
  );
  env.PATH = box.path('~/bin');
  assert.deepEqual(box.install().agents, ['codex', 'gemini-cli']);
  assert.ok(box.has(SHARED_COPY) && !box.has(CLAUDE_COPY));
});

test('with no agent found, both copies are made and the user is told', () => {
  const box = installerBox();
  assert.match(box.install().notes.join(), /No coding agent was found/);
  assert.ok(box.has(SHARED_COPY) && box.has(CLAUDE_COPY));
  assert.deepEqual(box.install().agents, []);
});

test('a dry run names each path and each store that becomes recallable, and writes nothing', () => {
  const box = installerBox({ '~/.codex/config.toml': '' });
  const before = box.tree();
  const { stdout } = box.attempt('install', '--agent', 'claude-code', '--dry-run', '--text');
  assert.match(stdout, /create +~.\.claude.settings\.json/);
  assert.match(stdout, /codex's memory and history/);
  assert.deepEqual(box.tree(), before);
});

test('without a terminal or --yes, and with an unknown agent, it fails clearly and writes nothing', () => {
  const box = installerBox();
  const before = box.tree();
  assert.match(box.attempt('install').error.message, /no terminal.*--yes/);
  assert.match(box.attempt('install', '--yes', '--agent', 'emacs').error.message, /emacs.*claude-code, codex/);
  assert.deepEqual(box.tree(), before);
});

const hasScript = process.platform === 'linux' && spawnSync('script', ['--version']).status === 0;

test('on a terminal it shows the plan and goes on only after a yes', { skip: !hasScript }, () => {
  const box = installerBox();
  const env = { ...box.env, NODE: process.execPath, INSTALLER: join(ROOT, 'scripts', 'install.mjs') };
  const answer = (input) =>
    spawnSync('script', ['-qec', '"$NODE" "$INSTALLER" install --agent codex', '/dev/null'], {
      cwd: box.project,
      env,
      input,
      encoding: 'utf8',
    }).stdout;
  assert.match(answer('\n'), /AGENTS\.md[\s\S]*Go ahead\?[\s\S]*Nothing was changed/);
  assert.ok(!box.has(SHARED_COPY));
  assert.match(answer('y\n'), /Installed\./);
});

test('a person at a terminal is told how to run what a message advises, and a pipe is not', {
  skip: !hasScript,
}, () => {
  const box = installerBox(NOTE);
  const options = { cwd: box.project, env: box.env, encoding: 'utf8' };
  const command = `node '${ROOT}/scripts/recall.mjs' get nothing --text`;
  const { stdout } = spawnSync('script', ['-qec', command, '/dev/null'], options);
  const [, recall] = /Take an id from recall search.*\r\nRun "recall" as: (.*)\r\n$/.exec(stdout);
  assert.match(spawnSync('sh', ['-c', `${recall} search redis`], options).stdout, /We dropped Redis/);
  assert.doesNotMatch(spawnSync('sh', ['-c', command], options).stderr, /Run "recall"/);
  assert.match(box.run('install', ['install', '--help']).stdout, /Run "memory-recall" as: node .*install\.mjs/);
});

test('the copy is self-contained, and the install ends with what it found and a first question', () => {
  const box = installerBox(NOTE);
  const { memory, ask } = box.install('--agent', 'claude-code');
  assert.deepEqual(memory.sources, [{ source: 'notes', count: 1 }]);
  assert.match(ask, /Jobs go through Postgres/);
  const names = Object.keys(treeOf(box.path(CLAUDE_COPY))).filter((name) => /^[^/]+\/?$/.test(name));
  assert.deepEqual(names.sort(), ['LICENSE', 'SKILL.md', 'dist/', 'package.json', 'references/', 'scripts/']);
  assert.match(box.node(`${CLAUDE_COPY}/scripts/recall.mjs`, 'search', 'redis').stdout, /We dropped Redis/);
});

test('a package without bytecode for this Node installs with bytecode that V8 accepts, and survives its damage', async () => {
  const box = installerBox();
  const [source, isBytecode] = [box.path('../package'), (name) => name.endsWith('.bin')];
  for (const name of ['SKILL.md', 'LICENSE', 'references', 'scripts', 'dist']) {
    cpSync(join(ROOT, name), join(source, name), { recursive: true, filter: (path) => !isBytecode(path) });
  }
  assert.equal(box.node(`${source}/scripts/install.mjs`, 'install', '--yes', '--agent', 'codex').status, 0);
  const { bundleOf, read, readBytecode } = await import(
    pathToFileURL(box.path(`${SHARED_COPY}/scripts/launch.mjs`)).href
  );
  const { code, bytecode } = read(bundleOf('recall'));
  assert.equal(new Script(code, { cachedData: readBytecode(bytecode) }).cachedDataRejected, false);

  const whole = readFileSync(bytecode);
  for (const damaged of [Buffer.from(whole).fill(0, 40_960, 45_056), whole.subarray(0, 40_960), Buffer.alloc(0)]) {
    writeFileSync(bytecode, damaged);
    assert.equal(readBytecode(bytecode), undefined);
    assert.equal(box.node(`${SHARED_COPY}/scripts/recall.mjs`, 'stats').status, 0);
  }
});

test('a second run changes nothing, also from the installed copy, which can then remove itself', () => {
  const box = installerBox();
  const before = box.tree();
  box.install('--agent', ...EVERY_AGENT, '--hooks', '--personal', '--no-keep-history');
  const { stdout } = box.node(`${SHARED_COPY}/scripts/install.mjs`, 'install', '--yes');
  assert.deepEqual(
    JSON.parse(stdout).data.steps.filter(({ action }) => action !== 'keep'),
    [],
  );
  assert.equal(box.node(`${SHARED_COPY}/scripts/install.mjs`, 'uninstall', '--yes').status, 0);
  assert.deepEqual(box.tree(), before);
});

test('an upgrade replaces the files of the old version and keeps its agents and hooks', () => {
  const box = installerBox();
  box.install();
  cpSync(box.path(SHARED_COPY), box.path('~/old'), { recursive: true });
  box.uninstall();
  box.write({ '~/old/dist/recall/stale.mjs': '', '~/old/references/worker.md': 'old' });
  box.node('~/old/scripts/install.mjs', 'install', '--yes', '--agent', 'claude-code', '--hooks');
  assert.ok(box.has(`${CLAUDE_COPY}/dist/recall/stale.mjs`));

  assert.deepEqual(box.install('--agent', 'codex').agents, ['claude-code', 'codex']);
  assert.ok(!box.has(`${CLAUDE_COPY}/dist/recall/stale.mjs`));
  assert.notEqual(box.text(`${CLAUDE_COPY}/references/worker.md`), 'old');
  assert.equal(box.json('~/.claude/settings.json').hooks.SessionStart.length, 1);

  box.install('--no-hooks');
  assert.equal(box.json('~/.claude/settings.json').hooks, undefined);
  assert.ok(!box.has('~/.codex/hooks.json'));
});

test('an upgrade mends a damaged copy', () => {
  const box = installerBox();
  box.install();
  for (const name of ['package.json', 'SKILL.md']) rmSync(box.path(`${SHARED_COPY}/${name}`));
  box.install();
  assert.ok(box.has(`${SHARED_COPY}/SKILL.md`));
});

test("the agents' own variables and the XDG ones say where things go", () => {
  const env = {};
  const box = installerBox({}, env);
  const names = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];
  for (const name of names) env[name] = join(box.base, name);
  const before = box.tree();
  box.install('--agent', 'claude-code', 'codex', 'opencode', '--personal', '--no-keep-history');
  for (const name of [
    'CLAUDE_CONFIG_DIR/skills/memory-recall/SKILL.md',
    'CODEX_HOME/AGENTS.md',
    'XDG_CONFIG_HOME/opencode/agents/recall-worker.md',
    'XDG_CONFIG_HOME/memory-recall/config.yaml',
    'XDG_STATE_HOME/memory-recall/install.json',
  ]) {
    assert.ok(box.has(`../${name}`), name);
  }
  assert.deepEqual(
    Object.keys(treeOf(box.home)).filter((name) => !name.startsWith('.agents/')),
    [],
  );
  box.uninstall();
  assert.deepEqual(box.tree(), before);
});

test('two skill folders that are one by a symlink get one copy', () => {
  const box = installerBox();
  for (const name of ['~/.agents/skills', '~/.claude']) mkdirSync(box.path(name), { recursive: true });
  symlinkSync('../.agents/skills', box.path('~/.claude/skills'));
  const before = box.tree();
  box.install('--agent', 'claude-code', '--no-keep-history');
  box.install();
  const rules = box.json('~/.claude/settings.json').permissions.allow;
  for (const copy of [CLAUDE_COPY, SHARED_COPY])
    assert.ok(rules.includes(`Bash(node ${recallScriptPath(box.path(copy))} *)`));
  box.uninstall();
  assert.deepEqual(box.tree(), before);
});

test('uninstall leaves a record of places that ties history to a project', () => {
  const box = installerBox();
  box.install();
  const projects = [{ path: '/src/shop', stays: [{ path: '/src/shop' }, { path: '/src/store' }] }];
  const record = '~/.local/state/memory-recall/places.json';
  box.write({ [record]: JSON.stringify({ version: 1, projects }) });
  box.uninstall();
  assert.ok(existsSync(box.path(record)));
});

test('uninstall leaves a record of places that was there before the install', () => {
  const box = installerBox(NOTE);
  box.git(['commit', '-q', '--allow-empty', '-m', 'Start']);
  box.recall('search', 'redis');
  box.install();
  box.uninstall();
  assert.ok(box.has('~/.local/state/memory-recall/places.json'));
});
