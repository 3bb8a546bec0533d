import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { nudge } from '../../src/hooks/nudge.ts';
import { readUnit } from '../../src/index/read-unit.ts';
import { withIndex } from '../../src/memory/open.ts';
import { Openings } from '../../src/sessions/authorship.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { choose, notes, request, SETTINGS, textOf, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const NOTES = notes({
  queue: 'Jobs go through Postgres, so that a retry commits with the order.',
  images: 'Product images are resized at upload and served from the bucket.',
});
const QUEUE = 'Change how a retry of failed jobs commits to Postgres';
const IMAGES = 'Stop resizing product images at upload';

const ask = (box, prompt, more = {}) => nudge({ prompt, session: 'session-one', ...more }, within(box));
const hook = (box, args, input, options = {}) => box.run('recall', args, { input: JSON.stringify(input), ...options });
const cacheOf = (box) => join(box.path('~/.cache/memory-recall'), readdirSync(box.path('~/.cache/memory-recall'))[0]);

// The nudge reads only what it has time for, which on a busy machine may be nothing.
async function indexedBox(files = NOTES) {
  const box = scratch(files);
  await withIndex(within(box), () => {});
  return box;
}

test('the reminder names the skill and counts what bears, and shows no stored word', async () => {
  const reminder = await ask(await indexedBox(), QUEUE);
  assert.match(reminder, /^MEMORY RECALL REMINDER: .*\(1 saved memory\).*memory-recall skill.*$/);
  assert.doesNotMatch(reminder, /Postgres|queue/i);
});

test('chores, other subjects, notifications and subagents get none', async () => {
  const box = await indexedBox();
  for (const prompt of [
    '',
    'yes',
    'commit this',
    'Translate the onboarding emails into Finnish',
    `<task-notification>\n<summary>${QUEUE}</summary>\n</task-notification>`,
    `<subagent_notification>{"status":"${QUEUE}"}</subagent_notification>`,
    `<some-new-event>${QUEUE}</some-new-event>`,
    `<hook_context>${QUEUE}</hook_context>\n\nyes`,
    `You are the recall worker. Objective: ${QUEUE}`,
    `/memory-recall ${QUEUE}`,
  ]) {
    assert.equal(await ask(box, prompt), undefined, prompt);
  }
  assert.equal(await ask(box, QUEUE, { subagent: 'a1' }), undefined);
  assert.ok(await ask(box, `<hook_context>The brief</hook_context>\n\n${QUEUE}`));
});

test('a prompt is judged without the block or the preamble around it', async () => {
  const box = scratch(NOTES);
  const preamble = `${QUEUE} That is what this team cares about most, so keep it in mind all the time and in each answer.\n\n`;
  for (const said of ['hello', 'go on', 'thanks']) claudeTranscript(box, [claudeLine.user(preamble + said)]);
  await withIndex(within(box), () => {});
  for (const around of [preamble, `<acme_rules>\n${QUEUE}\n</acme_rules>\n`]) {
    assert.equal(await ask(box, `${around}run the tests`, { session: undefined }), undefined);
    assert.ok(await ask(box, around + IMAGES, { session: undefined }));
  }
});

test('history does not speak for a short order in everyday words, but a note does', async () => {
  const box = scratch(NOTES);
  claudeTranscript(box, [claudeLine.assistant('I will tag a release, and delete the kubectl cache as option 2.')]);
  await withIndex(within(box), () => {});
  const speaks = async (prompt) => Boolean(await ask(box, prompt, { session: undefined }));
  for (const prompt of ['tag a release', 'delete the cache', 'option 2'])
    assert.equal(await speaks(prompt), false, prompt);
  for (const prompt of ['why do we tag a release', 'delete the kubectl cache', 'resize the images'])
    assert.equal(await speaks(prompt), true, prompt);
});

test('it speaks for a question about the cause of trouble, in whatever words history tells of that', async () => {
  const box = scratch();
  const causes = ['The deploy broke when its token expired.', 'The build on main fails if the cache is cold.'];
  claudeTranscript(
    box,
    causes.map((cause) => claudeLine.assistant(cause)),
  );
  await withIndex(within(box), () => {});
  const speaks = (prompt) => ask(box, prompt, { session: undefined });
  for (const prompt of ['check why the deploy on main fails and fix it', 'why is the build failing?'])
    assert.match(await speaks(prompt), /its subject, and how this person wants such work done/, prompt);
  for (const prompt of ['rerun the failing build', 'check why the upload fails'])
    assert.equal(await speaks(prompt), undefined, prompt);
});

