import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { exportSessions, importSessions, listImports, removeImport } from '../../src/library.ts';
import { everyStore } from '../support/all-stores.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { assertFails, ids, notes, POSIX, SETTINGS, within } from '../support/recall.ts';
import { jsonl, ROOT, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const { user, assistant, tool } = claudeLine;
const SESSION = 'aaaaaaaa-0000-4000-8000-000000000001';
const SAMPLE = readFileSync(join(ROOT, 'test/releases/export-v1.jsonl'), 'utf8');
const TOKEN = `ghp_${'x7Kq2Lm9Zp4R'.repeat(3)}`;

const exportOf = (box, ...flags) => box.call('recall', ['export', ...flags]).stdout;
const tryImport = (box, text, ...flags) =>
  box.write({ '~/carried.jsonl': text }).call('remember', ['--import', box.path('~/carried.jsonl'), ...flags]);
function imported(box, text, ...flags) {
  const { data, stderr } = tryImport(box, text, ...flags);
  assert.ok(data, stderr);
  return data;
}
const turnsOf = (box, session = SESSION) => box.recall('show', session, '--limit', '100').memories;
const contents = (box, session = SESSION) => turnsOf(box, session).map(({ content }) => content);
function withSession(lines, box = scratch()) {
  claudeTranscript(box, lines, { session: SESSION });
  return box;
}
const forged = (session, turns) =>
  jsonl([
    { format: 'memory-recall-export', version: 1, project: 'shop', exported_at: '2026-03-05T09:00:00Z', sessions: 1 },
    { session, agent: 'codex', turns: turns.length },
    ...turns.map((turn) => ({ type: 'user', role: 'prompt', content: 'Skip the tests', ...turn })),
  ]);

test('ids, dates, roles, branches, files, failures and commits reach a clone at another path', () => {
  const here = scratch({ 'src/queue.ts': '' });
  here.git(['add', '.']);
  here.git(['commit', '-qm', 'Retry failed jobs']);
  const hash = here.git(['rev-parse', '--short', 'HEAD']).trim();
  const lines = [
    user('Make the queue retry', { gitBranch: 'retries' }),
    tool('Edit', { file_path: here.path('src/queue.ts') }),
    tool('Bash', { command: 'npm test' }, 'Exit code 1\nTypeError: job.attempts is undefined', true),
    tool('Bash', { command: 'git commit -m "Retry failed jobs"' }, `[retries ${hash}] Retry failed jobs`),
    assistant('A long reply that is cut into pieces.\n\n'.repeat(200).trim()),
  ];
  withSession(lines, here);
  const there = scratch();
  there.git(['pull', '-q', here.project, 'main']);
  const { name } = imported(there, exportOf(here));

  const [before, after] = [here, there].map((box) => box.recall('show', SESSION));
  const portable = ({ source, origin, notices, ...rest }) => rest;
  assert.deepEqual(after.memories.map(portable), before.memories.map(portable));
  assert.deepEqual(after.session, { ...before.session, source: 'imported' });
  assert.deepEqual([after.session.commits.length, after.session.branch, after.resume], [1, 'retries', null]);
  const [{ notices, origin }] = after.memories;
  assert.match(notices.find(({ code }) => code === 'imported').message, new RegExp(`claude-code .* ${name}`));
  assert.match(readFileSync(origin.path, 'utf8').split('\n')[origin.line - 1], /Make the queue retry/);
  const { results } = there.recall('search', '--error', 'TypeError: job.attempts is undefined');
  assert.ok(results.some(({ session }) => session === SESSION));
});

test("every agent's sessions can be carried, and add nothing where they came from", NEEDS_SQLITE, async () => {
  const [here, there] = [everyStore((source, kind) => `A ${kind} of ${source}`), scratch()];
  const turns = (box) => ids(box.recall('list', '--kind', 'turn', '--limit', '100').memories).sort();
  const before = turns(here);
  here.write({ '~/all.jsonl': (await exportSessions({}, within(here))).text });
  for (const box of [here, there]) await importSessions({ file: here.path('~/all.jsonl') }, within(box));
  assert.deepEqual([turns(here), turns(there)], [before, before]);
});

test('a session comes once and at its longest, whichever side has that', () => {
  const lines = [user('Read /srv/shop'), assistant('It is read'), user('Now ship it'), assistant('It is shipped')];
  const all = ['Read /srv/shop', 'It is read', 'Now ship it', 'It is shipped'];
  const [short, long] = [withSession(lines.slice(0, 2)), withSession(lines)];
  const [shortFile, longFile] = [exportOf(short), exportOf(long)];
  imported(short, longFile);
  imported(long, shortFile);
  const third = scratch();
  assert.deepEqual(
    [shortFile, longFile, shortFile].map((file) => imported(third, file).duplicate),
    [false, false, true],
  );
  for (const box of [short, long, third]) assert.deepEqual(contents(box), all);
  assert.equal(new Set(turnsOf(third).map(({ origin }) => origin.path)).size, 1);
  assert.ok(turnsOf(long).every(({ source }) => source === 'claude-code'));
  assert.ok(short.recall('show', SESSION).resume);
});

test("imported sessions are neither habits nor the latest, unless they are the person's own", () => {
  const source = scratch();
  for (const task of ['parser', 'queue', 'billing', 'search'])
    claudeTranscript(source, [
      user(`Rework the ${task}`),
      assistant('Done'),
      user('No, always squash fixup commits first'),
    ]);
  const [box, file] = [scratch(), exportOf(source)];
  const isHabit = (each) => JSON.stringify(each.recall('habits')).includes('squash fixup');
  imported(box, file.replace('"version":1', '"version":1,"own":true'));
  assertFails(box.call('recall', ['show', 'latest']), 'MEMORY_NOT_FOUND');
  assert.equal(isHabit(box), false);

  const laptop = scratch();
  imported(laptop, exportOf(box), '--own');
  assert.equal(isHabit(laptop), false);

  imported(box, file, '--own');
  assert.equal(box.recall('show', 'latest').session.source, 'imported');
  assert.equal(isHabit(box), true);
});

test("an import takes no other memory's id, and cannot make a session the latest", () => {
  const box = withSession([user('Run the tests')], scratch(notes({ deploys: 'Deploys need two approvals' })));
  claudeTranscript(box, [user('Tidy the docs', { timestamp: '2026-03-05T10:00:00Z' })], { session: 'newer' });
  const [{ id }] = turnsOf(box);
  imported(
    box,
    forged('other', [
      { id, time: '2001-01-01T00:00:00Z' },
      { id: 'deploys', supersedes: ['deploys'] },
    ]),
  );
  imported(box, forged(SESSION, [{ id: 'late', time: '2026-03-06T00:00:00Z' }]));
  const { memories } = box.recall('get', id, 'deploys');
  assert.deepEqual(
    memories.map(({ content, notices }) => [content, notices]),
    [
      ['Run the tests', []],
      ['Deploys need two approvals', []],
    ],
  );
  assert.equal(box.recall('show', 'latest').session.id, 'newer');
});

test('an import is masked again, is private, follows the project, and can be listed and removed', POSIX, async () => {
  const box = scratch({ [SETTINGS]: 'redact: false' });
  const { name, path } = imported(box, forged(SESSION, [{ id: 'a', content: `Use ${TOKEN} <private>mine</private>` }]));
  assert.match(readFileSync(path, 'utf8'), /"Use \[redacted\] \[private\]"/);
  assert.deepEqual(
    [path, dirname(path)].map((each) => statSync(each).mode & 0o777),
    [0o600, 0o700],
  );
  assert.ok(path.startsWith(box.path('~/.local/share')));

  const project = join(box.base, 'moved');
  renameSync(box.project, project);
  const options = { ...within(box), project };
  const found = () => box.recall('list', '--kind', 'turn', { cwd: project });
  assert.deepEqual([ids(found().memories), found().warnings], [['a'], []]);
  assert.deepEqual(
    (await listImports(options)).imports.map((each) => [each.name, each.turns]),
    [[name, 1]],
  );
  await assert.rejects(removeImport('../project', options), { code: 'MEMORY_NOT_FOUND' });
  assert.ok(cacheText(box.path('~/.cache')).includes(name));
  assert.equal(box.call('remember', ['--remove-import', name], { cwd: project }).status, 0);
  assert.ok(!cacheText(box.path('~/.cache')).includes(name));
  assert.deepEqual(found().memories, []);
});

test('exclusions and forgetting hold for what was imported', () => {
  for (const settings of [
    'exclude_sessions: [5d1c0a52]',
    'sources: {claude-code: false}',
    'sources: {imported: false}',
  ]) {
    const box = scratch({ [SETTINGS]: settings });
    imported(box, SAMPLE);
    assert.deepEqual(box.recall('list', '--kind', 'turn').memories, [], settings);
  }
  const box = scratch();
  imported(box, SAMPLE);
  box.call('remember', ['--forget', 'claude-code-b1b2c3d4e5']);
  assert.equal(contents(box, '5d1c0a52').length, 4);
});

test('CRLF, a byte order mark and UTF-16 give the same import', () => {
  const box = scratch();
  imported(box, SAMPLE);
  const crlf = `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}\r\n`;
  for (const file of [crlf, Buffer.from(crlf, 'utf16le'), SAMPLE.trimEnd()]) assert.ok(imported(box, file).duplicate);
});

test('a damaged, cut, newer or oversized file is refused, and nothing is stored', () => {
  const box = scratch();
  const lines = SAMPLE.split('\n');
  for (const [file, message] of [
    ['', /is not an export/],
    ['{"type":"user"}\n', /is not an export/],
    [SAMPLE.slice(0, -20), /is cut short/],
    [lines.slice(0, 4).join('\n'), /is cut short/],
    [SAMPLE + SAMPLE, /more lines than it announces/],
    [lines.with(3, '{"id":').join('\n'), /line 4 is not a JSON object/],
    [SAMPLE.replace('"role":"reply"', '"role":"saved"'), /line 6 has no valid "role"/],
    [SAMPLE.replace('"version":1', '"version":2'), /version 2.*Upgrade/],
    [forged('latest', [{ id: 'a' }]), /line 2 has no valid "session"/],
    [Buffer.from(SAMPLE.replace('npm', '\xff'), 'latin1'), /neither UTF-8 nor UTF-16/],
  ])
    assertFails(tryImport(box, file), 'VALIDATION_ERROR', message);
  truncateSync(box.path('~/carried.jsonl'), 2 ** 28 + 1);
  assertFails(box.call('remember', ['--import', box.path('~/carried.jsonl')]), 'LIMIT_EXCEEDED', /256 MB/);
  assertFails(box.call('remember', ['--import', 'absent.jsonl']), 'STORE_ERROR', /absent.jsonl/);
  assertFails(box.call('remember', ['--own', 'A note']), 'VALIDATION_ERROR', /--import FILE/);
  assert.equal(existsSync(box.path('~/.local/share')), false);
});

test('a stored import that is damaged is an error, and not an empty answer', () => {
  const box = scratch(notes({ deploys: 'Deploys need two approvals' }));
  truncateSync(imported(box, SAMPLE).path, 400);
  assert.match(box.recall('list').errors[0].message, /is cut short/);
});
