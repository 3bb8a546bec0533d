import assert from 'node:assert/strict';
import { appendFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { list } from '../../src/library.ts';
import { claudeSaid, commitFile, remembered, said, setSettings } from '../support/moves.ts';
import { within } from '../support/recall.ts';
import { jsonl, scratch } from '../support/scratch.ts';

const HISTORY = '~/.claude/history.jsonl';
const TIME = Date.UTC(2026, 0, 5);
const typed = (display, project, sessionId) => ({ display, pastedContents: {}, timestamp: TIME, project, sessionId });

test('typed prompts are read once their transcript is gone, and not before', async () => {
  const box = scratch();
  const transcript = claudeSaid(box, 'Use Postgres', box.project, { session: 'one' });
  const lines = ['Use Postgres', '/clear', '/review the queue', '/memory-recall why', '!make', '/etc/hosts is wrong'];
  box.write({
    [HISTORY]: jsonl([...lines.map((text) => typed(text, box.project, 'one')), typed('Blog', box.home, 'two')]),
  });
  assert.deepEqual(await said(box), ['Use Postgres']);
  rmSync(transcript);
  assert.deepEqual(await said(box), ['/etc/hosts is wrong', 'Use Postgres', 'the queue']);
  const { session, origin, updated_at } = (await remembered(box)).find(({ content }) => content === 'the queue');
  assert.deepEqual(
    [session, origin, updated_at],
    ['one', { path: box.path(HISTORY), line: 3 }, '2026-01-05T00:00:00.000Z'],
  );
});

test('the file may grow, be rewritten, and hold broken lines and prompts that name no session', async () => {
  const box = scratch();
  box.write({ [HISTORY]: `{broken\n${jsonl([typed('old', box.project), typed('a', box.project, 'one')])}` });
  assert.deepEqual(await said(box), ['a', 'old']);
  appendFileSync(box.path(HISTORY), JSON.stringify(typed('b', box.project, 'one')));
  assert.deepEqual(await said(box), ['a', 'b', 'old']);
  box.write({ [HISTORY]: jsonl([typed('c', box.project, 'one')]) });
  assert.deepEqual(await said(box), ['c']);
});

test('typed prompts follow a move, and obey exclusions', async () => {
  const box = scratch();
  claudeSaid(box, 'kept', '/gone/shop', commitFile(box, 'Start'));
  box.write({ [HISTORY]: jsonl([typed('moved', '/gone/shop', 'one'), typed('secret', box.project, 'two')]) });
  setSettings(box, { exclude_sessions: ['two'] });
  assert.deepEqual(await said(box), ['kept', 'moved']);
});

test('a file in which no line is understood gives a warning', async () => {
  const box = scratch({ [HISTORY]: jsonl([{ prompt: 'a' }]) });
  assert.deepEqual(
    (await list({}, within(box))).warnings.map(({ code }) => code),
    ['format_unknown'],
  );
});
