import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { aider } from '../../src/agents/aider/agent.ts';
import { cline } from '../../src/agents/cline/agent.ts';
import { codex } from '../../src/agents/codex/agent.ts';
import { cursor } from '../../src/agents/cursor/agent.ts';
import { kilo } from '../../src/agents/kilo/agent.ts';
import { opencode } from '../../src/agents/opencode/agent.ts';
import { AIDER_HISTORY } from '../support/aider.ts';
import { CLINE_DATA, clineSession } from '../support/cline.ts';
import { cursorDatabase, cursorTranscript } from '../support/cursor.ts';
import { OPENCODE_DB } from '../support/opencode.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE, runSql } from '../support/sqlite.ts';

const INJECTED =
  /<(?:user_\w+|task|environment_details|shell)\b|\[(?:SYSTEM|REDACTED|TASK RESUMPTION)\]|task_progress|^(?:<{7} SEARCH|Cost: |Aider v|# Fix any errors)/m;

const sample = (name) => join(SHARED, 'samples', name);
const sampleText = (box, name, directory) => readFileSync(sample(name), 'utf8').replaceAll(directory, box.project);

// Copies a sample folder into a scratch home, as if it had been written in the scratch project.
function placeFolder(name, target, directory) {
  const box = scratch();
  for (const file of readdirSync(sample(name), { recursive: true })) {
    const path = join(name, file);
    if (statSync(sample(path)).isFile()) box.write({ [`${target}/${file}`]: sampleText(box, path, directory) });
  }
  return box;
}

function placeDatabase(box, name, target, sql) {
  box.write({ [target]: readFileSync(sample(name)) });
  runSql(box.path(target), sql);
  return box;
}

// Checks how many turns of each type a store gives, the files that they edited and the exit codes of their commands.
async function assertSummary(source, box, counts, files = [], exitCodes = []) {
  const { entries, errors, warnings } = await readSource(source, box);
  assert.deepEqual([errors, warnings], [[], []]);
  const distinct = [...new Map(entries.map((entry) => [entry.id, entry])).values()];
  const found = {};
  for (const { type, content } of distinct) {
    found[type] = (found[type] ?? 0) + 1;
    assert.doesNotMatch(content, INJECTED);
  }
  assert.deepEqual(found, counts);
  assert.deepEqual([...new Set(entries.flatMap((entry) => entry.files ?? []))].sort(), files);
  assert.deepEqual(
    distinct.flatMap(({ exitCode }) => exitCode ?? []),
    exitCodes,
  );
  return entries;
}

test('a Cursor transcript', async () => {
  const box = scratch();
  const text = sampleText(box, 'cursor/agent-transcript.jsonl', '/Users/dev/Desktop/testing-gitflows-git-ai');
  await assertSummary(cursor, box.write({ [cursorTranscript(box, [])]: text }), { user: 1, assistant: 3 }, [
    'hbo-shows-1990s.txt',
  ]);
});

test("Cursor's database, in which only paths name the project", NEEDS_SQLITE, async () => {
  const box = scratch();
  const move = `UPDATE cursorDiskKV SET value = replace(value, '/Users/dev/projects/git-ai', '${box.project}');`;
  await assertSummary(
    cursor,
    placeDatabase(box, 'cursor/state.vscdb', cursorDatabase(box), move),
    { user: 2, assistant: 11 },
    ['src/commands/checkpoint_agent/agent_preset.rs'],
  );
});

test('a session of Cline 3', async () => {
  await assertSummary(
    cline,
    placeFolder('cline/run-3.0.76', CLINE_DATA, '/home/dev/My_app.v2'),
    { user: 1, assistant: 2, command: 2, error: 1 },
    ['NOTES.md', 'retry.txt'],
    [0, 3],
  );
});

test('a task of Cline 2', async () => {
  await assertSummary(
    cline,
    placeFolder('cline/run-2.18.0', CLINE_DATA, '/home/dev/My_app.v2'),
    { user: 2, assistant: 3, command: 2, error: 1 },
    ['NOTES.md', 'retry.txt'],
    [3, 0],
  );
});

test('the messages of a Cline session with a real model', async () => {
  const box = scratch();
  const text = sampleText(box, 'cline/1784094124598_rruoq.messages.json', '/Users/example/dev/cline');
  await assertSummary(
    cline,
    box.write({ [`${clineSession(box, [])}.messages.json`]: text }),
    { user: 5, assistant: 14, command: 1 },
    ['apps/examples/desktop-app/webview/components/agent-sidebar.tsx'],
    [0],
  );
});

test("Aider's history", async () => {
  await assertSummary(
    aider,
    scratch({ [AIDER_HISTORY]: readFileSync(sample('aider/aider.chat.history.md')) }),
    { user: 12, assistant: 27, command: 9 },
    ['aider/coders/base_coder.py', 'aider/coders/editblock_coder.py', 'aider/io.py'],
  );
});

test("Codex's two folders of memories", async () => {
  const entries = await assertSummary(codex, placeFolder('codex-memories', '~/.codex', '/home/dev/proj'), {
    fact: 2,
    user: 1,
    preference: 1,
    summary: 1,
  });
  assert.equal(new Set(entries.map(({ id }) => id)).size, entries.length);
});

test("Kilo's memory", async () => {
  await assertSummary(kilo, placeFolder('kilo', '~/.local/share/kilo', '/home/dev/My App'), {
    fact: 2,
    correction: 1,
    summary: 1,
  });
});

test('an opencode 2 database, with a fork, an undo and a recall worker', NEEDS_SQLITE, async () => {
  const box = scratch();
  placeDatabase(box, 'opencode/opencode-2.2.5.db', OPENCODE_DB, `UPDATE session_v2 SET directory = '${box.project}';`);
  const entries = await assertSummary(opencode, box, { user: 4, command: 2, assistant: 5, summary: 1 }, [], [0, 0]);
  assert.doesNotMatch(JSON.stringify(entries), /undone|WORKERTASK|worker done/);
});
