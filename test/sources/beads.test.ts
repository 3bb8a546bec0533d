import assert from 'node:assert/strict';
import { appendFileSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { beads } from '../../src/sources/beads/source.ts';
import { beadsExport, beadsIssue as issue } from '../support/beads.ts';
import { readSource } from '../support/read-source.ts';
import { POSIX, textOf } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const contents = async (box, options) => (await readSource(beads, box, options)).entries.map(({ content }) => content);
const titled = (title) => [issue('bd-1', { title })];

test('an issue is one memory that leads with its closing reason, and names nobody', () => {
  const fields = { title: 'Use Redis', status: 'closed', close_reason: 'Rejected: one more server', labels: ['jobs'] };
  const texts = { description: 'Jobs are slow.', design: 'One list.', notes: 'Tried it.', owner: 'kim@example.com' };
  const box = beadsExport(scratch(), [
    issue('bd-7', { ...fields, ...texts, comments: [{ author: 'kim', text: 'Why?' }] }),
  ]);
  const [{ id }] = box.recall('search', 'bd-7').results;
  const [{ title, type, tags, content, updated_at }] = box.recall('get', id).memories;
  assert.deepEqual([title, type, tags], ['Use Redis (bd-7, closed)', 'issue', ['jobs']]);
  assert.equal(updated_at, '2026-01-05T09:00:00.500Z');
  assert.equal(
    content,
    'Closed: Rejected: one more server\n\nJobs are slow.\n\n## Design\n\nOne list.\n\n## Notes\n\nTried it.\n\n## Comment\n\nWhy?',
  );
});

test('a superseded issue names its successor, in either form', () => {
  const box = beadsExport(scratch(), [
    issue('bd-1', { title: 'Queue in files', superseded_by: 'bd-3' }),
    issue('bd-2', { title: 'Queue in Redis', dependencies: [{ depends_on_id: 'bd-3', type: 'supersedes' }] }),
    issue('bd-3', {
      title: 'Queue in Postgres',
      issue_type: 'decision',
      dependencies: [{ depends_on_id: 'bd-1', type: 'blocks' }],
    }),
  ]);
  const [current, ...old] = box.recall('search', 'queue').results;
  assert.deepEqual([current.type, current.notices], ['decision', []]);
  assert.deepEqual(
    old.map(({ notices }) => notices[0].by),
    [current.id, current.id],
  );
});

test("deleted and passing issues and beads' machinery are left out, and of two versions the later one stays", async () => {
  const box = beadsExport(scratch({ '.beads/deletions.jsonl': jsonl([{ id: 'bd-2' }]) }), [
    issue('bd-1', { title: 'Later', updated_at: '2026-02-01T00:00:00Z', close_reason: 'Closed' }),
    issue('bd-1', { title: 'Earlier' }),
    ...['bd-2', 'bd-wisp-3'].map((id) => issue(id)),
    ...[
      { status: 'tombstone' },
      { ephemeral: true },
      { is_template: true },
      { issue_type: 'gate' },
      { _type: 'other' },
    ].map((fields, at) => issue(`bd-x${at}`, fields)),
    { _type: 'memory', key: 'ports', value: 'The port is 5433.' },
  ]);
  appendFileSync(box.path('.beads/issues.jsonl'), '>>>>>>> theirs\n');
  assert.deepEqual(await contents(box), ['Later', 'The port is 5433.']);
  assert.deepEqual(
    (await readSource(beads, box)).warnings.map(({ code }) => code),
    ['lines_skipped'],
  );
});

test('doctor names the database, and every answer warns of one that has no export', () => {
  const box = beadsExport(scratch({ '.beads/embeddeddolt/data': '' }), titled('Queue'));
  assert.match(textOf(box, 'doctor'), /embeddeddolt.*only bd can read.*bd export/);
  assert.deepEqual(box.recall('search', 'queue').warnings, []);
  rmSync(box.path('.beads/issues.jsonl'));
  assert.match(box.recall('search', 'queue').warnings[0].message, /embeddeddolt.*bd export/);
});

test("a worktree, a subfolder and BEADS_DIR are followed, but not into another project's issues", async () => {
  const box = beadsExport(scratch(), titled('Main'));
  box.git(['commit', '-q', '--allow-empty', '-m', 'Start']);
  box.git(['worktree', 'add', '-q', '../branch']);
  box.git(['init', '-q', '../other']);
  for (const folder of ['~/planning', '../other/.beads', 'api/.beads']) beadsExport(box, titled(folder), folder);
  const cwd = box.path('../branch');
  assert.deepEqual(await contents(box), ['Main', 'api/.beads']);
  assert.deepEqual(await contents(box, { cwd }), ['Main']);
  assert.deepEqual(await contents(box, { env: { BEADS_DIR: '~/planning' } }), ['~/planning']);
  assert.deepEqual(await contents(box, { cwd, env: { BEADS_DIR: '../other/.beads' } }), ['Main']);
  assert.deepEqual(await contents(box.write({ '../branch/.beads/redirect': '../shop/.beads\n' }), { cwd }), ['Main']);
});

test('no redirect or symlink of a clone leads out of it', POSIX, async () => {
  const box = beadsExport(scratch({ '.beads/redirect': '../other/.beads' }), titled('Private'), '../other/.beads');
  symlinkSync(box.path('../other/.beads/issues.jsonl'), box.path('.beads/issues.jsonl'));
  const { entries, warnings } = await readSource(beads, box);
  assert.deepEqual([entries, warnings.map(({ code }) => code)], [[], ['file_skipped', 'file_skipped']]);
});
