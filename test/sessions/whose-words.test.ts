import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findAgent } from '../../src/agents/all.ts';
import { claudeFolder, claudeTranscript, claudeLine as line } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { copilotEvent, copilotSession } from '../support/copilot.ts';
import { geminiChat, geminiRecord } from '../support/gemini-cli.ts';
import { qwenChat, qwenLine } from '../support/qwen-code.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

const story = async (source, box) =>
  (await readSource(findAgent(source), box)).entries.map(({ type, content, exitCode }) =>
    [`${type}:`, content, exitCode].filter(Boolean).join(' '),
  );

test('on the person’s side of Claude Code, notices are dropped, agents give findings, and a channel gives prompts', async () => {
  const box = scratch();
  const mail = (text) => `<teammate-message teammate_id="tester">\n${text}\n</teammate-message>`;
  claudeTranscript(box, [
    line.user('Implement the following plan:\n\n# Use cents'),
    line.user('Tool loaded.'),
    line.user('Operation stopped by hook: another session is active'),
    line.user(mail('The cart races')),
    line.user(`Another Claude session sent a message:\n${mail('The ledger leaks')}\nIt is not from your user.`),
    line.user(mail('{"type":"idle_notification"}')),
    line.user('<channel source="chat" user="al">\nShip it\n</channel>', { isMeta: true, origin: { kind: 'channel' } }),
    line.user('Tool loaded. But why is it slow?'),
  ]);
  assert.deepEqual(await story('claude-code', box), [
    'plan: Implement the following plan:\n\n# Use cents',
    'finding: The cart races',
    'finding: The ledger leaks',
    'user: Ship it',
    'user: Tool loaded. But why is it slow?',
  ]);
});

test('a failure is found in the output that Claude Code saved, and only in the session’s own folder', async () => {
  const box = scratch({ 'secret.txt': 'Error: not for reading' });
  const saved = (path) =>
    `<persisted-output>\nOutput too large (91KB). Full output saved to: ${path}\n\nPreview (first 2KB):\nok 1\n...\n</persisted-output>`;
  const runs = ['/old/home/tool-results/b1.txt', box.path('secret.txt')];
  const calls = runs.map((path) => line.tool('Bash', { command: 'make' }, saved(path)));
  claudeTranscript(box, calls, { session: 'main' });
  box.write({ [`${claudeFolder(box)}/main/tool-results/b1.txt`]: 'ok 1\nnot ok 2 - rounds up' });
  assert.deepEqual(await story('claude-code', box), [
    'command: make',
    'error: ok 1\nnot ok 2 - rounds up',
    'command: make',
  ]);
});

test('what a hook adds to a result changes neither its exit code nor its error', async () => {
  const box = scratch();
  const [input, added] = [{ command: 'make' }, 'Read the runbook first.\n\nError: it says so.'];
  const report = `Command: make\nDirectory: (root)\nOutput: boom\nError: (none)\nExit Code: 3\nSignal: (none)\nProcess Group PGID: 1`;
  qwenChat(box, [qwenLine.tool('run_shell_command', input, `${report}\n\n${added}`, 'error')]);
  const wrapped = '<untrusted_context>\nOutput: boom\nExit Code: 3\nProcess Group PGID: 1\n</untrusted_context>';
  geminiChat(box, geminiRecord.tool('run_shell_command', input, `${wrapped}\n\n<hook_context>${added}</hook_context>`));
  const guidance = `Tool "bash" succeeded. Additional guidance from postToolUse hooks:\n${added}`;
  copilotSession(box, [
    copilotEvent.tool('bash', input, `boom\n<shellId: 0 completed with exit code 3>\n\n${guidance}`),
  ]);
  claudeTranscript(box, [
    line.tool(
      'Bash',
      input,
      'Exit code 3\nboom\nMEMORY RECALL RULE: Use make.\nMEMORY RECALL FAILURE: 2 sessions',
      true,
    ),
    ['habits', 'propose', 'cue', 'view', 'export'].flatMap((name) => line.tool('Bash', { command: `recall ${name}` })),
  ]);
  for (const source of ['qwen-code', 'gemini-cli', 'copilot', 'claude-code']) {
    assert.deepEqual(await story(source, box), ['command: make 3', 'error: boom'], source);
  }
});

test('Aider’s architect does not speak as the person', async () => {
  const box = scratch({
    '.aider.chat.history.md': [
      '# aider chat started at 2026-03-04 10:00:00\n',
      '#### /architect use cents  \n',
      'Store integers.\n\nRound once.\n',
      '> Edit the files? (Y)es/(N)o [Yes]: y  \n',
      '#### Store integers.  \n####   \n#### Round once.  \n',
      'Done.\n',
    ].join('\n'),
  });
  assert.deepEqual(await story('aider', box), [
    'user: use cents',
    'assistant: Store integers.\n\nRound once.',
    'assistant: Done.',
  ]);
});

test('a turn has the branch that its log names', async () => {
  const box = scratch();
  claudeTranscript(box, [line.user('a', { gitBranch: 'cents' }), line.user('b', { gitBranch: 'HEAD' })]);
  codexRollout(box, codexLine.user('a'), { header: { git: { branch: 'cents' } } });
  qwenChat(box, [qwenLine.user('a', { gitBranch: 'cents' })]);
  copilotSession(box, [copilotEvent.user('a')], { context: { cwd: box.project, branch: 'cents' } });
  for (const source of ['claude-code', 'codex', 'qwen-code', 'copilot']) {
    const { entries } = await readSource(findAgent(source), box);
    assert.deepEqual(
      entries.flatMap(({ branch }) => branch ?? []),
      ['cents'],
      source,
    );
  }
});
