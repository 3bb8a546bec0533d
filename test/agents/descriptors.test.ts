import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { AGENTS } from '../../src/agents/all.ts';
import { runningAgents } from '../../src/agents/sessions.ts';
import { describeTool } from '../../src/sessions/tools.ts';
import { withAgentsTable } from '../../tools/agents-table.ts';

const FOLDER = new URL('../../src/agents/', import.meta.url);

test('every folder is on the list under its own name, and has the modules that are loaded by that name', async () => {
  const folders = readdirSync(FOLDER, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  assert.deepEqual(AGENTS.map(({ name }) => name).sort(), folders.map(({ name }) => name).sort());
  for (const { name, install } of AGENTS) {
    assert.equal(typeof (await import(`../../src/agents/${name}/source.ts`)).discover, 'function', name);
    if (install && !install.takesOnlySkill)
      assert.equal(typeof (await import(`../../src/agents/${name}/set-up.ts`)).setUp, 'function', name);
  }
});

test("no agent's tool is taken for another agent's tool of the same name", () => {
  for (const [kind, names] of AGENTS.flatMap(({ tools }) => Object.entries(tools))) {
    for (const name of names) assert.equal(describeTool(name, {})?.kind, kind, name);
  }
});

test("a fork that sets its parent's marker too is not taken for the parent", () => {
  assert.deepEqual(runningAgents({ KILO: '1', OPENCODE: '1' }), ['kilo']);
  assert.deepEqual(runningAgents({ CLAUDECODE: '1', OPENCODE: '1' }), ['claude-code', 'opencode']);
});

test('docs/sources.md has the current table of agents, and a section for each', () => {
  const page = readFileSync(new URL('../../docs/sources.md', import.meta.url), 'utf8');
  assert.equal(page, withAgentsTable(page), 'Run npm run docs:agents.');
  for (const { name } of AGENTS) assert.ok(page.includes(`\n### \`${name}\`\n`), name);
});
