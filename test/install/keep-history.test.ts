import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { adviceFor } from '../../src/agents/retention.ts';
import { environmentOf } from '../../src/project/environment.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { POSIX, textOf } from '../support/recall.ts';
import { ROOT } from '../support/scratch.ts';
import { installerBox } from './box.ts';

const SETTINGS = '~/.claude/settings.json';
const WARNING = /removes transcripts after 30 days by default.*cleanupPeriodDays/;

const GEMINI = '~/.gemini/settings.json';
const BOTH = ['--agent', 'claude-code', 'gemini-cli'];

for (const scope of [[], ['--project']]) {
  test(`install ${scope} keeps history and says so in its plan, and uninstall leaves that`, () => {
    const box = installerBox();
    const { stdout } = box.attempt('install', '--dry-run', '--text', ...scope, ...BOTH);
    assert.match(stdout, /keep transcripts for ten years.*--no-keep-history.*\n.*keep chats for ten years/);
    assert.doesNotMatch(box.install(...scope, ...BOTH).notes.join(), /removes/);
    assert.match(box.uninstall().notes.join(), /Left cleanupPeriodDays.*Left general\.sessionRetention\.maxAge/);
    assert.deepEqual(box.json(SETTINGS), { cleanupPeriodDays: 3650 });
    assert.deepEqual(box.json(GEMINI), { general: { sessionRetention: { maxAge: '3650d' } } });
  });
}

test('what the user chose is left alone, with a warning if it is short', () => {
  for (const sessionRetention of [{ maxAge: '90d' }, { enabled: true }, { enabled: false }]) {
    const box = installerBox({
      [SETTINGS]: '{"cleanupPeriodDays": 7}',
      [GEMINI]: JSON.stringify({ general: { sessionRetention } }),
    });
    assert.match(box.install().notes.join(), /removes transcripts after 7 days/);
    assert.equal(box.json(SETTINGS).cleanupPeriodDays, 7);
    assert.deepEqual(box.json(GEMINI).general, { sessionRetention });
  }
});

test('an agent that is not being set up is only warned of', () => {
  const box = installerBox({ [SETTINGS]: '{}' });
  assert.match(box.install('--agent', 'codex').notes.join(), WARNING);
  assert.equal(box.text(SETTINGS), '{}');
});

test('a no stands for later installs, projects and agents, until --keep-history', () => {
  const box = installerBox();
  assert.match(box.install('--agent', 'claude-code', '--no-keep-history').notes.join(), WARNING);
  box.install(...BOTH);
  box.install('--project', ...BOTH);
  assert.doesNotMatch(box.text(SETTINGS) + box.text(GEMINI), /3650/);
  box.install('--keep-history');
  assert.match(box.text(SETTINGS) + box.text(GEMINI), /: 3650[\s\S]*"3650d"/);
});

test('a setting that the user took out again is not put back', () => {
  const box = installerBox();
  box.install('--agent', 'claude-code');
  box.write({ [SETTINGS]: '{}' }).install();
  assert.equal(box.json(SETTINGS).cleanupPeriodDays, undefined);
});

test("--keep-history raises a shorter period in the user's settings, and never lowers one", () => {
  for (const [days, kept] of [
    [7, 3650],
    [99999, 99999],
  ]) {
    const box = installerBox({ [SETTINGS]: `{ "cleanupPeriodDays": ${days} } // mine` });
    box.install('--agent', 'claude-code', '--project', '--keep-history');
    assert.equal(box.text(SETTINGS), `{ "cleanupPeriodDays": ${kept} } // mine`);
  }
});

