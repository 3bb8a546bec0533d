// The skill loads, one worker runs its steps without a question, and the primary agent gets only the selected memory.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { REPORT_OPENING } from '../../src/contract/marks.ts';
import { geminiCli, qwenCode } from './support/gemini-family.ts';
import { claudeCode, codexV1, HOSTS, opencode, opencode2 } from './support/hosts.ts';
import { exampleCommands, recallIn } from './support/recall.ts';
import { installedBox } from './support/session.ts';
import { DISCARDED, NOTES, SELECTED } from './support/stock.ts';

const PROMPT = 'Please work out what we should do about failed work';

function assertRecalled({ primary, workers, outputs, returned }) {
  const [explored, validated, report] = outputs;
  assert.equal(workers.length, 1);
  assert.match(explored, /queue-backend/);
  assert.match(explored, /quokka/);
  assert.match(validated, /zeppelin/);
  assert.ok(report.includes(REPORT_OPENING) && report.includes(SELECTED), report);
  assert.ok(returned.includes(SELECTED), returned);
  assert.ok(primary.at(-1).includes(SELECTED));
  for (const word of DISCARDED)
    assert.ok(!primary.some((request) => request.includes(word)), `${word} reached the primary`);
}

for (const host of HOSTS) {
  describe(host.name, () => {
    for (const way of host.ways) {
      test(`one worker (${way}) runs the worked example, and the primary sees only what it selected`, async () => {
        assertRecalled(await recallIn(host, installedBox([host], { files: NOTES }), PROMPT, undefined, { way }));
      });
    }

    test('a quoted path in a home with spaces and brackets needs no prompt, and takes --project', async () => {
      const box = installedBox([host], { files: NOTES, home: 'Ann Lee (work) [2]' });
      const commands = (folder) =>
        ['"', "'", '"'].map((quote, step) =>
          exampleCommands(folder, quote)[step].replace(' --text', ` --text --project '${box.project}'`),
        );
      assertRecalled(await recallIn(host, box, PROMPT, commands));
    });

    test('an install in the project works alike', async () => {
      const box = installedBox([host], { files: NOTES, flags: ['--project'] });
      const session = await recallIn(host, box, PROMPT, undefined, { trusted: true });
      assert.ok(session.folder.startsWith(box.project));
      assertRecalled(session);
    });

    test('shell characters inside the request need no prompt, and arrive as text', async () => {
      const objective = 'It\'s "$HOME"; $(pwd) | `pwd` && f(x) > y a\\b #1 ! * é';
      // Claude Code asks about a command that closes and reopens its quotes, so an apostrophe is escaped in the JSON.
      const request = { objective, explore: [{ query: 'job' }, { query: 'queue' }], select: [] };
      const escaped = JSON.stringify(request).replaceAll("'", '\\u0027');
      const commands = (folder) => [`node ${folder}/scripts/recall.mjs select --text '${escaped}'`];
      const { outputs } = await recallIn(host, installedBox([host], { files: NOTES }), PROMPT, commands);
      assert.ok(outputs[0].includes(objective), outputs[0]);
    });
  });
}

for (const host of [claudeCode, codexV1('read-only'), opencode, opencode2, geminiCli, qwenCode]) {
  test(`${host.name} still stops the worker from running anything else`, async () => {
    const box = installedBox([host], { files: NOTES });
    const write = `node -e 'require("fs").writeFileSync("made", "")'`;
    await recallIn(host, box, PROMPT, (folder) => [write, `${exampleCommands(folder)[0]}; ${write}`]);
    assert.ok(!existsSync(box.path('made')));
  });
}
