import assert from 'node:assert/strict';
import { appendFileSync, renameSync, symlinkSync } from 'node:fs';
import { describe, test } from 'node:test';
import { happyMemory } from '../../src/sources/happy-memory/source.ts';
import { HAPPY_PROJECT, happyId, happyMemorySql, stockHappyMemory } from '../support/happy-memory.ts';
import { said, setSettings } from '../support/moves.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE, runSql, startWriter } from '../support/sqlite.ts';

const contents = async (box, options) => (await readSource(happyMemory, box, options)).entries.map((e) => e.content);

describe('happy-memory', NEEDS_SQLITE, () => {
  test("gives this project's live rows, with their own ids, tags and grades", async () => {
    const box = scratch();
    const stored = { type: 'lesson', title: 'Cache', content: 'Warm it.\n"Twice" 日本', importance: 5, confidence: 2 };
    stockHappyMemory(box, [
      { ...stored, tags: ['Zeta', 'build Cache'] },
      { content: 'deleted', deleted_at: '2026-03-05T00:00:00Z' },
      { content: 'of a sibling', project_id: 'another' },
    ]);
    const { entries, errors } = await readSource(happyMemory, box);
    const time = Date.parse('2026-03-04T05:06:07Z');
    const tags = ['build Cache', 'Zeta'];
    assert.deepEqual(errors, []);
    assert.deepEqual(entries, [
      { id: happyId(0), kind: 'memory', scope: 'project', ...stored, tags, time, uncut: true },
    ]);
  });

  test('exclude_types hides a type however it is spelled', async () => {
    const box = scratch();
    stockHappyMemory(box, [{ type: 'Lesson.', content: 'hidden' }, { content: 'shown' }]);
    setSettings(box, { exclude_types: ['Lesson.'] });
    assert.deepEqual(await said(box), ['shown']);
  });

  test('a linked worktree sees rows that are still in the log', async (context) => {
    const box = scratch();
    const path = stockHappyMemory(box, [{ content: 'old' }]);
    await startWriter(context, path).run(happyMemorySql({ content: 'new' }, 1));
    box.git(['commit', '--allow-empty', '-m', 'Start']);
    box.git(['worktree', 'add', box.path('../linked')]);
    assert.deepEqual(await contents(box, { cwd: box.path('../linked') }), ['old', 'new']);
  });

  test('a clone without a project id reads nothing, and doctor learns why', async () => {
    const box = scratch();
    stockHappyMemory(box, [{ content: 'committed by a stranger' }]);
    box.git(['config', '--unset', 'happy-memory.project-id']);
    const { entries, errors, places } = await readSource(happyMemory, box);
    assert.deepEqual([entries, errors], [[], []]);
    assert.match(places[0].detail, /happy-memory init/);
  });

  test('the id is read in any spelling that git allows, and only once', async () => {
    const box = scratch();
    stockHappyMemory(box, [{ content: 'found' }]);
    box.write({ '.git/config': `[other]\nproject-id = x\r\n[Happy-Memory] Project-ID="${HAPPY_PROJECT}" ; ours\r\n` });
    assert.deepEqual(await contents(box), ['found']);
    appendFileSync(box.path('.git/config'), `project-id = ${HAPPY_PROJECT}\n`);
    assert.match((await readSource(happyMemory, box)).errors[0].message, /more than once/);
    box.write({ '.git/config': "[happy-memory]\nproject-id = ' OR 1\n" });
    assert.match((await readSource(happyMemory, box)).errors[0].message, /not a lower-case UUID/);
  });

  test('a store behind a symlink out of the repository is not read', async () => {
    const box = scratch();
    stockHappyMemory(box, [{ content: 'outside' }]);
    renameSync(box.path('.happy-memory'), box.path('~/elsewhere'));
    symlinkSync(box.path('~/elsewhere'), box.path('.happy-memory'), 'junction');
    const { entries, places } = await readSource(happyMemory, box);
    assert.deepEqual(entries, []);
    assert.match(places[0].detail, /symlink/);
  });

  test('the first schema has no memories; a view in place of a table is an error', async () => {
    const box = scratch();
    const path = stockHappyMemory(box, []);
    runSql(path, 'DROP TABLE memories; CREATE VIEW memories AS SELECT 1 AS id;');
    assert.match((await readSource(happyMemory, box)).errors[0].message, /no such table: memories/);
    runSql(path, 'DROP VIEW memories; DROP TABLE tags; DROP TABLE memory_tags;');
    assert.deepEqual((await readSource(happyMemory, box)).errors, []);
  });
});
