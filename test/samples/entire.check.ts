import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { entire } from '../../src/sources/entire/source.ts';
import { commitToRef } from '../support/entire.ts';
import { readSource } from '../support/read-source.ts';
import { SHARED, scratch } from '../support/scratch.ts';

const ID = '01KX37KN6NXDTV10FKNCBPTP2Y';
const folder = join(SHARED, 'samples', 'entire', ID);

async function readCheckpoint(without = undefined) {
  const box = scratch();
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.includes('.') && name !== without);
  commitToRef(box, { id: ID, files: names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]) });
  const { entries, errors, warnings } = await readSource(entire, box);
  assert.deepEqual([errors, warnings], [[], []]);
  return entries;
}

test("a real checkpoint gives the same turns from the agent's transcript and from Entire's form of it", async () => {
  const [native, uniform] = [await readCheckpoint(), await readCheckpoint('0/full.jsonl')];
  const prompts = readFileSync(join(folder, '0/prompt.txt'), 'utf8').trim().split('\n\n---\n\n');
  const typed = native.filter(({ type }) => type === 'user').map(({ content }) => content);
  for (const prompt of prompts) assert.ok(typed.includes(prompt), prompt);
  assert.deepEqual([...new Set(native.map(({ session }) => session))], ['68029492-648e-49c8-b0e1-c90a712dadc5']);
  const describe = (entries) => entries.map(({ type, content }) => [type, content]);
  assert.deepEqual(describe(uniform), describe(native));
  assert.ok(native.some(({ type }) => type === 'command') && native.some(({ type }) => type === 'assistant'));
});
