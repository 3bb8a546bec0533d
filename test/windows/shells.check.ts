// The skill in Windows' shells: Node for Windows under Wine's cmd, and pwsh passing arguments as PowerShell 5.1 does.
// It needs `wine` and `pwsh` on the PATH, and the folder of a node.exe in $WINDOWS_NODE. .ci/run installs all three.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, before, test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import { notes } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';
import { commandsIn, withRound } from '../support/skill.ts';

const FILES = {
  ...notes({ 'queue-backend': 'The job queue runs on Postgres.', letters: 'A dead letter is kept.' }),
  // SKILL.md corrects and forgets a note whose id it writes as ID.
  '.memory/old.md': '---\nid: ID\n---\nThe port is 5432.',
};
const OPEN_PR = { hook_event_name: 'PreToolUse', tool_name: 'PowerShell', tool_input: { command: 'gh pr create' } };

/** Runs the commands of worker.md and SKILL.md as they are written, with the path of each script in quotes. */
function followTheSkill(shell, folder) {
  const run = (command) => shell(command.replace(/DIR(\S+)/, `"${folder}$1"`));
  const replies = [];
  for (const command of commandsIn(join(ROOT, 'references/worker.md'))) replies.push(run(withRound(command, replies)));
  assert.match(replies[0], /^s3 "don't retry" \{"type":\["user","answer"\]\}.*^- queue-backend /ms);
  assert.match(replies[1], /^- letters /m);
  assert.match(replies[2], /found, coverage complete.*^Reason: Names the backend$.*^The job queue runs on Postgres/ms);
  for (const command of commandsIn(join(ROOT, 'SKILL.md'))) run(command);
  const failure = "--- FAIL: open <db> & 'jobs' (a|b) ^ #1; {x}, @y: no such file";
  assert.ok(
    run(`node DIR/scripts/recall.mjs explore --text --objective "Why" --query "db" --error "${failure}"`).includes(
      failure,
    ),
  );
}

// The box is drive D:, and the home has a space in its name.
const box = scratch(FILES, { git: false });
const HOME = 'D:\\Ann Lee';
const inHome = (name) => join(box.base, 'Ann Lee', name);
const onDriveZ = (path) => `Z:${resolve(path).replaceAll('/', '\\')}`;
const prefix = join(box.base, 'wine');

// Node under Wine can write to a file, but not to a pipe of Linux.
function wine(program, ...args) {
  const path = join(box.base, 'output');
  const output = openSync(path, 'w');
  const env = {
    ...box.env,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  const { status, error } = spawnSync(program, args, { env, stdio: ['ignore', output, output], timeout: 300_000 });
  closeSync(output);
  const printed = readFileSync(path, 'utf8');
  assert.equal(status, 0, error?.message ?? printed);
  return printed;
}

function cmd(command) {
  const variables = { PATH: onDriveZ(process.env.WINDOWS_NODE), USERPROFILE: HOME, LOCALAPPDATA: `${HOME}\\Local` };
  const setUp = Object.entries(variables).map(([name, value]) => `set "${name}=${value}"`);
  box.write({ '../step.cmd': ['@echo off', ...setUp, 'cd /d D:\\shop', command, ''].join('\r\n') });
  return wine('wine', 'cmd', '/c', 'D:\\step.cmd');
}

before(() => {
  assert.ok(process.env.WINDOWS_NODE, 'Set WINDOWS_NODE to the folder of a node.exe.');
  wine('wine', 'winecfg', '-v', 'win10');
  symlinkSync(box.base, join(prefix, 'dosdevices', 'd:'));
});
// The server of this prefix writes in it as it ends.
after(() => wine('wineserver', '--wait'));

test('in cmd', async (context) => {
  const installer = `node "${onDriveZ(join(ROOT, 'scripts/install.mjs'))}"`;
  const settingsOf = (agent) => JSON.parse(readFileSync(inHome(`${agent}/settings.json`), 'utf8'));
  box.write({ [inHome('.claude/settings.json')]: '{}\n' });

  await context.test('install gives rules in the forms that Claude Code and Qwen Code match on Windows', () => {
    cmd(`${installer} install --yes --agent claude-code qwen-code`);
    const rule = 'PowerShell(node "D:/Ann Lee/.claude/skills/memory-recall/scripts/recall.mjs" *)';
    assert.ok(settingsOf('.claude').permissions.allow.includes(rule));
    assert.match(
      settingsOf('.qwen').permissions.allow.join('\n'),
      /^Read\(~\/\.\w+\/skills\/memory-recall\/references/m,
    );
  });

  await context.test("the skill's commands run as they are written", () =>
    followTheSkill(cmd, `${HOME}\\.claude\\skills\\memory-recall`),
  );

  await context.test('the installed hook gives the saved rule, from input with a byte order mark', () => {
    box.write({ '../input': `\ufeff${JSON.stringify({ ...OPEN_PR, session_id: 'one', cwd: 'd:\\shop' })}` });
    const [{ command }] = settingsOf('.claude').hooks.PreToolUse[0].hooks;
    assert.match(cmd(`${command} < D:\\input`), /Open pull requests as drafts/);
  });

  await context.test('a session belongs to the project in whatever case its path was logged', () => {
    for (const [at, cwd] of ['D:\\shop', 'd:\\shop', 'd:\\SHOP'].entries()) {
      const folder = inHome(`.claude/projects/${cwd.replace(/\W/g, '-')}`);
      claudeTranscript(box, [claudeLine.user(`A quokka, number ${at}`)], { cwd, folder });
    }
    geminiChat(box, [geminiRecord.user('A quokka too')], { cwd: 'd:\\shop', folder: 'shop', root: inHome('.gemini') });
    const { data } = JSON.parse(cmd(`node "${onDriveZ(join(ROOT, 'scripts/recall.mjs'))}" search quokka`));
    assert.equal(data.results.length, 4);
  });

  await context.test('uninstall takes it all back', () => {
    cmd(`${installer} uninstall --yes`);
    assert.deepEqual(settingsOf('.claude'), { cleanupPeriodDays: 3650 });
    assert.ok(!existsSync(inHome('.claude/skills/memory-recall')));
  });
});

test("in PowerShell, the skill's commands and the plugin's hook run as they are written", () => {
  const { project: cwd, env } = scratch(FILES);
  function powerShell(command, input) {
    const script = `$PSNativeCommandArgumentPassing = 'Legacy'; ${command}`;
    const options = { cwd, input, env: { ...env, POWERSHELL_TELEMETRY_OPTOUT: '1' }, encoding: 'utf8' };
    const { status, stdout, stderr, error } = spawnSync('pwsh', ['-NoProfile', '-Command', script], options);
    assert.equal(status, 0, error?.message ?? stderr);
    return stdout;
  }
  followTheSkill(powerShell, resolve(ROOT));
  const [{ command }] = JSON.parse(readFileSync(join(ROOT, 'hooks/hooks.json'), 'utf8')).hooks.PreToolUse[0].hooks;
  const input = JSON.stringify({ ...OPEN_PR, session_id: 'one', cwd });
  assert.match(powerShell(command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, resolve(ROOT)), input), /as drafts/);
});
