import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { search } from '../../src/library.ts';
import { claudeLine, claudeRefusal, claudeTranscript } from '../support/claude-code.ts';
import { codexLine, codexRollout } from '../support/codex.ts';
import { sortedContents, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const link = (make) => (uuid, parentUuid) => make(`topic ${uuid}`, { uuid, parentUuid });
const [user, assistant] = [claudeLine.user, claudeLine.assistant].map(link);
const found = async (box) =>
  sortedContents((await search({ query: 'topic', per_session: 50, limit: 50 }, within(box))).results)
    .map((text) => text.slice('topic '.length))
    .join(' ');
const START = [user('a1', null), assistant('a2', 'a1'), user('b1', 'a2'), assistant('b2', 'b1'), user('c1', 'b2')];

test('what a rewind abandoned is left out, however the cache grew, and comes back if it is taken up again', async () => {
  const box = scratch();
  const path = claudeTranscript(box, START);
  assert.equal(await found(box), 'a1 a2 b1 b2 c1');
  appendFileSync(path, jsonl([user('d1', 'a2'), assistant('d2', 'd1')]));
  assert.equal(await found(box), 'a1 a2 d1 d2');
  appendFileSync(path, jsonl([user('e1', 'b2')]));
  assert.equal(await found(box), 'a1 a2 b1 b2 e1');
  appendFileSync(path, jsonl([user('f1', null)]));
  assert.equal(await found(box), 'f1');
});

test('nothing is lost to parallel tool calls, a compaction or a missing line', async () => {
  const box = scratch();
  const result = (uuid, parentUuid, content) =>
    claudeLine.user([{ type: 'tool_result', tool_use_id: uuid, content, is_error: true }], { uuid, parentUuid });
  claudeTranscript(box, [
    ...START,
    assistant('c2', 'c1'),
    assistant('c3', 'c2'),
    result('r2', 'c2', ''),
    result('r3', 'c3', claudeRefusal('topic c4')),
    user('d1', 'r2'),
    { type: 'progress', uuid: 'late', parentUuid: 'a2' },
    user('e1', 'late'),
    { type: 'system', subtype: 'compact_boundary', uuid: 'cut', parentUuid: null, logicalParentUuid: 'b2' },
    user('f1', 'cut'),
    user('g1', 'never written'),
  ]);
  assert.equal(await found(box), 'a1 a2 b1 b2 c1 c2 c3 c4 d1 e1 f1 g1');
});

test('a rewind counts when a bare slash command follows it', async () => {
  const box = scratch();
  const review = claudeLine.user('<command-name>/review</command-name>', { uuid: 'd1', parentUuid: 'a2' });
  claudeTranscript(box, [...START, review, assistant('d2', 'd1')]);
  assert.equal(await found(box), 'a1 a2 d2');
});

test('a log whose lines all lack a parent is a list', async () => {
  const box = scratch();
  claudeTranscript(box, [user('a1', null), assistant('a2', null), user('b1', null)]);
  assert.equal(await found(box), 'a1 a2 b1');
});

test('a Codex revert into a new file drops what the new file does not keep', async () => {
  const said = (...names) =>
    names.flatMap((name) => [codexLine.turn(name.repeat(20)), ...codexLine.user(`topic ${name}`)]);
  const numbered = (lines) => lines.map((line, at) => ({ ...line, ordinal: at + 1 }));
  const id = randomUUID();
  const later = { id, suffix: `_${randomUUID()}`, time: '2026-03-05T10:00:00Z' };
  for (const [lines, header] of [
    [said('c'), { history_base: { thread_id: id, end_ordinal_exclusive: 4 } }],
    [said('a', 'c'), {}],
  ]) {
    const box = scratch();
    codexRollout(box, numbered(said('a', 'b')), { id });
    assert.equal(await found(box), 'a b');
    codexRollout(box, lines, { ...later, header });
    assert.equal(await found(box), 'a c');
  }
});
