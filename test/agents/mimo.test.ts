import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { mimo } from '../../src/agents/mimo/agent.ts';
import { MIMO_DB, MIMO_MEMORY, MIMO_PROJECT, stockMimo } from '../support/mimo.ts';
import { assistant, messageId, START, summary, tool, user } from '../support/opencode.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';
import { insert, NEEDS_SQLITE, runSql } from '../support/sqlite.ts';

const contents = async (box, options) => (await readSource(mimo, box, options)).entries.map((entry) => entry.content);

async function entriesIn(stock) {
  const box = scratch();
  stockMimo(box, stock);
  return (await readSource(mimo, box)).entries;
}

const MEMORY = `# Project memory
_Write under each heading._

## Project context
_A shop that sells tea._

## Rules
_Things that must hold._

- Never force-push.
  - Not even tags.
- (none)

## Architecture decisions
_Major design choices, in a wording of any length._

## Discovered durable knowledge
_What was learned._

(none yet)

### Dead ends
Polling was too slow.
`;

describe('MiMo files', () => {
  test('each item is a memory; filler is dropped, and content in italics is kept', async () => {
    const entries = await entriesIn({ memory: MEMORY });
    assert.deepEqual(
      entries.map(({ type, title, content, line }) => [type, title, content, line]),
      [
        ['fact', 'Project context', '_A shop that sells tea._', 5],
        ['constraint', 'Rules', 'Never force-push.\n  - Not even tags.', 10],
        ['lesson', 'Dead ends', 'Polling was too slow.', 23],
      ],
    );
  });

  test('ids survive an insert elsewhere', async () => {
    const before = await entriesIn({ memory: MEMORY });
    const after = await entriesIn({ memory: MEMORY.replace('- Never', '- Run the tests.\n- Never') });
    assert.ok(before.every(({ id, content }) => after.find((entry) => entry.id === id)?.content === content));
  });

  test("global files and this project's are read, and another's only when all are asked for", async () => {
    const box = scratch();
    const files = {
      'global/MEMORY.md': '- everywhere',
      'projects/other/MEMORY.md': '- other',
      'projects/global/MEMORY.md': '- loose',
    };
    stockMimo(box, { memory: '- ours', files });
    const { entries } = await readSource(mimo, box);
    assert.deepEqual(
      entries.map(({ scope, content }) => `${scope}: ${content}`),
      ['global: everywhere', 'project: ours'],
    );
    assert.equal((await contents(box, { allProjects: true })).length, 4);
    assert.deepEqual(await contents(box, { cwd: box.tmp }), ['everywhere', 'loose']);
  });

  test('the id file of earlier versions is read, and leads to no other folder', async () => {
    const box = scratch({ '~/private/MEMORY.md': '- private' });
    stockMimo(box, { memory: '- ours', files: { 'projects/global/MEMORY.md': '- loose' } });
    rmSync(box.path('.git/mimocode-project-id'));
    assert.deepEqual(await contents(box.write({ '.mimocode-project-id': MIMO_PROJECT })), ['ours']);
    for (const id of ['../../../../../private', '.', 'global']) {
      assert.deepEqual(await contents(box.write({ '.mimocode-project-id': id })), []);
    }
  });

  test('MIMOCODE_HOME is honoured if it is absolute', async () => {
    const box = scratch({
      '~/mimo/data/memory/global/MEMORY.md': '- moved',
      [`${MIMO_MEMORY}/global/MEMORY.md`]: '- usual',
    });
    assert.deepEqual(await contents(box, { env: { MIMOCODE_HOME: box.path('~/mimo') } }), ['moved']);
    const { entries, warnings } = await readSource(mimo, box, { env: { MIMOCODE_HOME: 'mimo' } });
    assert.deepEqual([entries, warnings[0].code], [[], 'store_skipped']);
  });

  test('project memory answers though the database cannot be read', async () => {
    const box = scratch({ [MIMO_DB]: 'damaged' });
    stockMimo(box, { memory: '- still here' });
    const { entries, errors } = await readSource(mimo, box);
    assert.deepEqual([entries[0].content, errors[0].code], ['still here', 'STORE_ERROR']);
  });
});

