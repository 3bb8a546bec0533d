// The two parts of a recall, played as the skill's own text directs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_CLOSING, REPORT_OPENING } from '../../../src/contract/marks.ts';
import { WORKER_PROMPT } from '../../../src/install/set-up.ts';
import { commandsIn, withRound } from '../../support/skill.ts';
import { runSession } from './session.ts';

const reference = (folder) => join(folder, 'references', 'worker.md');

/** The worked example's `explore`, `validate` and `select`, with the skill's folder in place of DIR. */
export function exampleCommands(folder, quote = '') {
  const commands = commandsIn(reference(folder));
  assert.equal(commands.length, 3, 'references/worker.md should hold three commands');
  const script = `${quote}${folder}/scripts/recall.mjs${quote}`;
  return commands.map((command) => command.replace(/"?DIR\/scripts\/recall\.mjs"?/, () => script));
}

/** The report within some output, if there is one. */
function reportIn(text) {
  const [start, end] = [text.lastIndexOf(REPORT_OPENING), text.lastIndexOf(REPORT_CLOSING)];
  return start < 0 || end < start ? undefined : text.slice(start, end + REPORT_CLOSING.length);
}

/**
 * Has a real agent load the skill and start the worker, which reads its reference and runs `commands(folder, outputs)`.
 * `options.way` is `agent` (the installed one), `fork` or `stock`.
 * The worker returns its last output, and the primary relays that to the user.
 */
export async function recallIn(host, box, prompt, commands = (folder) => exampleCommands(folder), options = {}) {
  const { way = 'agent' } = options;
  const seen = { outputs: [] };
  const answer = () => reportIn(seen.outputs.at(-1)) ?? seen.outputs.at(-1);

  function* primary(request) {
    assert.match(request, /memory-recall/, 'the skill is listed');
    const { body, folder } = yield* host.loadSkill('memory-recall', request);
    const message = /```text\n([^`]+)\n```/.exec(readFileSync(join(folder, 'SKILL.md'), 'utf8'))[1];
    assert.ok(body.includes(message), 'the skill is loaded');
    seen.folder = folder;
    const blanks = [prompt, box.project, 'none'];
    const filled = message.replace(/DIR|<.+>/g, (blank) => (blank === 'DIR' ? folder : blanks.shift()));
    seen.returned = yield* host.delegate(filled, way);
    yield { say: `You asked: ${prompt}\n\n${answer()}` };
  }

  function* worker(request) {
    assert.equal(request.includes(WORKER_PROMPT), way === 'agent', 'the worker is of the kind that was asked for');
    const { result } = yield host.read(reference(seen.folder));
    assert.match(result, /DIR\/scripts\/recall\.mjs/, 'the worker may read its reference');
    for (const command of commands(seen.folder, seen.outputs))
      seen.outputs.push((yield host.shell(withRound(command, seen.outputs))).result);
    yield { say: answer() };
  }

  return { ...(await runSession(host, box, prompt, { primary, worker }, options)), ...seen };
}
