import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { clineMessage, clineSession } from '../support/cline.ts';
import { copilotEvent, copilotSession, vscodeChat, vscodeRequest } from '../support/copilot.ts';
import { cursorChats, cursorLine, cursorTranscript } from '../support/cursor.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import { claudeSaid, commitFile, said, setSettings } from '../support/moves.ts';
import { piEntry, piSession } from '../support/pi.ts';
import { qwenChat, qwenLine } from '../support/qwen-code.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const COMMIT = { command: 'git commit' };

function stockAgents(box) {
  geminiChat(box, [geminiRecord.user('gemini')]);
  box.write({ '~/.gemini/tmp/shop/memory/a.md': 'gemini memory' });
  qwenChat(box, [qwenLine.user('qwen')]);
  copilotSession(box, [copilotEvent.user('copilot')]);
  vscodeChat(box, [vscodeRequest('vscode')]);
  cursorTranscript(box, [cursorLine.user('cursor transcript')]);
  cursorChats(box, [{ bubbles: [{ type: 1, text: 'cursor chat' }] }]);
  piSession(box, [piEntry.user('pi')]);
  clineSession(box, [clineMessage.user('cline')]);
}

test("the other agents' history follows a renamed repository too", NEEDS_SQLITE, async () => {
  const box = scratch();
  stockAgents(box);
  claudeSaid(box, 'claude', box.project, commitFile(box, 'Start'));
  const before = await said(box);
  assert.equal(before.length, 10);
  const project = box.path('../renamed');
  renameSync(box.project, project);
  assert.deepEqual(await said(box, { project }), before);
});

test('the other agents obey exclude_projects too', NEEDS_SQLITE, async () => {
  const box = scratch();
  stockAgents(box);
  setSettings(box, { exclude_projects: [box.project] });
  assert.deepEqual(await said(box, { project: box.tmp, allProjects: true }), []);
});

test('each of their logs can show the repository, also when it is added to a known folder', async () => {
  const box = scratch();
  box.git(['remote', 'add', 'origin', 'https://example.com/acme/shop']);
  const { printed } = commitFile(box, 'Start');
  geminiChat(box, [geminiRecord.user('earlier')], { cwd: '/gone/a' });
  await setTimeout(30);
  assert.deepEqual(await said(box), []);
  geminiChat(box, [geminiRecord.user('gemini'), geminiRecord.tool('run_shell_command', COMMIT, printed)], {
    cwd: '/gone/a',
  });
  assert.deepEqual(await said(box), ['earlier', 'gemini']);
  qwenChat(box, [qwenLine.user('qwen'), qwenLine.tool('run_shell_command', COMMIT, printed)], { cwd: '/gone/b' });
  copilotSession(box, [copilotEvent.user('copilot')], { context: { cwd: '/gone/c', repository: 'acme/shop' } });
  piSession(box, [piEntry.user('pi'), piEntry.tool('bash', COMMIT, printed)], { cwd: '/gone/d' });
  assert.deepEqual(await said(box), ['copilot', 'earlier', 'gemini', 'pi', 'qwen']);
});

test('at a mount point that any container may use, silent sessions and memory stay behind', async () => {
  const box = scratch();
  const cwd = '/no-such-workspace';
  claudeSaid(box, 'ours', cwd, commitFile(box, 'Start'));
  geminiChat(box, [geminiRecord.user('unknown')], { cwd, folder: 'w' });
  box.write({ '~/.gemini/tmp/w/memory/a.md': 'memory' });
  assert.deepEqual(await said(box), ['ours']);
});
