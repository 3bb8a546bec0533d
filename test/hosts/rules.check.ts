// Each rule reaches the model at its step and once, and none comes back as history.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { test } from 'node:test';
import { notes } from '../support/recall.ts';
import { copilotCli } from './support/copilot.ts';
import { geminiCli, qwenCode } from './support/gemini-family.ts';
import { claudeCode, codexV1, codexV2, opencode, opencode2 } from './support/hosts.ts';
import { installedBox, runSession } from './support/session.ts';

const RULES = { always: 'Say otter', command: 'Say heron', edit: 'Say badger', failure: 'Say stoat' };
// The brief shows titles, which must not pass for the rules.
const FILES = {
  ...notes({
    a: [RULES.always, { title: 'A', when: 'always' }],
    b: [RULES.command, { title: 'B', when: { commands: ['gh pr create'] } }],
    c: [RULES.edit, { title: 'C', when: { paths: ['db/'] } }],
    d: [RULES.failure, { title: 'D', when: { errors: ['listen tcp'] } }],
  }),
  'db/.keep': '',
  '~/bin/gh': '#!/bin/sh\necho "$@" >> calls.txt\n',
  'serve.js': 'console.error("listen tcp :80: address in use"); process.exitCode = 3;',
};

const codexes = [codexV1('workspace-write'), codexV2('workspace-write')];
for (const host of [claudeCode, ...codexes, opencode, opencode2, geminiCli, qwenCode, copilotCli]) {
  test(`${host.name}: a command meets its rule before it runs, an edit and a failure with their result`, async () => {
    const box = installedBox([host], { files: FILES });
    chmodSync(box.path('~/bin/gh'), 0o755);
    // Some agents start a login shell, which sets the PATH anew.
    const create = host.shell(`git status -s && PATH=${box.path('~/bin')}${delimiter}/usr/bin gh pr create`);
    const countGiven = (request) => Object.values(RULES).map((text) => request.split(text).length - 1);
    let hasEnded = false;
    function* primary(first) {
      assert.deepEqual(countGiven(first), [1, 0, 0, 0]);
      const held = yield create;
      assert.deepEqual(countGiven(held.request), [1, 1, 0, 0], held.result);
      assert.ok(!existsSync(box.path('calls.txt')));
      const ran = yield create;
      assert.ok(existsSync(box.path('calls.txt')), ran.result);
      const edited = yield host.write(box.path('db/a.sql'));
      assert.deepEqual(countGiven(edited.request), [1, 1, 1, 0], edited.result);
      const failed = yield host.shell('node serve.js');
      assert.deepEqual(countGiven(failed.request), [1, 1, 1, 1], failed.result);
      hasEnded = true;
    }
    await runSession(host, box, 'go on', { primary }, { hooks: true, allowsAll: true });
    assert.ok(hasEnded && existsSync(box.path('db/a.sql')));
    assert.equal(readFileSync(box.path('calls.txt'), 'utf8'), 'pr create\n');

    const { memories } = box.recall('list', '--kind', 'turn', '--limit', '100');
    const turns = box.recall('get', ...memories.map(({ id }) => id)).memories;
    const errors = turns.filter(({ type }) => type === 'error').map(({ content }) => content);
    assert.doesNotMatch(
      turns.map(({ content }) => content).join('\n'),
      /MEMORY RECALL|Say (?:otter|heron|badger|stoat)/,
    );
    const creates = turns.filter(({ content }) => content.endsWith('gh pr create'));
    assert.deepEqual(
      creates.map(({ notices }) => notices),
      [[]],
    );
    assert.deepEqual(
      errors.map((text) => text.includes('listen tcp')),
      [true],
      errors.join('\n'),
    );
  });
}
