// The brief and one reminder reach the primary agent, and neither comes back as history.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { REMINDER_OPENING } from '../../src/contract/marks.ts';
import { copilotCli } from './support/copilot.ts';
import { geminiCli, qwenCode } from './support/gemini-family.ts';
import { claudeCode, codexV1, codexV2, opencode, opencode2 } from './support/hosts.ts';
import { installedBox, runSession } from './support/session.ts';
import { BEARING_PROMPT, NOTES } from './support/stock.ts';

const BRIEF = /The job queue backend/;
const remindersIn = (request) => request.split(REMINDER_OPENING).length - 1;

for (const host of [
  claudeCode,
  codexV1('read-only'),
  codexV2('read-only'),
  opencode,
  opencode2,
  geminiCli,
  qwenCode,
  copilotCli,
]) {
  describe(host.name, () => {
    test('the brief and one reminder reach the primary, a subagent gets no reminder, and none becomes history', async () => {
      const box = installedBox([host], { files: NOTES, home: "Ann's home" });
      const task = 'Find out what the zeppelin report counts for each dead letter';
      const scripts = {
        *primary() {
          yield* host.delegate(task, 'stock');
        },
        *worker() {},
      };
      const { primary, workers } = await runSession(host, box, BEARING_PROMPT, scripts, { hooks: true });
      assert.match(primary[0], BRIEF);
      assert.deepEqual(new Set(primary.map(remindersIn)), new Set([1]));
      assert.deepEqual(workers.flat().map(remindersIn), [0]);

      const { memories } = box.recall('list', '--kind', 'turn', '--limit', '100');
      const turns = box.recall('get', ...memories.map(({ id }) => id)).memories.map(({ content }) => content);
      assert.ok(turns.includes(BEARING_PROMPT), turns.join('\n'));
      assert.doesNotMatch(turns.join('\n'), /memory-recall|REMINDER/);
    });

    test('a chore gets no reminder, and the hooks run with no node on the PATH', async () => {
      const box = installedBox([host], { files: NOTES });
      const options = { hooks: true, withoutNode: true };
      const { primary } = await runSession(host, box, 'run the tests', { *primary() {} }, options);
      assert.match(primary[0], BRIEF);
      assert.equal(remindersIn(primary[0]), 0);
    });
  });
}