test('the asides of a long prompt do not drown its subject', async () => {
  const box = scratch();
  claudeTranscript(
    box,
    ['Invoices round the tax for each line.', QUEUE, IMAGES].map((text) => claudeLine.assistant(text)),
  );
  await withIndex(within(box), () => {});
  const aside = 'as a newcomer to accounting who reads slowly would';
  assert.ok(await ask(box, `Explain how invoices round the tax on a line, ${aside}`));
  assert.equal(await ask(box, `Explain how refunds reach the bank, ${aside}`, { session: 'other' }), undefined);
});

test('a follow-up gets no second reminder, but a new objective and another session do', async () => {
  const box = await indexedBox();
  assert.ok(await ask(box, QUEUE));
  assert.equal(await ask(box, 'and should the retry keep the order in Postgres?'), undefined);
  assert.equal(await ask(box, 'yes, served from the bucket'), undefined);
  assert.ok(await ask(box, QUEUE, { session: 'session-two' }));
  assert.ok(await ask(box, IMAGES));
  assert.doesNotMatch(readFileSync(join(cacheOf(box), 'topics'), 'utf8'), /retry|postgres/i);
  writeFileSync(join(cacheOf(box), 'topics'), '[{"topic');
  assert.ok(await ask(box, QUEUE));
});

test('a session that was reminded twice is left alone for three prompts', async () => {
  const box = await indexedBox({ ...NOTES, ...notes({ tax: 'Invoices round tax for each line.' }) });
  const replies = [];
  for (const prompt of [QUEUE, IMAGES, 'go', 'go', 'go', 'Round tax on invoices differently']) {
    replies.push(Boolean(await ask(box, prompt)));
  }
  assert.deepEqual(replies, [true, true, false, false, false, true]);
  for (const prompt of [QUEUE, IMAGES]) await ask(box, prompt, { session: 'session-two' });
  assert.equal(await ask(box, 'Round tax on invoices differently', { session: 'session-two' }), undefined);
});

test("a follow-up to a recall that the session's log shows gets none", async () => {
  const box = await indexedBox();
  const body = request(['retry', 'jobs'], { objective: QUEUE, select: [choose('queue')] });
  const transcript = claudeTranscript(box, [claudeLine.toolResult(textOf(box, 'select', JSON.stringify(body)))]);
  assert.equal(await ask(box, 'does a retry of jobs need Postgres?', { transcript }), undefined);
  assert.ok(await ask(box, IMAGES, { transcript }));
});

test("the asking session's own log is no memory, and is not read when it grows", async () => {
  const box = scratch();
  const transcript = claudeTranscript(box, [claudeLine.user(QUEUE)], { session: 'session-one' });
  await withIndex(within(box), () => {});
  appendFileSync(transcript, jsonl([claudeLine.user(IMAGES)]));
  const manifest = () => readFileSync(join(cacheOf(box), 'manifest'), 'latin1');
  const before = manifest();
  const options = { ...within(box), hook: { session: 'session-one' } };
  assert.deepEqual(await withIndex(options, ({ read, isUnfinished }) => [read, isUnfinished]), [0, false]);
  assert.equal(manifest(), before);
  assert.equal(await ask(box, QUEUE, { transcript }), undefined);
  assert.match(await ask(box, QUEUE, { session: 'session-two' }), /1 past session/);
  assert.equal(box.recall('search', 'resizing').results[0].content, IMAGES);
});

test('while another call holds the lock, both hooks answer from the cache as it stands', () => {
  const box = scratch(NOTES);
  box.recall('index');
  box.write({ ...notes({ late: 'A later note.' }), [join(cacheOf(box), 'lock')]: String(process.pid) });
  assert.match(hook(box, ['nudge'], { prompt: QUEUE }).stdout, /REMINDER/);
  assert.match(hook(box, ['brief', '--hook'], {}).stdout, /2 saved memories.*not indexed yet/);
  writeFileSync(join(cacheOf(box), 'manifest'), '');
  assert.match(hook(box, ['brief', '--hook'], {}).stdout, /memory is not indexed yet/);
  assert.equal(readFileSync(join(cacheOf(box), 'lock'), 'utf8'), String(process.pid));
});

