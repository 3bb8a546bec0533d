import assert from 'node:assert/strict';
import { appendFileSync, existsSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { list, searchBatch, stats } from '../../src/library.ts';
import { withoutCache } from '../support/cache.ts';
import { claudeFolder, claudeLine } from '../support/claude-code.ts';
import { check } from '../support/property.ts';
import { note as noteText } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const WORDS = [
  'the',
  'cache',
  'caching',
  'retry',
  'retries',
  'job_queue',
  'jobQueue',
  'postgres',
  'postgress',
  '设备清单',
  'src/a.ts',
  'why?',
];
const text = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 8 }).map((words) => words.join(' '));
const body = fc.oneof(
  { arbitrary: text, weight: 5 },
  text.map((each) => `${each} and more\n\n`.repeat(260)),
);
const slot = fc.nat(3);

const change = fc.oneof(
  fc.record({ act: fc.constant('note'), slot, other: slot, body, global: fc.boolean() }),
  {
    arbitrary: fc.record({ act: fc.constant('say'), slot, other: fc.nat(12), body, isSummary: fc.boolean() }),
    weight: 3,
  },
  fc.record({ act: fc.constantFrom('forget', 'rename', 'cut', 'drop', 'settings'), slot, other: slot }),
);

function apply(box, { act, slot, other, body, global, isSummary }) {
  const note = (n) => box.path(`${global ? '~/.local/share/memory-recall/memory' : '.memory'}/${n}.md`);
  const log = `${claudeFolder(box)}/s${slot}.jsonl`;
  const said = () =>
    (isSummary && other % 3 === 0 ? claudeLine.compaction : claudeLine.user)(body, {
      uuid: `u${other}`,
      cwd: box.project,
      sessionId: `s${slot}`,
    });
  const acts = {
    note: () =>
      box.write({
        [note(slot)]: noteText(body, {
          id: `n${(slot + other) % 5}`,
          importance: other + 1,
          supersedes: [`n${other}`],
        }),
      }),
    say: () => (existsSync(log) ? appendFileSync(log, jsonl([said()])) : box.write({ [log]: jsonl([said()]) })),
    forget: () => rmSync(note(slot), { force: true }),
    rename: () => existsSync(note(slot)) && renameSync(note(slot), note(other)),
    cut: () => existsSync(log) && truncateSync(log, Math.max(0, statSync(log).size - 1 - other * 40)),
    drop: () => rmSync(log, { force: true }),
    settings: () =>
      box.write({
        '~/.config/memory-recall/config.yaml': [
          '',
          'redact: false',
          'exclude_types: [user]',
          'sources: {notes: false}',
        ][other],
      }),
  };
  acts[act]();
}

async function answers(options, queries) {
  const searches = [
    ...queries.map((query) => ({ query })),
    { query: 'job_q', literal: true },
    { paths: ['src'] },
    { query: 'postgrs', session: 's0' },
  ];
  const all = [];
  for (const ask of [() => searchBatch({ searches }, options), () => list({}, options), () => stats(options)]) {
    const data = await ask().catch(({ code, message }) => ({ code, message }));
    all.push({ ...data, warnings: data.warnings?.filter(({ code }) => code !== 'cache_unwritable') });
  }
  return all;
}

test('the cache never changes an answer', () =>
  check(
    fc.asyncProperty(
      fc.array(change, { minLength: 12, maxLength: 24 }),
      fc.array(text, { minLength: 2, maxLength: 2 }),
      async (changes, queries) => {
        const box = scratch({}, { git: false });
        const env = { ...box.env, CLAUDE_CODE_SESSION_ID: 's0' };
        const bare = { ...env, ...withoutCache(box) };
        for (const [at, each] of changes.entries()) {
          apply(box, each);
          // A file that has only just changed is always read again, which would hide a stale record.
          if (at % 2) await pause(22);
          const cached = await answers({ project: box.project, env }, queries);
          assert.deepEqual(cached, await answers({ project: box.project, env: bare }, queries));
        }
        rmSync(box.base, { recursive: true });
      },
    ),
    5,
  ));
