import assert from 'node:assert/strict';
import { test } from 'node:test';
import { noticeLines } from '../../src/commands/format.ts';
import { commit } from '../support/git.ts';
import { notes, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

test('notices about several paths take one line for each code in text, and stay apart in JSON', () => {
  const present = ['a', 'b', 'c', 'd', 'e'].map((name) => `src/${name}.ts`);
  const paths = ['src/gone.ts', ...present, 'src/lost.ts'];
  const box = scratch(notes({ queue: ['The queue.', { updated: '2020-01-01', paths }] }));
  commit(box, 'Start', Object.fromEntries(present.map((path) => [path, ''])));
  assert.deepEqual(textOf(box, 'get', 'queue').match(/^!.*/gm), [
    '! path_missing: src/gone.ts, src/lost.ts do not exist in the repository now.',
    '! path_changed: src/a.ts, src/b.ts, src/c.ts and 2 more were changed after this was written.',
  ]);
  assert.deepEqual(
    box.recall('get', 'queue').memories[0].notices.map(({ path }) => path),
    paths,
  );
});

test('a single notice keeps its own words, and each successor keeps its line', () => {
  const notices = [
    { code: 'superseded', message: 'Superseded by a.', by: 'a' },
    { code: 'superseded', message: 'Partly superseded by b.', by: 'b' },
    { code: 'path_changed', message: 'x.ts was changed on 2024-03-01.', path: 'x.ts' },
  ];
  assert.deepEqual(
    noticeLines({ notices }),
    notices.map(({ code, message }) => `! ${code}: ${message}`),
  );
});
