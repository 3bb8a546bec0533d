import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeLine, claudeMemory, claudeTranscript } from '../support/claude-code.ts';
import { kiloDigest, stockKilo } from '../support/kilo.ts';
import { assertFails, ids, notes, textOf } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';

const box = scratch(
  notes({
    old: ['The queue is old.', { updated: '2024-01-01', tags: ['Build Cache', 'queue'] }],
    new: ['The cache is new.', { updated: '2025-01-01', tags: ['build-cache'] }],
    undated: 'The queue has no date.',
  }),
);
const TURNS = ['alpha', 'bravo', 'charlie', 'delta', 'echo'];
claudeTranscript(box, [...TURNS.map((text) => claudeLine.user(text)), claudeLine.compaction('We spelled words.')], {
  session: 'chat',
});
stockKilo(box, {
  files: {
    ...kiloDigest('ses_1', 'Deploys', 'We mended the deploy.', '2026-04-01T00:00:00.000Z'),
    ...kiloDigest('ses_2', 'Nothing', ''),
  },
});
const contents = ({ memories }) => memories.map(({ content }) => content);

test('get gives memories in the order asked, each once, and fails on an unknown id', () => {
  assert.deepEqual(ids(box.recall('get', 'undated', 'old', 'undated').memories), ['undated', 'old']);
  assertFails(box.call('recall', ['get', 'old', 'old#2']), 'MEMORY_NOT_FOUND', /old#2/);
});

test('--context adds the neighbours in a session, and marks them', () => {
  const [{ id }] = box.recall('search', 'bravo', '--limit', '1').results;
  const data = box.recall('get', id, '--context', '2');
  assert.deepEqual(contents(data), TURNS.slice(0, 4));
  assert.deepEqual(
    data.memories.map(({ context }) => context),
    [true, undefined, true, true],
  );
});

test('--context adds the neighbouring pieces of a file, and nothing of another file', () => {
  const long = scratch(
    notes({ a: 'before', long: TURNS.map((word) => `# ${word}\n\n${`${word} `.repeat(400)}`).join('\n\n') }),
  );
  const pieces = ids(long.recall('list').memories).slice(1);
  assert.deepEqual(ids(long.recall('get', pieces[0], '--context', '1').memories), pieces.slice(0, 2));
});

test('list pages through the catalog, newest first, without content or turns', () => {
  const first = box.recall('list', '--limit', '3');
  const second = box.recall('list', '--limit', '3', '--offset', `${first.next_offset}`);
  const all = [...first.memories, ...second.memories];
  assert.deepEqual([first.total, second.next_offset], [5, null]);
  assert.deepEqual(
    all.map(({ id, kind, source }) => (kind === 'digest' ? source : id)),
    ['kilo', 'claude-code', 'new', 'old', 'undated'],
  );
  assert.ok(all.every((memory) => !('content' in memory)));
  assert.match(textOf(box, 'list', '--limit', '3'), /1 to 3 of 5 memories\. For more, add --offset 3\./);
});

test('list takes a query and filters, and gives turns when asked', () => {
  assert.deepEqual(ids(box.recall('list', 'queue').memories), ['old', 'undated']);
  assert.deepEqual(ids(box.recall('list', '--tag', 'build cache').memories), ['new', 'old']);
  assert.equal(box.recall('list', '--kind', 'turn').total, 5);
});

test('list matches a part of a key, and shows a line of each entry', () => {
  const keyed = scratch(
    notes({ pg: ['Port 5433.', { title: 'stagingdatabase' }], deploytarget: 'Fly.', other: 'No.' }),
  );
  assert.deepEqual(ids(keyed.recall('list', 'GingData').memories), ['pg']);
  assert.deepEqual(ids(keyed.recall('list', 'oytar').memories), ['deploytarget']);
  assert.match(textOf(keyed, 'list'), /- stagingdatabase\n.*\n {2}> Port 5433\./);
});

test('any_tags asks for one of its tags, and tags for all', () => {
  assert.deepEqual(ids(box.recall('list', '--any-tags', 'Queue,nowhere').memories), ['old']);
  assert.deepEqual(ids(box.recall('list', '--any-tags', 'queue,build cache').memories), ['new', 'old']);
  assert.deepEqual(ids(box.recall('list', '--any-tags', 'build cache', '--tag', 'queue').memories), ['old']);
});

test("MiMo's names for scopes are accepted, and cc is Claude Code's saved memory", () => {
  const mixed = scratch(notes({ note: 'A note.' }));
  claudeMemory(mixed, { 'topic.md': 'A topic.' });
  claudeTranscript(mixed, [claudeLine.compaction('A summary.')]);
  const found = (scope) =>
    mixed
      .recall('list', '--scope', scope)
      .memories.map(({ snippet }) => snippet)
      .sort();
  assert.deepEqual(found('projects'), ['A note.', 'A topic.']);
  assert.deepEqual(found('cc'), ['A topic.']);
  assert.deepEqual(found('cc,sessions'), ['A summary.', 'A topic.']);
});

test('tags are counted across their spellings, and can be searched', () => {
  const { tags } = box.recall('tags', 'list');
  assert.deepEqual(tags, [
    { name: 'build-cache', normalized_name: 'build-cache', active_memory_count: 2 },
    { name: 'queue', normalized_name: 'queue', active_memory_count: 1 },
  ]);
  assert.deepEqual(box.recall('tags', 'search', 'CACH').tags, tags.slice(0, 1));
  assertFails(box.call('recall', ['tags', 'search', ' ']), 'VALIDATION_ERROR');
});

test("digest gives recent summaries, a session's or a query's, but no empty one and not the current session's", () => {
  assert.deepEqual(contents(box.recall('digest')), ['We mended the deploy.', 'We spelled words.']);
  assert.deepEqual(contents(box.recall('digest', '--session', 'chat')), ['We spelled words.']);
  assert.deepEqual(contents(box.recall('digest', 'deploy')), ['We mended the deploy.']);
  assert.deepEqual(contents(box.recall('digest', { env: { CLAUDE_CODE_SESSION_ID: 'chat' } })), [
    'We mended the deploy.',
  ]);
  assert.match(box.recall('digest', '--session', 'ses_2').hint, /No digest/);
});

test('stats counts by source and kind, and names the latest sessions', () => {
  const { total, kinds, sources, sessions, recent_sessions: recent } = box.recall('stats');
  assert.deepEqual([total, kinds, sessions], [10, { memory: 3, digest: 2, turn: 5, commit: 0 }, 2]);
  assert.deepEqual(sources.at(-1), {
    source: 'claude-code',
    count: 6,
    kinds: { memory: 0, digest: 1, turn: 5, commit: 0 },
  });
  assert.deepEqual(
    recent.map(({ id, turns }) => [id, turns]),
    [
      ['ses_1', 0],
      ['chat', 5],
    ],
  );
});

test('brief stays within 1,500 bytes in every form, and names the skill', () => {
  const fields = (n) => ({ title: `${n} ${'标题"\\'.repeat(40)}`, tags: [`${n}${'标签'.repeat(30)}`] });
  const full = scratch(
    notes(Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`n${n}`, [`text ${n}`, fields(n)]]))),
  );
  for (const flags of [[], ['--text'], ['--hook']]) {
    const { stdout } = full.call('recall', ['brief', ...flags]);
    assert.ok(Buffer.byteLength(stdout) <= 1500);
    assert.match(stdout, /40 saved memories.*memory-recall skill/s);
  }
  assert.match(scratch().recall('brief').brief, /no memory/);
});