test("each host gets its own form, and the project comes from the hook's input", () => {
  const box = scratch(NOTES);
  box.recall('index');
  const elsewhere = { cwd: box.home };
  const reply = (args, input, more) => JSON.parse(hook(box, args, input, { ...elsewhere, ...more }).stdout);
  const asked = { cwd: box.project, prompt: QUEUE };
  assert.equal(reply(['nudge'], asked).hookSpecificOutput.hookEventName, 'UserPromptSubmit');
  assert.equal(
    reply(['nudge'], { ...asked, hook_event_name: 'BeforeAgent' }).hookSpecificOutput.hookEventName,
    'BeforeAgent',
  );
  assert.match(reply(['nudge', '--hook', 'copilot'], asked).additionalContext, /REMINDER/);
  const cursor = ['brief', '--hook', 'cursor'];
  assert.match(reply(cursor, { workspace_roots: [box.project], cwd: box.home }).additional_context, /2 saved/);
  assert.match(reply(cursor, {}, { env: { CURSOR_PROJECT_DIR: box.project } }).additional_context, /2 saved/);
});

test('no fault fails a prompt', async () => {
  const box = scratch(NOTES);
  box.recall('index');
  const assertSilent = ({ status, stdout, stderr }) => assert.deepEqual([status, stdout, stderr], [0, '', '']);
  for (const input of [
    '',
    '{"prompt":',
    '[1]',
    '{"prompt":7}',
    JSON.stringify({ prompt: QUEUE, cwd: box.path('gone') }),
  ]) {
    assertSilent(box.run('recall', ['nudge'], { input }));
  }
  assertSilent(await box.start('recall', ['nudge']).done);
  assertSilent(hook(box.write({ [SETTINGS]: 'sources: [' }), ['nudge'], { prompt: QUEUE }));
});

test('the brief as a hook starts with its mark, and tells of a fault in place of failing', () => {
  const box = scratch(NOTES);
  function brief(input = {}) {
    const { status, stdout, stderr } = hook(box, ['brief', '--hook'], input);
    assert.deepEqual([status, stderr], [0, '']);
    return JSON.parse(stdout).hookSpecificOutput.additionalContext;
  }
  assert.match(brief(), /^MEMORY RECALL BRIEF: This project/);
  assert.match(brief({ cwd: box.path('gone') }), /^MEMORY RECALL BRIEF: .*cannot read.*not a folder/);
  box.write({ [SETTINGS]: 'sources: [' });
  assert.match(brief(), /^MEMORY RECALL BRIEF: .*cannot read.*config\.yaml/);
});

test('timers run while one batch is indexed, so that a hook can give up', async ({ mock }) => {
  // Each look at the clock finds that a long time has passed.
  let now = Date.now();
  mock.method(Date, 'now', () => (now += 100));
  const entry = { id: 'a', kind: 'turn', type: 'user', scope: 'session', content: QUEUE };
  const unit = { stamp: '1', read: () => [{ entries: [entry, entry] }] };
  const events = [];
  setImmediate(() => events.push('timer'));
  const appender = { privacy: {}, add: () => events.push('row') };
  await readUnit({ unit, source: 'codex' }, undefined, appender, new Openings([])).next();
  assert.deepEqual(events, ['timer', 'row', 'row']);
});

test('both hooks answer although the host leaves stdin open', async () => {
  const box = scratch(NOTES);
  box.recall('index');
  const { child, done } = box.start('recall', ['nudge']);
  child.stdin.write(JSON.stringify({ prompt: QUEUE }));
  assert.match((await done).stdout, /REMINDER/);
  assert.match((await box.start('recall', ['brief', '--hook']).done).stdout, /2 saved memories/);
});

test('a reminder that a host logs with the prompt does not come back', async () => {
  const box = await indexedBox();
  const reminder = await ask(box, QUEUE);
  const prompts = [`First\n\n<hook_context>${reminder}</hook_context>`, `Second\n${reminder}`, reminder];
  claudeTranscript(
    box,
    prompts.map((prompt) => claudeLine.user(prompt)),
  );
  const ids = box.recall('list', '--kind', 'turn').memories.map(({ id }) => id);
  assert.deepEqual(
    box
      .recall('get', ...ids)
      .memories.map(({ content }) => content)
      .sort(),
    ['First', 'Second'],
  );
});
