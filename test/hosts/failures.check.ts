// The reminder after a failure that was solved before reaches the model once, and does not come back as history.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claudeTranscript } from '../support/claude-code.ts';
import { CURE, SOLVED } from '../support/failures.ts';
import { copilotCli } from './support/copilot.ts';
import { geminiCli, qwenCode } from './support/gemini-family.ts';
import { claudeCode, codexV1, codexV2, opencode, opencode2 } from './support/hosts.ts';
import { installedBox, runSession } from './support/session.ts';

const FILES = { 'migrate.js': 'console.error("Error: connect ECONNREFUSED 127.0.0.1:6543"); process.exitCode = 1;' };
const remindersIn = (request) => request.split('1 earlier session met this failure').length - 1;

const codexes = [codexV1('workspace-write'), codexV2('workspace-write')];
for (const host of [claudeCode, ...codexes, opencode, opencode2, geminiCli, qwenCode, copilotCli]) {
  test(`${host.name}: a failure that was solved before brings one reminder, and no stored text`, async () => {
    const box = installedBox([host], { files: FILES });
    claudeTranscript(box, SOLVED);
    box.recall('index');
    const script = {
      *primary() {
        yield host.shell('node migrate.js');
        yield host.shell('node migrate.js --again');
      },
    };
    const { primary } = await runSession(host, box, 'go on', script, { hooks: true, allowsAll: true });
    assert.deepEqual(primary.map(remindersIn), [0, 1, 1]);
    // The brief may show it at the start, as the subject of the latest session.
    assert.equal(primary.at(-1).split(CURE).length, primary[0].split(CURE).length);
    assert.deepEqual(box.recall('search', '--literal', 'met this failure').results, []);
  });
}
