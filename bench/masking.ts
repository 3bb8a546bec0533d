// What masking hides in real history: `npm run bench:masking -- [FOLDER]`. A reader judges each span that it lists.
import { join } from 'node:path';
import { SOURCES } from '../src/sources/all.ts';
import { mask, secretSpans } from '../src/text/mask.ts';
import { readSource } from '../test/support/read-source.ts';
import { SHARED } from '../test/support/scratch.ts';
import { layOut, realSetNames } from './quality/real-sets.ts';
import { printTable } from './table.ts';

const CONTEXT = 50;

const folder = process.argv[2] ?? join(SHARED, 'bench/real');
if (!realSetNames(folder).length) {
  console.error(`There are no sets in ${folder}. Name the folder that holds the real sets.`);
  process.exit(1);
}

// Each turn, digest and commit of a set once, as the product's sources read it.
async function readHistory(set: string): Promise<{ type: string; content: string }[]> {
  const { box, options } = layOut(folder, set);
  const history = new Map();
  for (const source of SOURCES) {
    const { entries, errors } = await readSource(source, box, options);
    if (errors.length) throw new Error(errors[0].message);
    for (const entry of entries) if (entry.kind !== 'memory') history.set(entry.id, entry);
  }
  return [...history.values()];
}

const rows = [['set', 'type', 'turns', 'masked']];
for (const set of realSetNames(folder)) {
  const history = await readHistory(set);
  const masked = history.filter(({ content }) => mask(content) !== content);
  for (const { type, content } of masked) {
    console.log(`${set} ${type}`);
    for (const [start, end] of secretSpans(content)) {
      const before = content.slice(Math.max(start - CONTEXT, 0), start);
      console.log(`  ${JSON.stringify(`${before}⟦${content.slice(start, end)}⟧`)}`);
    }
  }
  for (const type of new Set(history.map((turn) => turn.type))) {
    const counts = [history, masked].map((turns) => String(turns.filter((turn) => turn.type === type).length));
    rows.push([set, type, ...counts]);
  }
  rows.push([set, 'all', String(history.length), String(masked.length)]);
}
printTable(rows);
