import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { notes, POSIX } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';
import { commandsIn, withRound } from '../support/skill.ts';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const shell = (box, command) =>
  execFileSync('sh', ['-c', command.replace('DIR', '"$DIR"')], {
    cwd: box.project,
    env: { ...box.env, DIR: ROOT },
    encoding: 'utf8',
  });

test('SKILL.md follows the Agent Skills rules, in under 60 lines', () => {
  const fields = parse(/^---\n(.*?)\n---\n/s.exec(read('SKILL.md'))[1]);
  const allowed = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];
  assert.deepEqual(
    Object.keys(fields).filter((key) => !allowed.includes(key)),
    [],
  );
  assert.equal(fields.name, JSON.parse(read('package.json')).name);
  assert.match(fields.name, /^(?=.{1,64}$)[a-z\d]+(?:-[a-z\d]+)*$/);
  assert.match(fields.description, /^.{1,1024}$/s);
  assert.match(fields.compatibility, /^.{1,500}$/s);
  assert.ok(read('SKILL.md').trimEnd().split('\n').length < 60);
});

test('every file that the skill links to or runs is there', () => {
  for (const page of ['SKILL.md', ...readdirSync(join(ROOT, 'references')).map((name) => `references/${name}`)]) {
    for (const [, link, file] of read(page).matchAll(/\]\((?!https?:)([^)#]+)|DIR\/([\w/-]+\.\w+)/g)) {
      assert.ok(existsSync(link ? join(ROOT, dirname(page), link) : join(ROOT, file)), `${link ?? file} in ${page}`);
    }
  }
});

test("the worker's three commands run as they are spelled", POSIX, () => {
  const box = scratch(
    notes({
      'queue-backend': ['The job queue runs on Postgres.', { tags: ['queue'] }],
      letters: 'A dead letter is kept.',
    }),
  );
  const replies = [];
  for (const command of commandsIn(join(ROOT, 'references/worker.md')))
    replies.push(shell(box, withRound(command, replies)));
  assert.equal(replies.length, 3);
  const [explored, validated, report] = replies;
  assert.match(explored, /^- queue-backend /m);
  assert.match(validated, /^- letters /m);
  assert.match(report, /^MEMORY RECALL REPORT: found, coverage complete.*The job queue runs on Postgres\./s);
});

test("the skill's remember commands save a note and a rule, correct and forget as they are spelled", POSIX, () => {
  const box = scratch({ '.memory/old.md': '---\nid: ID\n---\nThe port is 5432.' });
  for (const command of commandsIn(join(ROOT, 'SKILL.md'))) shell(box, command);
  assert.deepEqual([box.recall('list').total, box.recall('list', '--rules').total], [3, 1]);
});
