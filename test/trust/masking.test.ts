import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { everyStore } from '../support/all-stores.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { dshEvent, dshSession } from '../support/dsh.ts';
import { stockHappyMemory } from '../support/happy-memory.ts';
import { kiloDigest, stockKilo } from '../support/kilo.ts';
import { stockOpencode, user } from '../support/opencode.ts';
import { choose, ids, notes, request, SETTINGS } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const SECRET = 'zq7k2m9x4w8v1n5r3t6y0p2l4j8h6g1f3d5s';
const TOKEN = `ghp_${SECRET}`;
const LEAK = new RegExp(SECRET.slice(0, 8), 'i');

function assertNoLeak(box) {
  const { results } = box.recall('search', 'deploy', '--limit', '100');
  const body = JSON.stringify(request(['deploy', 'staging'], { select: [choose(results[0].id)] }));
  for (const args of [
    ['search', 'deploy'],
    ['explore', body],
    ['select', body],
    ['get', ...ids(results)],
    ['digest'],
    ['stats'],
    ['brief'],
    ['doctor'],
  ]) {
    assert.doesNotMatch(JSON.stringify(box.recall(...args)), LEAK, args[0]);
  }
  const cached = cacheText(box.path('~/.cache'));
  assert.match(cached, /deploy/);
  assert.doesNotMatch(cached, LEAK);
  return results;
}

test('a credential in any history or digest reaches neither the output nor the cache', NEEDS_SQLITE, () => {
  const box = everyStore((source, kind) =>
    kind === 'memory' ? `a ${source} note` : `${TOKEN} deploy from ${source} ${kind} to staging`,
  );
  const results = assertNoLeak(box);
  assert.equal(results.length, 25);
  assert.ok(results.every(({ notices }) => notices.some(({ code }) => code === 'redacted')));
  assert.deepEqual(box.recall('search', '--literal', SECRET).results, []);
});

test("nor does one in a session's title, across a cut, or at the end of a title's opening words", NEEDS_SQLITE, () => {
  const box = scratch();
  stockOpencode(box, [{ title: `Use ${TOKEN}`, messages: [user('deploy one')] }]);
  dshSession(box, [dshEvent.title(`Use ${TOKEN}`), dshEvent.user('deploy two')]);
  stockKilo(box, { files: kiloDigest('ses_1', `Use ${TOKEN}`, 'deploy three') });
  claudeTranscript(box, [
    claudeLine.user(`deploy ${'x'.repeat(55)} ${TOKEN}`),
    claudeLine.user(`${'deploy '.repeat(426)}${TOKEN} ${'deploy '.repeat(20)}`),
  ]);
  claudeTranscript(box, [
    claudeLine.bash(`deploy postgres://app:${SECRET}@db:5433/shop`),
    { type: 'custom-title', customTitle: `Use ${TOKEN}` },
  ]);
  assertNoLeak(box);
});

test('hashes, ids, ports and paths are left alone, as is a note that someone saved', () => {
  const plain =
    'deploy 9fceb02d0ae598e95dc970b74767f19372d61af8 0b9f6c1e-52a4-4d07-9a3b-7c1d2e3f4a5b db:5433 /srv/keys/token.pem';
  const box = scratch(notes({ a: `deploy ${TOKEN}` }));
  claudeTranscript(box, [claudeLine.user(plain)]);
  const { results } = box.recall('search', 'deploy');
  assert.deepEqual(new Set(results.map(({ content }) => content)), new Set([plain, `deploy ${TOKEN}`]));
  assert.deepEqual(
    results.flatMap(({ notices }) => notices),
    [],
  );
});

test('redact: false shows history as it is, and leaves nothing in the cache once it is taken back', () => {
  const box = scratch({ [SETTINGS]: 'redact: false' });
  claudeTranscript(box, [claudeLine.user(`deploy ${TOKEN}`)]);
  assert.equal(box.recall('search', 'deploy').results[0].content, `deploy ${TOKEN}`);
  box.write({ [SETTINGS]: '' }).recall('index');
  assert.doesNotMatch(cacheText(box.path('~/.cache')), LEAK);
});

test('memory that an agent wrote is masked, and what a person saved is not', NEEDS_SQLITE, () => {
  const box = everyStore((source, kind) => (kind === 'memory' ? `deploy from ${source} with ${TOKEN}` : 'other words'));
  const { results } = box.recall('search', 'deploy', '--limit', '100');
  const unmasked = results.filter(({ content }) => LEAK.test(content)).map(({ content }) => content.split(' ')[2]);
  assert.deepEqual(unmasked.sort(), ['adr', 'docs', 'notes']);
  assert.ok(results.length >= 11);
});

test("so are the title, description and tags of an agent's memory", NEEDS_SQLITE, () => {
  const box = scratch();
  claudeMemory(box, {
    'a.md': `---\nname: Use ${TOKEN}\ndescription: ${SECRET}\ntags: [${TOKEN}]\n---\ndeploy on Monday`,
  });
  stockHappyMemory(box, [{ title: SECRET, content: 'deploy on Friday', tags: [TOKEN] }]);
  assert.equal(assertNoLeak(box).length, 2);
});

test('a key that is the first prompt is no subject, and is masked where the agent repeats it', () => {
  const box = scratch();
  claudeTranscript(box, [
    claudeLine.user(SECRET),
    claudeLine.bash(`deploy ${SECRET}`),
    claudeLine.assistant(`I ran the deploy with ${SECRET}.`),
  ]);
  assertNoLeak(box);
});

test('the answer to a request for a password is masked, also when a later call reads on from it', () => {
  const box = scratch();
  const path = claudeTranscript(box, [
    claudeLine.user('deploy it'),
    claudeLine.assistant('Please paste the password.'),
  ]);
  const lines = [
    claudeLine.user('marmalade'),
    claudeLine.assistant('The deploy is done.'),
    claudeLine.user('lighthouse'),
  ];
  for (const line of lines) {
    box.recall('index');
    appendFileSync(path, jsonl([{ ...line, cwd: box.project }]));
    assert.deepEqual(box.recall('search', 'marmalade').results, []);
  }
  assert.equal(box.recall('search', 'lighthouse').results.length, 1);
  assert.doesNotMatch(cacheText(box.path('~/.cache')), /marmalade/);
});
