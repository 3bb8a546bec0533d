import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeCode } from '../../src/agents/claude-code/agent.ts';
import { codex } from '../../src/agents/codex/agent.ts';
import { dsh } from '../../src/agents/dsh/agent.ts';
import { toFolderName } from '../../src/agents/dsh/source.ts';
import { claudeFolder } from '../support/claude-code.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';

const INJECTED =
  /<(?:system-reminder|command-\w+|local-command|environment_context|permissions|compacted-summary)|AGENTS\.md instructions|runtime context|automatically generated checkpoint/;

// Places each file of a sample folder in a scratch home, as if it had been written in the scratch project.
async function readSamples(source, folder, placeOf) {
  const box = scratch();
  for (const name of readdirSync(join(SHARED, 'samples', folder))) {
    const text = readFileSync(join(SHARED, 'samples', folder, name), 'utf8');
    box.write({ [placeOf(box, name)]: text.replace(/"cwd":"[^"]*"/g, `"cwd":${JSON.stringify(box.project)}`) });
  }
  const { entries, errors, warnings } = await readSource(source, box);
  assert.deepEqual([errors, warnings], [[], []]);
  assert.equal(new Set(entries.map(({ id }) => id)).size, entries.length);
  const counts = {};
  for (const { type, kind, content } of entries) {
    counts[type] = (counts[type] ?? 0) + 1;
    if (kind === 'turn') assert.doesNotMatch(content, INJECTED);
  }
  return counts;
}

test('Claude Code transcripts', async () => {
  const counts = await readSamples(claudeCode, 'claude-transcripts', (box, name) => `${claudeFolder(box)}/${name}`);
  assert.deepEqual(counts, { user: 2, assistant: 7, command: 2, error: 1, finding: 2 });
});

test('Claude Code auto-memory', async () => {
  const counts = await readSamples(claudeCode, 'claude-memory', (box, name) => `${claudeFolder(box)}/memory/${name}`);
  assert.deepEqual(counts, { index: 1, feedback: 15, project: 1 });
});

test('a Codex rollout', async () => {
  const counts = await readSamples(codex, 'codex', (_, name) => `~/.codex/sessions/2026/04/30/${name}`);
  assert.deepEqual(counts, { user: 2, assistant: 9, command: 24, error: 1 });
});

test('DSH logs', async () => {
  const counts = await readSamples(
    dsh,
    'dsh',
    (box, name) => `~/.dsh/sessions/${toFolderName(box.project)}/${name}/session.jsonl`,
  );
  assert.deepEqual(counts, { user: 3, assistant: 3, command: 1, summary: 1, finding: 1 });
});
