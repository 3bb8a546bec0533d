import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findAgent } from '../../src/agents/all.ts';
import { placeRun, sampleText } from '../support/agent-samples.ts';
import { kiroSession } from '../support/kiro.ts';
import { liveTurns } from '../support/live-turns.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const INJECTED =
  /<\/?(?:system|USER_|ADDITIONAL|SYSTEM|EPHEMERAL|skill|bash-|task-result|git-context)|Wall time|Created At|resume_hint|Spawned agent|exit code|exited with|[Cc]ompact|skill body|Skill directory/;

function placeKiro(box) {
  placeRun(box, 'kiro/sessions', '~/.kiro/sessions');
  for (const id of ['failed-command', 'todo-list']) {
    box.write({ [`${kiroSession(box, [], { id })}l`]: sampleText(box, `kiro/${id}.jsonl`, box.project) });
  }
}

function placeGoose(box) {
  const database = readFileSync(join(SHARED, 'samples/goose/run-1.37.0/sessions/sessions.db'));
  box.write({ '~/.local/share/goose/sessions/sessions.db': database });
}

const EDITS = ['retry.txt', 'NOTES.md'];

for (const [name, place, counts, exitCodes, files] of [
  [
    'antigravity',
    (box) => placeRun(box, 'antigravity', '~/.gemini/antigravity-cli'),
    { user: 2, assistant: 3, command: 2, finding: 1 },
    [1],
    [],
  ],
  ['kiro', placeKiro, { user: 4, assistant: 5, command: 3 }, [1], ['hello.txt']],
  [
    'kimi-code',
    (box) => placeRun(box, 'kimi-code/run-2.1.0', '~/.kimi-code'),
    { user: 5, assistant: 5, command: 3, error: 1, finding: 1, plan: 1, summary: 1 },
    [3],
    EDITS,
  ],
  ['goose', placeGoose, { user: 3, assistant: 3, command: 2, error: 1, finding: 1, summary: 1 }, [3], EDITS],
  [
    'oh-my-pi',
    (box) => placeRun(box, 'oh-my-pi/run-18.2.3', '~/.omp/agent'),
    { user: 4, assistant: 6, command: 3, error: 2, finding: 1, summary: 1 },
    [3, 2],
    EDITS,
  ],
]) {
  test(
    `the samples of ${name} read with no error and no injected text`,
    name === 'goose' ? NEEDS_SQLITE : {},
    async () => {
      const box = scratch();
      place(box);
      const turns = await liveTurns(findAgent(name), box, { allProjects: true });
      const types = turns.map((turn) => turn.split(':', 1)[0]);
      assert.deepEqual(
        Object.fromEntries(types.map((type) => [type, types.filter((each) => each === type).length])),
        counts,
      );
      for (const turn of turns) assert.doesNotMatch(turn, INJECTED);
      const { entries } = await readSource(findAgent(name), box, { allProjects: true });
      assert.equal(new Set(entries.map(({ id }) => id)).size, entries.length);
      assert.deepEqual(
        entries.flatMap(({ exitCode }) => exitCode || []),
        exitCodes,
      );
      assert.deepEqual(
        entries.flatMap((entry) => entry.files ?? []),
        files,
      );
    },
  );
}
