import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cue, startSession } from '../../src/hooks/cue.ts';
import { remember } from '../../src/remember/remember.ts';
import { BRIEF_RULE_BYTES, HOLD_LINE } from '../../src/rules/lines.ts';
import { note, notes, SETTINGS, within } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';

const RULES = notes({
  drafts: ['Open drafts.', { when: { commands: ['gh pr create'] } }],
  lint: ['Lint first.', { when: { commands: ['git push'] } }],
  schema: ['Add a migration.', { when: { paths: ['src/db/'] } }],
  port: ['Use port 0.', { when: { errors: ['listen tcp'] } }],
  small: ['Commit as you go.', { when: 'always' }],
});
const line = (text) => `MEMORY RECALL RULE: (from this repository, like its AGENTS.md) ${text}`;
const NOTHING = { lines: [], holds: false };
const settle = () => new Promise((done) => setTimeout(done, 30));

const shell = (command, more) => ({ tool_name: 'Bash', tool_input: { command }, ...more });
const inputOf = (box, fields, more) => ({ project: box.project, session: 'one', fields, ...more });
const at = (box, fields, more) => cue(inputOf(box, fields, more), within(box));
const hook = (box, args, input, options) =>
  box.run('recall', args, { input: JSON.stringify({ session_id: 'one', cwd: box.project, ...input }), ...options });

test('a command is held once with all its rules, and then goes through', async () => {
  const box = scratch(RULES);
  const command = shell('git push && gh pr create');
  assert.deepEqual(await at(box, command), {
    holds: true,
    lines: [HOLD_LINE, line('Open drafts.'), line('Lint first.')],
  });
  for (const again of [command, shell('gh pr create --draft')]) assert.deepEqual(await at(box, again), NOTHING);
  for (const other of [{ session: 'two' }, { subagent: 'a' }]) assert.ok((await at(box, command, other)).holds);
});

test('after a compaction a rule comes again, but the same command is not held again', async () => {
  const box = scratch(RULES);
  const compact = () => startSession(within(box), inputOf(box, { source: 'compact' }));
  await at(box, shell('gh pr create'));
  await startSession(within(box), inputOf(box, { source: 'resume' }));
  assert.deepEqual(await at(box, shell('gh pr create')), NOTHING);
  assert.deepEqual(await compact(), [line('Commit as you go.')]);
  assert.deepEqual(await at(box, shell('gh pr create')), { holds: false, lines: [line('Open drafts.')] });
  await compact();
  assert.ok((await at(box, shell('gh pr create --fill'))).holds);
});

test('nothing is held where the hold could not be remembered', async () => {
  const box = scratch({ ...RULES, '~/file': '' });
  const said = { holds: false, lines: [line('Open drafts.')] };
  assert.deepEqual(await at(box, shell('gh pr create'), { session: undefined }), said);
  const nowhere = { RECALL_CACHE_DIR: box.path('~/file'), TMPDIR: box.path('~/file') };
  assert.deepEqual(await cue(inputOf(box, shell('gh pr create')), within(box, nowhere)), said);
});

test('of parallel calls, one holds', async () => {
  const box = scratch(RULES);
  const calls = [1, 2, 3].map(() => box.start('recall', ['cue']));
  for (const { child } of calls) child.stdin.end(JSON.stringify({ session_id: 'one', ...shell('gh pr create') }));
  const said = (await Promise.all(calls.map(({ done }) => done))).map(({ stdout }) => stdout).filter(Boolean);
  assert.equal(said.length, 1);
  assert.match(said[0], /"deny".*Open drafts/);
});

test("an edit gets its rule in each agent's form, and a read or another file gets none", async () => {
  const box = scratch(RULES);
  const edits = [
    { tool_name: 'Write', tool_input: { file_path: box.path('src/db/a.sql') } },
    { tool_name: 'apply_patch', tool_input: { command: '*** Begin Patch\n*** Add File: src/db/a.sql\n+x' } },
    { toolName: 'create', toolArgs: JSON.stringify({ path: 'src/db/a.sql' }) },
  ];
  for (const [session, edit] of edits.entries())
    assert.deepEqual(await at(box, edit, { session: `s${session}` }), {
      holds: false,
      lines: [line('Add a migration.')],
    });
  const others = [
    ['Read', 'src/db/a.sql'],
    ['Write', 'src/dba.sql'],
    ['Write', '../other/src/db/a.sql'],
  ];
  for (const [tool_name, file_path] of others)
    assert.deepEqual(await at(box, { tool_name, tool_input: { file_path } }), NOTHING);
});

