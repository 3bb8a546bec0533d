// What people stored with a release must open whole. Every id and value here is what a build of 67d496b gave, and one
// of fd13ae4 too where it read that store. None may be changed to make a test pass: stored notes cite them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeId } from '../../src/readers/files.ts';
import { claudeMemory } from '../support/claude-code.ts';
import { codexTaskGroup } from '../support/codex.ts';
import { GLOBAL_NOTES, ids, SETTINGS } from '../support/recall.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';
import RELEASED from './released.json';
import { releasedStores } from './stores.ts';

const describeMemory = ({ type, content }) => `${type}, ${content.length}: ${content.slice(0, 45)}`;

test('each id of a note, record, turn, commit or piece opens the same text', NEEDS_SQLITE, () => {
  const { memories } = releasedStores().recall('get', ...Object.keys(RELEASED));
  assert.deepEqual(Object.fromEntries(memories.map((memory) => [memory.id, describeMemory(memory)])), RELEASED);
});

test("the id of an agent's memory file is made from its path in the same way", () => {
  const path = '/tmp/released/home/.claude/projects/-tmp-released-shop/memory/queue.md';
  assert.equal(makeId('claude-code', path), 'claude-code-z5c3ovb4ae');
  const box = scratch();
  const folder = claudeMemory(box, { 'queue.md': 'Workers drain the queue.' });
  assert.deepEqual(ids(box.recall('list').memories), [makeId('claude-code', box.path(`${folder}/queue.md`))]);
});

test("both ids that fd13ae4 gave a memory in both of Codex's folders open it", () => {
  const handbook = codexTaskGroup('Work on the shop', '/srv/released/shop', ['Workers retry three times']);
  const box = scratch({ '~/.codex/memories/MEMORY.md': handbook, '~/.codex/memories_v2/MEMORY.md': handbook });
  for (const id of ['codex-9h6nk2sjlg', 'codex-9h6nk2sjlg~06dr']) {
    assert.equal(box.recall('get', id, '--all-projects').memories[0].content, 'Workers retry three times');
  }
});

const SAVED_NOTES = {
  '.memory/la-file-passe-à-postgres-l669oj.md': `---
id: la-file-passe-à-postgres-l669oj
type: decision
title: 'Queue: "fin"'
tags: [queue]
importance: 5
confidence: 2
paths: [src/]
supersedes: [long, claude-code-yr7senohod]
updated: 2026-12-31T01:15:27.124Z
verbatim: true
---
La file passe à Postgres.

`,
  [`${GLOBAL_NOTES}/keep-replies-short-6wdl8i.md`]:
    '---\nid: keep-replies-short-6wdl8i\ntype: preference\nupdated: 2026-12-31T01:15:27.486Z\n---\nKeep replies short.\n',
};

test('notes that remember saved open whole, and supersede what they cite', NEEDS_SQLITE, () => {
  const box = releasedStores().write(SAVED_NOTES);
  const get = (id) => box.recall('get', id).memories[0];
  const note = get('la-file-passe-à-postgres-l669oj');
  assert.deepEqual(note, {
    ...note,
    type: 'decision',
    title: 'Queue: "fin"',
    content: 'La file passe à Postgres.\n',
    tags: ['queue'],
    importance: 5,
    confidence: 2,
    paths: ['src/'],
    scope: 'project',
    updated_at: '2026-12-31T01:15:27.124Z',
  });
  const { type, scope, content } = get('keep-replies-short-6wdl8i');
  assert.deepEqual([type, scope, content], ['preference', 'global', 'Keep replies short.']);
  assert.equal(get('long').notices.find(({ code }) => code === 'superseded').by, note.id);
});

test('every key of the settings holds', NEEDS_SQLITE, () => {
  const box = releasedStores().write({
    [SETTINGS]: `sources: {codex: false}
paths: [~/wiki]
exclude_types: [error]
exclude_sessions: [ses_filling]
exclude_projects: [~/clients/bank]
former_paths: {/srv/released/shop: ~/shop}
personal: true
redact: false
`,
    '.memory/config.yaml': 'sources: {git: false}\ninclude_docs: [guides]\nexclude_docs: [AGENTS.md]\n',
    '~/wiki/page.md': 'A page of the wiki.',
    'guides/deploy.md': 'A guide.',
  });
  claudeMemory(box, { 'user_role.md': 'A personal memory.' });
  const lists = ['memory', 'turn'].map((kind) => box.recall('list', '--kind', kind, '--limit', '100'));
  const listed = ids(lists.flatMap(({ memories }) => memories));
  const shown = box.recall('get', ...listed).memories.map(({ content }) => content);
  const kept = ['A page of the wiki.', 'A guide.', 'A personal memory.', 'Move the queue'];
  const hidden = [
    'Drain the queue',
    'error: no such queue',
    'Fill the queue',
    'Add the queue',
    'Run the linter first.',
  ];
  assert.deepEqual(
    [...kept, ...hidden].filter((text) => shown.includes(text)),
    kept,
  );
  const ignored = lists.flatMap(({ warnings }) => warnings ?? []).filter(({ code }) => code === 'setting_ignored');
  assert.deepEqual(ignored, []);
});
