import assert from 'node:assert/strict';
import { basename, dirname } from 'node:path';
import { test } from 'node:test';
import { findAgent } from '../../src/agents/all.ts';
import { claudeMemory, claudeTranscript, claudeLine as line } from '../support/claude-code.ts';
import { codexLine as codex, codexRollout } from '../support/codex.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';

test('of a session that began in the parent folder, only the work in this repository is read', async () => {
  const box = scratch();
  const [cwd, name] = [dirname(box.project), basename(box.project)];
  const inside = { cwd: box.project };
  claudeMemory(box, { 'all.md': 'A fact of the parent folder' }, cwd);
  claudeTranscript(
    box,
    [
      { type: 'custom-title', customTitle: 'Billing and more' },
      [line.user('Mend billing'), ...line.tool('Write', { file_path: `${cwd}/billing/a.ts` })],
      [line.user('Mend the cart'), ...line.tool('Write', { file_path: `${box.project}/cart.ts` })],
      line.user('Test both'),
      line.tool('Bash', { command: 'cd billing && make' }, 'Error: billing', true),
      line.tool('Bash', { command: `cd ${name} && make` }, 'Error: cart', true),
      line.user('Why did it fail?', inside),
      line.compaction('All about billing'),
      line.user('Back to billing', inside),
      line.tool('Bash', { command: 'cd ../billing' }).map((each) => ({ ...each, ...inside })),
    ].map((each) => (each.isCompactSummary ? { ...each, ...inside } : each)),
    { cwd },
  );
  const { entries, units } = await readSource(findAgent('claude-code'), box);
  assert.deepEqual(
    entries.map(({ content }) => content),
    ['Mend the cart', 'Test both', `cd ${name} && make`, 'Error: cart', 'Why did it fail?'],
  );
  assert.deepEqual(entries[0].files, ['cart.ts']);
  assert.equal(units[0].last.title, undefined);

  const run = (workdir) => codex.call('exec_command', { cmd: 'make', workdir }, workdir);
  codexRollout(box, [codex.user('Build billing'), run(`${cwd}/billing`), codex.user('Build it'), run(box.project)], {
    cwd,
  });
  assert.deepEqual(
    box.recall('sessions', '--source', 'codex').sessions.map(({ title }) => title),
    ['Build it'],
  );
});
