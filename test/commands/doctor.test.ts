import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { corruptOpencode, note, notes, SETTINGS, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

test('doctor says what became of each store, what was left out and why, and how to mend a fault', () => {
  const box = corruptOpencode(
    scratch({
      ...notes({ a: 'queue', b: ['tabs', { type: 'feedback' }] }),
      [SETTINGS]: 'sources: {codex: false}\nexclude_types: [feedback]',
    }),
  );
  claudeMemory(box, { 'me.md': note('I am left-handed.', { type: 'user' }) });
  claudeTranscript(box, [claudeLine.user('What about the queue?')], { session: 'now' });
  const options = { env: { CLAUDE_CODE_SESSION_ID: 'now' } };
  const { stores, cache } = box.recall('doctor', options);
  assert.deepEqual(Object.fromEntries(stores.map(({ source, status }) => [source, status])), {
    notes: 'ok',
    adr: 'absent',
    'happy-memory': 'absent',
    kilo: 'absent',
    mimo: 'absent',
    dsh: 'absent',
    'claude-code': 'ok',
    codex: 'off',
    opencode: 'failed',
    'gemini-cli': 'absent',
    'qwen-code': 'absent',
    copilot: 'absent',
    pi: 'absent',
    git: 'absent',
    docs: 'absent',
    beads: 'absent',
    entire: 'absent',
    specstory: 'absent',
    imported: 'absent',
    cursor: 'absent',
    cline: 'absent',
    aider: 'absent',
    antigravity: 'absent',
    kiro: 'absent',
    'kimi-code': 'absent',
    goose: 'absent',
    'oh-my-pi': 'absent',
  });
  assert.ok(cache.path.startsWith(box.home) && cache.bytes > 0);
  const { stdout } = box.call('recall', ['doctor', '--text'], options);
  for (const expected of [
    /found +\.memory \(2 /,
    /^Nothing for this project: adr, .*\bdsh\b.*--json/m,
    /exclude_types/,
    /personal: true/,
    /asking session/,
    /opencode: false/,
    /1 fault/,
  ]) {
    assert.match(stdout, expected);
  }
  assert.doesNotMatch(stdout, /left-handed/);
  assert.deepEqual(stdout.match(/^[a-z-]+(?=: )/gm).slice(0, 2), ['opencode', 'notes']);
  assert.doesNotMatch(stdout, /^dsh:/m);
});

test('doctor lists every place that it looked in if it found nothing', () => {
  assert.match(textOf(scratch(), 'doctor'), /not there .*docs[/\\]adr.*~[/\\]\.dsh[/\\]sessions/s);
});

test('doctor and brief still answer when no store can be read', () => {
  const box = corruptOpencode(scratch());
  assert.match(textOf(box, 'doctor'), /opencode: cannot be read/);
  assert.match(textOf(box, 'brief'), /could not be read/);
});

test('index warms the cache, and --rebuild reads everything again', () => {
  const box = scratch(notes({ a: 'queue', b: 'cache' }));
  assert.deepEqual(
    [[], [], ['--rebuild']].map((flags) => box.recall('index', ...flags).read),
    [2, 0, 2],
  );
});
