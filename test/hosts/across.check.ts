// One home and one project for all the hosts. Nothing is stocked: every file read here was written by a real agent.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { copilotCli } from './support/copilot.ts';
import { geminiCli, qwenCode } from './support/gemini-family.ts';
import { claudeCode, codexV1, codexV2, opencode } from './support/hosts.ts';
import { recallIn } from './support/recall.ts';
import { installedBox, runSession } from './support/session.ts';

const PARTS = [
  { host: claudeCode, topic: 'invoices', asking: 'walrus', way: 'fork' },
  { host: codexV1('read-only'), topic: 'refunds', asking: 'pelican', way: 'fork' },
  { host: codexV2('read-only'), topic: 'coupons', asking: 'gecko', way: 'agent' },
  { host: opencode, topic: 'receipts', asking: 'heron', way: 'agent' },
  { host: geminiCli, topic: 'payslips', asking: 'ibex', way: 'agent' },
  { host: qwenCode, topic: 'tickets', asking: 'marmot', way: 'agent' },
  { host: copilotCli, topic: 'vouchers', asking: 'narwhal', way: 'agent' },
];

const MOST_SELECTED = 5;

const decisionOn = (topic) => `We decided that ${topic} are archived in "cold" storage`;
const answerOn = (topic) => `Understood, ${topic} it is.`;
const commandOn = (topic) => `echo ${topic}`;
const questionOf = (asking) => `The ${asking} team wants to know what gets archived`;

const dataIn = (output) => JSON.parse(/(?<=^|^Output: )\{"ok":true.*/m.exec(output)?.[0] ?? assert.fail(output)).data;

const box = installedBox(PARTS.map(({ host }) => host));

before(async () => {
  for (const { host, topic } of PARTS) {
    function* primary() {
      yield host.shell(commandOn(topic));
      yield { say: answerOn(topic) };
    }
    await runSession(host, box, decisionOn(topic), { primary });
  }
});

for (const { host, asking, way } of PARTS) {
  test(`${host.name} recalls what each host was told, and neither its own question nor an earlier recall`, async () => {
    const explore = [
      { query: 'decided cold storage', type: 'user' },
      { query: asking },
      { query: 'gazebo nutmeg worker' },
    ];
    const request = { objective: 'Find the gazebo rule', explore };

    function* commands(folder, outputs) {
      const recall = (step, body) => `node ${folder}/scripts/recall.mjs ${step} '${JSON.stringify(body)}'`;
      yield recall('explore --json', request);
      const select = dataIn(outputs[0]).candidates.map(({ id }) => ({
        id,
        classification: 'direct',
        reason: 'nutmeg',
      }));
      yield recall('select --text', { ...request, select: select.slice(0, MOST_SELECTED) });
    }

    const { outputs, returned } = await recallIn(host, box, questionOf(asking), commands, { way });
    const { searches, errors, candidates } = dataIn(outputs[0]);
    assert.deepEqual(errors, []);
    assert.deepEqual(
      searches.map(({ result_count }) => result_count),
      [PARTS.length, 0, 0],
      outputs[0],
    );
    const excerpts = candidates.map(({ excerpt }) => excerpt);
    const placeOf = (topic) => excerpts.findIndex((excerpt) => excerpt.includes(decisionOn(topic)));
    for (const { topic } of PARTS) {
      assert.ok(placeOf(topic) >= 0, outputs[0]);
      assert.equal(returned.includes(decisionOn(topic)), placeOf(topic) < MOST_SELECTED, topic);
    }
  });
}

test('afterwards the history is what was said and run, and nothing of the recalls', () => {
  const { memories } = box.recall('list', '--kind', 'turn', '--limit', '100');
  const turns = box.recall('get', ...memories.map(({ id }) => id)).memories;
  const expected = PARTS.flatMap(({ host: { agent }, topic, asking }) => [
    `${agent} user: ${decisionOn(topic)}`,
    `${agent} command: ${commandOn(topic)}`,
    `${agent} assistant: ${answerOn(topic)}`,
    `${agent} user: ${questionOf(asking)}`,
    `${agent} assistant: You asked: ${questionOf(asking)}`,
  ]);
  assert.deepEqual(turns.map(({ source, type, content }) => `${source} ${type}: ${content}`).sort(), expected.sort());
});