describe('MiMo sessions', NEEDS_SQLITE, () => {
  test("checkpoints and journals are digests, and notes are dated memories, of this project's sessions", async () => {
    const checkpoint = '# Session checkpoint\n_How to fill it._\n\n## §1 Active intent\n_The request._\n\n(none yet)\n';
    const files = {
      'sessions/ses_a/checkpoint.md': `${checkpoint}\n## §5 Current work\n_The work._\n\nMoving the queue.\n`,
      'sessions/ses_a/checkpoint-1.md': checkpoint,
      'sessions/ses_a/notes.md': '# Session notes\n\n## [turn 3 · 2026-03-04T05:06Z]\nPort 5433.\n',
      'sessions/ses_a/tasks/T1/progress.md': '# T1\n\n## Done\n- schema\n',
      'sessions/ses_b/notes.md': 'of another project',
      'sessions/ses_unknown/notes.md': 'of no known project',
    };
    const entries = await entriesIn({ files, sessions: [{ id: 'ses_a' }, { id: 'ses_b', directory: '/elsewhere' }] });
    assert.deepEqual(
      entries.map(({ kind, type, session, content }) => [kind, type, session, content]),
      [
        ['digest', 'checkpoint', 'ses_a', 'Moving the queue.'],
        ['memory', 'free', 'ses_a', 'Port 5433.'],
        ['digest', 'progress', 'ses_a', '# T1\n\n## Done\n- schema'],
      ],
    );
    assert.equal(entries[1].time, Date.parse('2026-03-04T05:06Z'));
  });

  test('history is the main conversation, and a checkpoint counts as a compaction', async () => {
    const box = scratch();
    const messages = [
      user('asked'),
      { ...assistant('by a subagent'), columns: { agent_id: 'explore-1' } },
      { ...user('by a hook'), data: { provenance: { hookPhase: 'pre' } } },
      user({ type: 'compaction', projection: { summary: 'So far' } }),
      summary('So far'),
      assistant('answered'),
      user({ type: 'checkpoint' }),
      user('later'),
    ];
    stockMimo(box, { sessions: [{ messages }] });
    const { entries, units } = await readSource(mimo, box);
    assert.deepEqual(
      entries.map(({ content }) => content),
      ['asked', 'So far', 'answered', 'later'],
    );
    assert.deepEqual(
      entries.filter(({ position }) => position > units[0].last.compactedAt),
      [entries[3]],
    );
  });

  test('housekeeping is not history, and a report comes from actor and never from the task list', async () => {
    const by = (agent, message) => ({ ...message, data: { agent } });
    const calls = [
      tool('task', { operation: { action: 'create', summary: 'Fix' } }, { output: 'Created T1' }),
      tool('actor', { operation: { action: 'status' } }, { output: '{"status":"running"}' }),
      tool(
        'actor',
        { operation: { action: 'run' } },
        { output: '<actor_result status="success">\nIt leaks\n</actor_result>' },
      ),
    ];
    const sessions = [
      { messages: [by('dream', user('Consolidate')), by('dream', assistant('Done')), by('distill', user('Distill'))] },
      { messages: [by('build', user('Fix it')), assistant(...calls)] },
    ];
    assert.deepEqual(
      (await entriesIn({ sessions })).map(({ content }) => content),
      ['Fix it', 'It leaks'],
    );
  });

  test('imports in the claude_import table of early versions go with the claude-code source', async () => {
    const box = scratch();
    const path = stockMimo(box, { sessions: [{ messages: [user('copied'), user('continued')] }] });
    const table = 'DROP TABLE external_import; CREATE TABLE claude_import (session_id, source_path, time_imported);';
    runSql(path, table + insert('claude_import', { session_id: 'ses_0', source_path: '/gone', time_imported: START }));
    assert.deepEqual(await contents(box), ['copied', 'continued']);
    assert.deepEqual(await contents(box, { settings: { off: ['claude-code'] } }), ['continued']);
  });

  test('an import is read only once its original is gone, and never if that source is off', async () => {
    const copied = [user('copied'), user('<system-reminder>injected</system-reminder>')];
    for (const message_ids of [[messageId('ses_0', 0), messageId('ses_0', 1)], null]) {
      const box = scratch({ '~/original.jsonl': '' });
      const path = stockMimo(box, { sessions: [{ messages: [...copied, user('continued')] }] });
      const row = { source: 'cc', session_id: 'ses_0', source_path: box.path('~/original.jsonl'), message_ids };
      runSql(path, insert('external_import', { ...row, time_imported: START + 1500 }));
      assert.deepEqual(await contents(box), ['continued']);
      rmSync(row.source_path);
      assert.deepEqual(await contents(box), ['copied', 'continued']);
      assert.deepEqual(await contents(box, { settings: { off: ['claude-code'] } }), ['continued']);
    }
  });
});
