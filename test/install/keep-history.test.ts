import assert from 'node:assert/strict';
import { test } from 'node:test';
import { adviceFor } from '../../src/agents/retention.ts';
import { createDraft } from '../../src/install/draft.ts';
import { raiseNumber } from '../../src/install/edits/json.ts';
import { environmentOf } from '../../src/project/environment.ts';
import { claudeLine, claudeTranscript } from '../support/claude-code.ts';
import { textOf } from '../support/recall.ts';
import { installerBox } from './box.ts';

const SETTINGS = '~/.claude/settings.json';
const WARNING = /removes transcripts after 30 days by default.*cleanupPeriodDays/;

test('the installer warns of the clean-up, --keep-history ends it, and uninstall does not bring it back', () => {
  const box = installerBox();
  assert.match(box.install('--agent', 'claude-code').notes.join(), WARNING);
  assert.doesNotMatch(box.install('--keep-history').notes.join(), /removes transcripts/);
  assert.match(box.uninstall().notes.join(), /Left cleanupPeriodDays/);
  assert.deepEqual(box.json(SETTINGS), { cleanupPeriodDays: 3650 });
});

test("--keep-history raises a shorter period in the user's settings, and never lowers one", () => {
  for (const [days, kept] of [
    [7, 3650],
    [99999, 99999],
  ]) {
    const box = installerBox({ [SETTINGS]: `{ "cleanupPeriodDays": ${days} } // mine` });
    box.install('--agent', 'claude-code', '--project', '--keep-history');
    assert.equal(box.text(SETTINGS), `{ "cleanupPeriodDays": ${kept} } // mine`);
  }
});

test('doctor warns only a user of Claude Code whose transcripts are removed soon', () => {
  const box = installerBox();
  const advice = (env) => adviceFor('claude-code', environmentOf({ ...box.env, ...env })).join('\n');
  assert.equal(advice(), '');
  claudeTranscript(box, [claudeLine.user('Hello')]);
  assert.match(textOf(box, 'doctor'), WARNING);
  box.write({ [SETTINGS]: '{"cleanupPeriodDays": 7}' });
  assert.match(advice(), /after 7 days,/);
  box.write({ [SETTINGS]: '{"cleanupPeriodDays": "365"}' });
  assert.match(advice(), /is not a number/);
  box.write({ [SETTINGS]: '\uFEFF{\r\n// mine\r\n"cleanupPeriodDays": 365,}' });
  assert.equal(advice(), '');
  assert.equal(advice({ CLAUDE_CONFIG_DIR: '~/.claude/' }), '');
  assert.match(
    advice({ CLAUDE_CONFIG_DIR: '~/work' }),
    /\.claude holds history too, which is not read while CLAUDE_CONFIG_DIR/,
  );
});

test('a nested setting is raised, with the objects that lead to it', () => {
  const raised = (text) => {
    const [draft, path] = [createDraft(), installerBox({ [SETTINGS]: text }).path(SETTINGS)];
    raiseNumber(draft, path, ['history', 'days'], 90);
    return JSON.parse(draft.readText(path));
  };
  for (const text of ['', '{"history": {}}', '{"history": {"days": 7}}']) {
    assert.deepEqual(raised(text), { history: { days: 90 } });
  }
  assert.throws(() => raised('{"history": true}'), /history is not an object/);
});
