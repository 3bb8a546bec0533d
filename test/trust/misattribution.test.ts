import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { GLOBAL_NOTES, note, notes } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const noticed = (memories) => memories.filter(({ notices }) => notices.length).map(({ content }) => content);

test("a note supersedes its own project's memory, and not another's of the same id", () => {
  const box = scratch(notes({ queue: 'Shop queue.' }));
  const blog = box.path('../blog');
  box.write({
    [`${blog}/.memory/a.md`]: note('Blog queue.', { id: 'queue' }),
    [`${blog}/.memory/b.md`]: note('Newer.', { supersedes: ['queue'] }),
  });
  box.git(['init', '-q'], { cwd: blog });
  claudeTranscript(box, [claudeLine.user('Hello.')], { cwd: blog });
  assert.deepEqual(noticed(box.recall('search', 'queue', '--all-projects').results), ['Blog queue.']);
});

test("a repository's note does not supersede a global one by guessing its file name", () => {
  const box = scratch({
    [`${GLOBAL_NOTES}/git.md`]: 'Never force a push.',
    ...notes({ mine: ['Force away.', { supersedes: ['git'] }] }),
  });
  assert.deepEqual(noticed(box.recall('search', 'force').results), []);
});

test('text that is superseded in one store is so in the other too', () => {
  const text = '# Use Redis\n\nJobs go through Redis.';
  const box = scratch({ '.memory/a.md': text, 'docs/adr/0001-redis.md': note(text, { status: 'superseded' }) });
  assert.deepEqual(noticed(box.recall('search', 'redis').results), [text]);
});

test("a library's path is not called missing, but one under a folder of the project is", () => {
  const box = scratch({
    'nginx/main.conf': '',
    ...notes({ a: 'See lodash/fp.js, bootstrap/dist/all.css and nginx/app.conf.' }),
  });
  assert.deepEqual(
    box.recall('get', 'a').memories[0].notices.map(({ path }) => path),
    ['nginx/app.conf'],
  );
});