test("a failure gets its rule in each agent's form, and the same words in a success get none", async () => {
  const box = scratch(RULES);
  const text = 'Listen  TCP :80: in use';
  const failures = [
    { error: `Exit code 1\n${text}` },
    { tool_response: text },
    { tool_response: { stdout: `panic: ${text}`, stderr: '' } },
    { tool_response: { llmContent: `Output: ${text}\nExit Code: 1\n` } },
    { toolResult: { resultType: 'success', textResultForLlm: `${text}\n<shellId: 0 completed with exit code 1>` } },
    { tool_output: JSON.stringify({ exitCode: 1, stdout: text }) },
  ];
  for (const [session, result] of failures.entries()) {
    const said = await at(box, shell('go run . && git push', result), { session: `s${session}` });
    assert.deepEqual(said, { holds: false, lines: [line('Use port 0.')] }, JSON.stringify(result));
  }
  assert.deepEqual(await at(box, shell('go run .', { tool_response: { stdout: text } })), NOTHING);
  assert.deepEqual(await at(box, shell('cat server.log', { tool_response: text })), NOTHING);
});

test('a worker gets nothing', async () => {
  const box = scratch(notes({ node: ['Use Node 22.', { when: { commands: ['node'], errors: ['no memory'] } }] }));
  const search = 'node /skill/scripts/recall.mjs search "a; b"';
  for (const call of [
    shell(search),
    shell(search, { error: 'No memory' }),
    shell('node x', { agent_type: 'recall-worker' }),
  ])
    assert.deepEqual(await at(box, call), NOTHING);
  assert.ok((await at(box, shell(`${search} && node x`))).holds);
});

test('each change to the notes or the settings counts at the next call', async () => {
  const box = scratch({ ...RULES, '.memory/empty/.keep': '' });
  let sessions = 0;
  async function said() {
    await settle();
    const { lines } = await at(box, shell('gh pr create'), { session: `s${sessions++}` });
    return lines
      .slice(1)
      .map((each) => each.replace(/.*\) /, ''))
      .sort()
      .join(' ');
  }
  const when = { commands: ['gh pr create'] };
  assert.equal(await said(), 'Open drafts.');
  box.write({ '.memory/empty/new.md': note('New.', { when }) });
  assert.equal(await said(), 'New. Open drafts.');
  box.write({ '.memory/lint.md': note('No drafts.', { supersedes: 'drafts' }) });
  assert.equal(await said(), 'New.');
  await remember({ text: 'Mine.', when, private: true }, within(box));
  assert.equal(await said(), 'Mine. New.');
  rmSync(box.path('.memory/empty/new.md'));
  assert.equal(await said(), 'Mine.');
  box.write({ [SETTINGS]: 'sources: {notes: false}' });
  assert.equal(await said(), '');
});

test("a rule is one line, the person's own come first, and the brief counts those that do not fit", async () => {
  const many = Array.from({ length: 20 }, (_, at) => [
    `r${at}`,
    [`${at}\n\u001b${'word '.repeat(200)}`, { when: 'always' }],
  ]);
  const box = scratch(notes(Object.fromEntries(many)));
  await remember({ text: 'Mine.', when: 'always', global: true }, within(box));
  const text = (await startSession(within(box))).join('\n');
  assert.ok(Buffer.byteLength(text) <= BRIEF_RULE_BYTES);
  assert.match(
    text,
    /^MEMORY RECALL RULE: \(from the user\) Mine\.\n(?:MEMORY RECALL RULE: \P{Cc}*\n){2}.*18 more rules did not fit.*$/u,
  );
  assert.ok(box.recall('brief').brief.endsWith(text));
  assert.ok(JSON.parse(hook(box, ['brief', '--hook'], {}).stdout).hookSpecificOutput.additionalContext.endsWith(text));
});

test('each agent gets a hold in the form that it obeys', () => {
  const box = scratch(RULES);
  const reason = `${HOLD_LINE}\n${line('Open drafts.')}`;
  const decision = { permissionDecision: 'deny', permissionDecisionReason: reason };
  for (const [flags, hook_event_name, reply] of [
    [['--hook', '--unknown'], 'PreToolUse', { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } }],
    [[], 'BeforeTool', { decision: 'deny', reason }],
    [['--hook=copilot'], undefined, decision],
    [['--hook', 'cursor'], 'preToolUse', { permission: 'deny', user_message: reason, agent_message: reason }],
  ]) {
    const input = { ...shell('gh pr create'), hook_event_name, session_id: `s${hook_event_name}` };
    assert.deepEqual(JSON.parse(hook(box, ['cue', ...flags], input).stdout), reply);
  }
});

test('bad input, broken settings and a missing build leave the tool alone', () => {
  const box = scratch(RULES);
  const assertSilent = ({ status, stdout, stderr }) => assert.deepEqual([status, stdout, stderr], [0, '', '']);
  assertSilent(box.run('recall', ['cue'], { input: '{"tool_name": "Bash", ' }));
  assertSilent(hook(box, ['cue'], { ...shell('gh pr create'), cwd: box.path('gone') }));
  box.write({ [SETTINGS]: 'redact: [' });
  assertSilent(hook(box, ['cue'], shell('gh pr create')));
  cpSync(join(ROOT, 'scripts'), box.path('~/copy/scripts'), { recursive: true });
  assertSilent(hook(box, [], shell('gh pr create'), { node: [box.path('~/copy/scripts/recall.mjs'), 'cue'] }));
});
