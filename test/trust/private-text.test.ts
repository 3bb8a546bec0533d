import assert from 'node:assert/strict';
import { test } from 'node:test';
import { nudge } from '../../src/hooks/nudge.ts';
import { withIndex } from '../../src/memory/open.ts';
import { typedWords } from '../../src/sessions/typed-words.ts';
import { withoutPrivateText } from '../../src/text/private.ts';
import { everyStore } from '../support/all-stores.ts';
import { cacheText } from '../support/cache-text.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { stockOpencode, user } from '../support/opencode.ts';
import { notes, SETTINGS, within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

function assertHidden(box) {
  const { results } = box.recall('search', 'deploy', '--limit', '100');
  const shown = [results, box.recall('brief'), box.recall('sessions'), box.recall('search', 'salary').results];
  assert.doesNotMatch(JSON.stringify(shown) + cacheText(box.path('~/.cache')), /salary/i);
  return results;
}

test('private text is cut from a prompt, whatever blocks stand around it', () => {
  for (const [prompt, kept] of [
    ['a <private>b</private> c <PRIVATE>d\ne</Private> f', 'a [private] c [private] f'],
    ['a <private>b <private>c</private> d</private> e', 'a [private] e'],
    ['a </private> b <private>c', 'a </private> b [private]'],
    ['<private>\nb\n</private>\na', '[private]\na'],
    ['<user_query>a <private>b</user_query>', 'a [private]'],
    ['<private>b\n<user_query>c</user_query>', '[private]'],
    ['<ide_selection>log: <private></ide_selection>\na', 'a'],
  ]) {
    assert.equal(withoutPrivateText(typedWords(prompt), { isTyped: true }), kept);
  }
});

test("no agent's private text is indexed, even with redact: false", NEEDS_SQLITE, () => {
  const box = everyStore((source, kind) =>
    kind === 'turn' || kind === 'digest' ? `<private>my salary</private> deploy from ${source} ${kind}` : 'other words',
  );
  box.write({ [SETTINGS]: 'redact: false' });
  assert.ok(assertHidden(box).length >= 17);
});

test('nor is it in a title, in the prompt history, or after a tag that is not closed', NEEDS_SQLITE, () => {
  const box = scratch();
  const typed = { display: 'deploy one <private>my salary', project: box.project, sessionId: 'gone', timestamp: 1e12 };
  box.write({ '~/.claude/history.jsonl': jsonl([typed]) });
  stockOpencode(box, [{ title: 'Salary talk', messages: [user('deploy two <private>my salary</private>')] }]);
  claudeTranscript(box, [
    claudeLine.user('deploy three'),
    { type: 'custom-title', customTitle: 'Three <private>my salary' },
  ]);
  assert.equal(assertHidden(box).length, 3);
});

test('a reply that only mentions the tag is kept whole', () => {
  const box = scratch();
  claudeTranscript(box, [claudeLine.user('why?'), claudeLine.assistant('The log prints <private> for each deploy.')]);
  assert.equal(box.recall('search', 'deploy').results[0].content, 'The log prints <private> for each deploy.');
});

test('the prompt hook ignores private text', async () => {
  const box = scratch(notes({ queue: 'Jobs go through Postgres, so that a retry commits with the order.' }));
  const prompt = 'Change how a retry of failed jobs commits to Postgres';
  // The hook reads only what it has time for, which on a busy machine may be nothing.
  await withIndex(within(box), () => {});
  assert.equal(await nudge({ prompt: `<private>${prompt}</private>` }, within(box)), undefined);
  assert.ok(await nudge({ prompt }, within(box)));
});
