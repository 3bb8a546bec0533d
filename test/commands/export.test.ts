import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { claudeFolder, claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { assertFails, corruptOpencode, notes, POSIX, SETTINGS } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const { user, assistant, tool } = claudeLine;
const records = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const turnsOf = (box, ...flags) => records(box.call('recall', ['export', ...flags]).stdout).filter(({ id }) => id);
const contents = (box, ...flags) => turnsOf(box, ...flags).map(({ content }) => content);

test('an export holds no credential, private text, forgotten turn, excluded session or note', () => {
  const box = scratch({ [SETTINGS]: 'redact: false\nexclude_sessions: [bbbbbbbb]\n', ...notes({ a: 'A note' }) });
  claudeTranscript(box, [user('An excluded prompt')], { session: 'bbbbbbbb-1' });
  claudeTranscript(box, [
    user('Log in <private>as the auditor</private>'),
    assistant('What is the database password?'),
    user('Xk29vLq8mw'),
    assistant('Xk29vLq8mw worked'),
    user('Forget this'),
  ]);
  box.call('remember', ['--forget', turnsOf(box).at(-1).id]);
  assert.deepEqual(contents(box, '--type', 'user'), ['Log in [private]', '[redacted]']);
  assert.doesNotMatch(box.call('recall', ['export']).stdout, /Xk29|auditor|excluded|Forget|A note/);
});

test("an export is plain ASCII, and names neither the project's folder nor the home", POSIX, () => {
  const box = scratch();
  const paths = [box.path('src/a.ts'), `${box.project}-admin`, box.path('~/.zshrc'), `file://${box.home}`];
  claudeTranscript(box, [user(`Voilà \x1b[2J ${paths.join(' ')}`), assistant(claudeFolder(box, box.path('~/api')))]);
  assert.match(box.call('recall', ['export']).stdout, /^[ -~\n]+$/);
  assert.deepEqual(contents(box), [
    `Voilà \x1b[2J ./src/a.ts ${box.project}-admin ~/.zshrc file://~`,
    '~/.claude/projects/~-api',
  ]);
});

test('filters choose the turns, and what an exchange changed stays with them', () => {
  const box = scratch();
  const edit = tool('Edit', { file_path: box.path('src/a.ts') });
  claudeTranscript(box, [user('Mend it'), edit, assistant('It is mended')], { session: 'first' });
  claudeTranscript(box, [user('Ship it', { timestamp: '2026-04-01T10:00:00Z' })], { session: 'second' });
  assert.deepEqual(contents(box, '--session', 'fir'), ['Mend it', 'It is mended']);
  assert.deepEqual(contents(box, '--session', 'latest'), ['Ship it']);
  assert.deepEqual(contents(box, '--since', '2026-03-20'), ['Ship it']);
  assert.deepEqual(
    turnsOf(box, '--type', 'assistant').map(({ files }) => files),
    [['src/a.ts']],
  );
  assertFails(box.call('recall', ['export', '--session', 'third']), 'MEMORY_NOT_FOUND', /third/);
  assertFails(box.call('recall', ['export', '--source', 'codex']), 'MEMORY_NOT_FOUND');
  assertFails(box.call('recall', ['export', '--all-projects']), 'VALIDATION_ERROR', /one project/);
});

test('--out replaces an earlier export and no other file', () => {
  const box = scratch({ 'data.jsonl': '{}\n' });
  claudeTranscript(box, [user('Mend it')]);
  const out = box.path('sessions.jsonl');
  for (const _ of [1, 2]) assert.equal(box.recall('export', '--out', out).turns, 1);
  assert.equal(records(readFileSync(out, 'utf8')).length, 3);
  assertFails(box.call('recall', ['export', '--out', box.path('data.jsonl')]), 'VALIDATION_ERROR', /earlier export/);
});

test('a store that fails is named on stderr, and stdout stays an export', NEEDS_SQLITE, () => {
  const box = corruptOpencode(scratch());
  claudeTranscript(box, [user('Mend it')]);
  const { stdout, stderr } = box.call('recall', ['export']);
  assert.equal(records(stdout).length, 3);
  assert.match(stderr, /opencode\.db/);
});
