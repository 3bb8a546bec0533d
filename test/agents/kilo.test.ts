import assert from 'node:assert/strict';
import { test } from 'node:test';
import { kilo } from '../../src/agents/kilo/agent.ts';
import { KILO_DB, kiloDigest, stockKilo } from '../support/kilo.ts';
import { assistant, shell, user } from '../support/opencode.ts';
import { readSource } from '../support/read-source.ts';
import { scratch } from '../support/scratch.ts';
import { NEEDS_SQLITE } from '../support/sqlite.ts';

const fact = (text) => ({ 'project.md': `- key :: ${text}\n` });
const contents = async (box, options) => (await readSource(kilo, box, options)).entries.map((entry) => entry.content);

test('each typed entry is a memory, typed by its file and section', async () => {
  const box = scratch();
  const project = [
    '- first :: a :: b',
    '## Key Decisions',
    '  - queue :: Postgres',
    '- plain',
    '* no :: star',
    '- empty :: ',
    '## Constraints',
    '- size :: Small',
    '## Open Questions',
    '- cap :: Unknown',
  ];
  const files = {
    'project.md': project.join('\r\n'),
    'environment.md': '## Commands\n- test :: npm test\n',
    'corrections.md': '- tabs :: Use spaces\n',
    'index.kmem': '- derived :: never read\n',
  };
  stockKilo(box, { files });
  const { entries } = await readSource(kilo, box);
  assert.deepEqual(
    entries.map(({ type, title, content, line }) => [type, title, content, line]),
    [
      ['fact', 'first', 'a :: b', 1],
      ['decision', 'queue', 'Postgres', 3],
      ['constraint', 'size', 'Small', 8],
      ['open_question', 'cap', 'Unknown', 10],
      ['environment', 'test', 'npm test', 2],
      ['correction', 'tabs', 'Use spaces', 1],
    ],
  );
});

test('an id survives an edit and an insert, and a repeated key gets its own', async () => {
  const box = scratch();
  stockKilo(box, { files: fact('before') });
  const [before] = (await readSource(kilo, box)).entries;
  stockKilo(box, { files: { 'project.md': '- other :: new\n- key :: after\n- key :: twice\n' } });
  const ids = (await readSource(kilo, box)).entries.map(({ id }) => id);
  assert.equal(ids[1], before.id);
  assert.equal(new Set(ids).size, 3);
});

test("a session's newest digest is read, and an empty one is not", async () => {
  const box = scratch();
  const files = {
    ...kiloDigest('ses_a', 'old topic', 'Replaced.', '2026-03-01T00:00:00.000Z'),
    ...kiloDigest('ses_a', 'queue', '\nMoved the queue.'),
    ...kiloDigest('ses_b', 'a topic alone', ''),
  };
  stockKilo(box, { files });
  const { entries } = await readSource(kilo, box);
  assert.deepEqual(
    entries.map(({ kind, session, title, content, time, line }) => [kind, session, title, content, time, line]),
    [['digest', 'ses_a', 'queue', 'Moved the queue.', Date.parse('2026-03-04T05:06:07.089Z'), 9]],
  );
});

test('a worktree finds both roots with no manifest, and never a project of the same name', async () => {
  const box = scratch();
  box.git(['commit', '--allow-empty', '-m', 'Start']);
  box.git(['worktree', 'add', box.path('../linked')]);
  stockKilo(box, { files: { ...fact('later'), 'manifest.json': '{' } });
  stockKilo(box, { files: fact('earlier'), root: '~/.kilo/memory' });
  stockKilo(box, { files: fact('namesake'), directory: box.path('~/shop') });
  assert.deepEqual(await contents(box, { cwd: box.path('../linked') }), ['later', 'earlier']);
  const { units } = await readSource(kilo, box, { allProjects: true });
  assert.ok(units.some(({ directory }) => directory === box.path('~/shop')));
});

test('memory that was turned off in Kilo is not read, and doctor learns why', async () => {
  const box = scratch();
  stockKilo(box, { files: { ...fact('off'), 'state.json': '{"version":1,"enabled":false}' } });
  const { entries, places } = await readSource(kilo, box);
  assert.deepEqual(entries, []);
  assert.match(places[0].detail, /turned off/);
});

test('history is read, and the asking session found', NEEDS_SQLITE, async () => {
  const box = scratch();
  const call = { ...assistant(shell('recall search queue', { status: 'running' })), time: Date.now() };
  stockKilo(box, { sessions: [{ id: 'ses_a', messages: [user('Hello'), call] }] });
  const { entries, asking } = await readSource(kilo, box, { env: { KILO: '1', OPENCODE: '1' } });
  assert.deepEqual([entries.map(({ content }) => content), asking], [['Hello'], ['ses_a']]);
  assert.match(entries[0].id, /^kilo-/);
});

test('typed entries answer though the database cannot be read', async () => {
  const box = scratch({ [KILO_DB]: 'damaged' });
  stockKilo(box, { files: fact('still here') });
  const { entries, errors } = await readSource(kilo, box);
  assert.deepEqual([entries[0].content, errors[0].code], ['still here', 'STORE_ERROR']);
});
