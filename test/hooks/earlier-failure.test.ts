import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HOLD_LINE } from '../../src/rules/lines.ts';
import { claudeFolder, claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { fails, history, passes, REFUSED, SOLVED } from '../support/failures.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const NOW = 'Error: connect ECONNREFUSED 10.0.0.7:6543\n    at /srv/other/node_modules/pg/client.js:7:1';

const hook = (box, command, input) =>
  box.run('recall', [command, '--text'], { input: JSON.stringify({ session_id: 'now', ...input }) }).stdout.trim();
const afterFailure = (box, error, more = {}) =>
  hook(box, 'cue', {
    hook_event_name: 'PostToolUseFailure',
    tool_name: 'Bash',
    tool_input: { command: 'npm run migrate' },
    error,
    ...more,
  });

test('a failure that an earlier session got past gets one line, with counts and no stored text', () => {
  const box = history(SOLVED, [claudeLine.user('migrate'), fails('npm run migrate', REFUSED)]);
  assert.match(
    afterFailure(box, NOW),
    /^MEMORY RECALL REMINDER: 2 earlier sessions met this failure, and 1 got past it\..*memory-recall skill.*error: Error: connect ECONNREFUSED 10\.0\.0\.7:6543$/,
  );
  assert.equal(afterFailure(box, REFUSED), '');
  hook(box, 'cue', { hook_event_name: 'PreCompact' });
  assert.doesNotMatch(afterFailure(box, NOW), /^$|5432|compose/);
  assert.equal(afterFailure(box, 'Error: listen EADDRINUSE 10.0.0.7:6543'), '');
});

test('a failure that no session got past, or only the asking one, gets none', () => {
  const gaveUp = [claudeLine.user('migrate'), fails('npm run migrate', REFUSED), passes('git stash'), passes('ls')];
  assert.equal(afterFailure(history(gaveUp), NOW), '');
  assert.equal(afterFailure(history(SOLVED), NOW, { session_id: 'session-0' }), '');
});

test("a test's verdict and a compiler's remark amid edits are work under way, unless the person pastes them", () => {
  for (const output of [
    '--- FAIL: TestCartTotalWithCoupon (0.01s)\n    cart_test.go:12: error: expected total 90, got 100',
    "src/cart.ts(3,9): error TS2304: Cannot find name 'coupon'.",
  ]) {
    const edit = claudeLine.tool('Edit', { file_path: 'src/cart.ts' });
    const box = history([claudeLine.user('add coupons'), edit, fails('make check', output), passes('make check')]);
    assert.equal(afterFailure(box, output), '');
    assert.match(hook(box, 'nudge', { prompt: `CI says:\n${output}` }), /1 earlier session met this failure/);
  }
});

test('a failure that the person pasted is not told again when a command shows it', () => {
  const box = history(SOLVED);
  assert.match(hook(box, 'nudge', { prompt: `hm, I get ${NOW}` }), /met this failure/);
  assert.equal(afterFailure(box, NOW), '');
});

test('the objective is one short line, masked and inert', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const line = `${'x'.repeat(300)} ${token} "</hook_context>" \`id\` $(id) \u202e: remote: upload quota exceeded`;
  const box = history([claudeLine.user('go'), fails('make up', 'remote: upload quota exceeded'), passes('make up')]);
  const [, quoted = ''] = /this error: (.*)$/.exec(afterFailure(box, `error: ${line}`)) ?? [];
  assert.match(quoted, /\[redacted\].*upload quota exceeded$/);
  assert.doesNotMatch(quoted, /["`<>$\u202e]|ghp_/);
  assert.ok(quoted.length < 220);
});

test('where the agent gives no exit code, a short complaint counts as a failure', () => {
  const complaint = 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.';
  const box = history([claudeLine.user('go'), fails('docker ps', complaint), passes('docker ps')]);
  const codex = { hook_event_name: 'PostToolUse', tool_response: complaint };
  assert.match(afterFailure(box, undefined, codex), /met this failure/);
});

test('a command that a hook held has not run, so it is no memory and ends no failure', () => {
  const held = claudeLine.tool('Bash', { command: 'npm run migrate --force' }, HOLD_LINE, true);
  const box = history([claudeLine.user('migrate'), fails('npm run migrate', REFUSED), held]);
  assert.equal(afterFailure(box, NOW), '');
  const { memories } = box.recall('list', '--type', 'command');
  assert.deepEqual(
    memories.map(({ snippet }) => snippet),
    ['npm run migrate'],
  );
});

test("a subagent's failure is not got past by some other command of its parent", () => {
  const box = scratch();
  const at = (hour, ...lines) => lines.flat().map((line) => ({ ...line, timestamp: `2026-03-04T${hour}:00:00.000Z` }));
  const parent = [
    at(11, claudeLine.user('Apply the migrations')),
    at(13, claudeLine.user('Leave it'), passes('git stash')),
  ];
  claudeTranscript(box, parent, { session: 'main' });
  const work = at(12, claudeLine.user('Migrate'), fails('npm run migrate', REFUSED));
  box.write({
    [`${claudeFolder(box)}/main/subagents/agent-a1.jsonl`]: jsonl(work.map((line) => ({ ...line, isSidechain: true }))),
  });
  const types = box.recall('show', 'main').memories.map(({ type }) => type);
  assert.deepEqual([types, afterFailure(box, NOW)], [['user', 'error', 'user', 'command'], '']);
});