test('doctor warns only a user of Claude Code whose transcripts are removed soon', () => {
  const box = installerBox();
  const advice = (env) => adviceFor('claude-code', environmentOf({ ...box.env, ...env })).join('\n');
  assert.equal(advice(), '');
  claudeTranscript(box, [claudeLine.user('Hello')]);
  assert.match(textOf(box, 'doctor'), WARNING);
  box.write({ [SETTINGS]: '{"cleanupPeriodDays": 7}' });
  assert.match(advice(), /after 7 days,/);
  box.write({ [SETTINGS]: '{"cleanupPeriodDays": "365"}' });
  assert.match(advice(), /is not a number/);
  box.write({ [SETTINGS]: '\uFEFF{\r\n// mine\r\n"cleanupPeriodDays": 365,}' });
  assert.equal(advice(), '');
  assert.equal(advice({ CLAUDE_CONFIG_DIR: '~/.claude/' }), '');
  assert.match(
    advice({ CLAUDE_CONFIG_DIR: '~/work' }),
    /\.claude holds history too, which is not read while CLAUDE_CONFIG_DIR/,
  );
});

test("Gemini CLI's period is read in each of its units, and not at all when cleaning is off", () => {
  const box = installerBox({ '~/.gemini/tmp/shop/chats/a.jsonl': '' });
  const advice = (sessionRetention) => {
    box.write({ [GEMINI]: JSON.stringify({ general: { sessionRetention } }) });
    return adviceFor('gemini-cli', environmentOf(box.env)).join();
  };
  assert.match(advice({}), /Gemini CLI removes chats after 30 days by default/);
  assert.match(advice({ maxAge: '2w' }), /after 14 days,/);
  assert.match(advice({ maxAge: '48h' }), /after 2 days,/);
  assert.match(advice({ maxAge: 90 }), /is not a period such as 30d/);
  assert.equal(advice({ maxAge: '2m' }) + advice({ enabled: false }), '');
});

const runInShell = (box, command, env) =>
  spawnSync('/bin/sh', ['-c', command], { cwd: box.project, env: { ...box.env, ...env }, encoding: 'utf8' }).stdout;

test("doctor's advice can be run as it stands, and installs nothing else", POSIX, () => {
  const box = installerBox({ [SETTINGS]: '{"cleanupPeriodDays": 7}' });
  claudeTranscript(box, [claudeLine.user('Hello')]);
  runInShell(box, `${/or run: (.*)/.exec(textOf(box, 'doctor'))[1]} --yes`);
  assert.deepEqual(box.json(SETTINGS), { cleanupPeriodDays: 3650 });
  assert.ok(!box.has('~/.agents'));
});

describe("the plugin's session-start hooks", POSIX, () => {
  const { SessionStart } = JSON.parse(readFileSync(join(ROOT, 'hooks/hooks.json'))).hooks;
  const findStep = (box, root = ROOT) => {
    const replies = SessionStart[0].hooks.map(({ command }) => runInShell(box, command, { CLAUDE_PLUGIN_ROOT: root }));
    return /run: (node .* --yes)/.exec(replies.join(''))?.[1];
  };

  for (const [answer, flag, settings] of [
    ['yes', '', { cleanupPeriodDays: 3650 }],
    ['no', '--no-keep-history', {}],
  ]) {
    test(`give the step that keeps history, until the user has said ${answer}`, () => {
      const box = installerBox({ [SETTINGS]: '{}' });
      runInShell(box, `${findStep(box)} ${flag}`);
      assert.deepEqual(box.json(SETTINGS), settings);
      assert.equal(findStep(box), undefined);
    });
  }

  test('give no step to a user who chose a period', () => {
    assert.equal(findStep(installerBox({ [SETTINGS]: '{"cleanupPeriodDays": 7}' })), undefined);
  });

  test('give the same step after the build, in a plugin that is not built', () => {
    const box = installerBox();
    const plugin = box.path('../my plugin');
    cpSync(join(ROOT, 'scripts'), join(plugin, 'scripts'), { recursive: true });
    const step = findStep(box, plugin);
    cpSync(join(ROOT, 'dist/install'), join(plugin, 'dist/install'), { recursive: true });
    runInShell(box, step);
    assert.deepEqual(box.json(SETTINGS), { cleanupPeriodDays: 3650 });
  });
});
