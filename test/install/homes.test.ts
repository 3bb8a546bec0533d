import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { AGENTS } from '../../src/agents/all.ts';
import { readSource } from '../support/read-source.ts';
import { installerBox } from './box.ts';

const MOVABLE = AGENTS.filter(({ home }) => home.variable);

test('the installer follows GEMINI_CLI_HOME', () => {
  const home = installerBox({ '~/.gemini/projects.json': '{}' });
  const box = installerBox({}, { GEMINI_CLI_HOME: home.home });
  assert.deepEqual(box.install().agents, ['gemini-cli']);
  assert.ok(home.has('~/.gemini/agents/recall-worker.md') && !box.has('~/.gemini'));
});

test("a ~ in an agent's variable is the home folder to the installer, and makes no folder in the project", () => {
  const box = installerBox({}, Object.fromEntries(MOVABLE.map(({ name, home }) => [home.variable, `~/moved/${name}`])));
  const names = MOVABLE.filter(({ install }) => install && !install.takesOnlySkill).map(({ name }) => name);
  const before = readdirSync(box.project);
  box.install('--keep-history', '--agent', ...names);
  assert.deepEqual(readdirSync(box.project), before);
  assert.deepEqual(readdirSync(box.path('~/moved')), names.toSorted());
  assert.equal(box.json('~/moved/claude-code/settings.json').cleanupPeriodDays, 3650);
});

// MiMo itself refuses a path that is not absolute, so its reader warns.
for (const agent of MOVABLE.filter(({ name }) => name !== 'mimo')) {
  test(`a ~ in ${agent.home.variable} is the home folder to the reader`, async () => {
    const box = installerBox();
    const placesWith = async (value) =>
      (await readSource(agent, box, { env: { [agent.home.variable]: value } })).places;
    const places = await placesWith('~/moved');
    assert.ok(places.some(({ path }) => path.startsWith(box.path('~/moved'))));
    assert.deepEqual(places, await placesWith(box.path('~/moved')));
    assert.deepEqual(await placesWith(' '), await placesWith(undefined));
  });
}
