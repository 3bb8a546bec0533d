// Install and uninstall, planned in this process, over settings as users and other tools write them.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { RecallError } from '../../src/contract/errors.ts';
import { commit } from '../../src/install/draft.ts';
import { planInstall } from '../../src/install/plan-install.ts';
import { planUninstall } from '../../src/install/plan-uninstall.ts';
import { environmentOf } from '../../src/project/environment.ts';
import { check } from '../support/property.ts';
import { installerBox } from './box.ts';

const FILES = {
  'claude-code': ['~/.claude/settings.json', 'SessionStart', 'UserPromptSubmit'],
  codex: ['~/.codex/hooks.json', 'SessionStart', 'UserPromptSubmit'],
  'gemini-cli': ['~/.gemini/settings.json', 'SessionStart', 'BeforeAgent'],
  copilot: ['~/.copilot/hooks/memory-recall.json', 'sessionStart', 'userPromptSubmitted'],
  cursor: ['~/.cursor/hooks.json', 'sessionStart'],
};
const MATCHED_HOOK = { matcher: 'startup', hooks: [{ type: 'command', command: 'echo' }] };

const oddKeys = fc.dictionary(
  fc.constantFrom('__proto__', 'toString', 'toJSON', 'hooks', ''),
  fc.jsonValue({ maxDepth: 1 }),
);
const entry = fc.oneof(fc.constant(MATCHED_HOOK), oddKeys, fc.jsonValue({ maxDepth: 2 }));
const entries = fc.array(entry, { maxLength: 3 });
const some = (fields) => fc.record(fields, { requiredKeys: [] });

const cases = (list) =>
  fc.constantFrom(...Object.keys(FILES)).chain((agent) => {
    const [path, ...events] = FILES[agent];
    const hooks = some(Object.fromEntries([...events, 'Stop'].map((event) => [event, list])));
    const settings = some({ hooks, permissions: some({ allow: list }), other: entry });
    const text = fc
      .tuple(settings, fc.constantFrom(0, 2, '\t'))
      .map(([value, gap]) => JSON.stringify(value, null, gap));
    return fc.record({
      agent: fc.constant(agent),
      path: fc.constant(path),
      events: fc.constant(events),
      text,
      later: entry,
    });
  });

const box = installerBox();
const environment = environmentOf({ ...box.env, PATH: '' });
const plan = async (agent) => (await planInstall({ environment, agents: [agent], keepHistory: false })).revisions;
// Copying the skill takes most of the time, and has tests of its own.
const butSkill = (revisions) => revisions.filter(({ path }) => !path.includes('skills'));
const uninstall = async () => commit((await planUninstall({ environment, project: box.project })).revisions);

function startWith(path, text) {
  rmSync(box.home, { recursive: true });
  box.write({ [path]: text });
}

test('any hooks of the user stay, ours are added once, and uninstall takes back only ours', async () => {
  await check(
    fc.asyncProperty(cases(entries), fc.boolean(), async ({ agent, path, events, text, later }, isEdited) => {
      startWith(path, text);
      commit(butSkill(await plan(agent)));
      assert.deepEqual(butSkill(await plan(agent)), []);
      const [before, after] = [JSON.parse(text), box.json(path)];
      for (const event of events) {
        assert.deepEqual(after.hooks[event].slice(0, -1), before.hooks?.[event] ?? []);
        assert.match(JSON.stringify(after.hooks[event].at(-1)), /recall\.mjs/);
      }
      if (isEdited) {
        after.hooks[events[0]].unshift(later);
        box.write({ [path]: JSON.stringify(after) });
      }
      await uninstall();
      if (!isEdited) return assert.equal(box.text(path), text);
      assert.doesNotMatch(box.text(path), /memory-recall/);
      assert.equal(
        JSON.stringify(box.json(path).hooks[events[0]]),
        JSON.stringify([later, ...(before.hooks?.[events[0]] ?? [])]),
      );
    }),
    30,
  );
});

test('settings of any other shape are either edited, or refused by name', async () => {
  await check(
    fc.asyncProperty(cases(entry), async ({ agent, path, text }) => {
      startWith(path, text);
      try {
        assert.ok((await plan(agent)).some((revision) => revision.path === box.path(path)));
      } catch (error) {
        assert.ok(error instanceof RecallError && error.message.includes(box.path(path)), error);
      }
    }),
    30,
  );
});
