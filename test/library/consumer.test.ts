import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { get, list, RecallError, remember, search, tags } from '../../src/library.ts';
import { notes, within } from '../support/recall.ts';
import { ROOT, scratch } from '../support/scratch.ts';

const node = (box, ...args) => spawnSync(process.execPath, args, { cwd: box.project, env: box.env, encoding: 'utf8' });

test('the example recalls a decision', () => {
  const box = scratch(notes({ backend: ['We dropped Redis for Postgres.', { type: 'decision' }] }));
  const { stdout, stderr } = node(box, join(ROOT, 'examples/recall.mjs'), 'why did we drop redis');
  assert.match(stdout, /^MEMORY RECALL REPORT: found.*We dropped Redis for Postgres\./s, stderr);
});

test('the library finds what it remembered, and refuses a wrong type with a RecallError', async () => {
  const options = within(scratch());
  const { memory } = await remember({ text: 'Deploys need two approvals' }, options);
  assert.deepEqual((await get({ ids: [memory.id] }, options)).memories, [memory]);
  for (const [operation, input] of [
    [get, { ids: memory.id }],
    [tags, { query: 5 }],
    [search, 'deploys'],
    [list, 'deploys'],
    [list, null],
  ]) {
    await assert.rejects(
      operation(input, options),
      (error) => error instanceof RecallError && /must be/.test(error.message),
    );
  }
});

const CONSUMER = `
import { type RememberInput, remember, search } from 'memory-recall';

const input: RememberInput = { text: 'a', tags: ['b'], importance: 4 };
export const id: string = (await remember(input, { env: { HOME: '/home' } })).memory.id;
const { results } = await search({ query: 'a' }, { onProgress: (done) => done.toFixed() });
// @ts-expect-error a score is no number
export const score: number | undefined = results[0]?.score;
// @ts-expect-error text is text
await remember({ text: 5 });
// @ts-expect-error there is no such key
await search({ qeury: 'a' });
`;

test('a TypeScript consumer gets real types, with neither zod nor @types/node installed', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    lib: ['es2022'],
    types: [],
    skipLibCheck: false,
  };
  const box = scratch({ 'main.mts': CONSUMER, 'tsconfig.json': JSON.stringify({ compilerOptions }) }, { git: false });
  for (const name of ['package.json', 'dist/types'])
    cpSync(join(ROOT, name), box.path(`node_modules/memory-recall/${name}`), { recursive: true });
  const { status, stdout } = node(box, join(ROOT, 'node_modules/typescript/bin/tsc'));
  assert.deepEqual([status, stdout], [0, '']);
});
