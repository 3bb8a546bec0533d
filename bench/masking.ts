// What masking hides in real history: `npm run bench:masking -- [FOLDER]`. A reader judges each span that it lists.
import { join } from 'node:path';
import { isMaskedSource, Masker } from '../src/index/hider.ts';
import { SOURCES } from '../src/sources/all.ts';
import { REDACTED } from '../src/text/mask.ts';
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

// Each entry of a set that is subject to masking once, as it was written and as it is indexed.
async function readHistory(set: string): Promise<{ type: string; content: string; indexed: string }[]> {
  const { box, options } = layOut(folder, set);
  const history = new Map();
  for (const source of SOURCES.filter(({ name }) => isMaskedSource(name))) {
    const { entries, errors } = await readSource(source, box, options);
    if (errors.length) throw new Error(errors[0].message);
    const masker = new Masker();
    for (const entry of entries) history.set(entry.id, { ...entry, indexed: masker.take(entry).content });
  }
  return [...history.values()];
}

// What stands between the parts that were kept is what was masked.
function printSpans(content: string, indexed: string): void {
  const [first = '', ...others] = indexed.split(REDACTED);
  let start = first.length;
  for (const kept of others) {
    const end = kept ? content.indexOf(kept, start + 1) : content.length;
    const before = content.slice(Math.max(start - CONTEXT, 0), start);
    console.log(`  ${JSON.stringify(`${before}⟦${content.slice(start, end)}⟧`)}`);
    start = end + kept.length;
  }
}

const rows = [['set', 'type', 'turns', 'masked']];
for (const set of realSetNames(folder)) {
  const history = await readHistory(set);
  const masked = history.filter(({ content, indexed }) => indexed !== content);
  for (const { type, content, indexed } of masked) {
    console.log(`${set} ${type}`);
    printSpans(content, indexed);
  }
  for (const type of new Set(history.map((turn) => turn.type))) {
    const counts = [history, masked].map((turns) => String(turns.filter((turn) => turn.type === type).length));
    rows.push([set, type, ...counts]);
  }
  rows.push([set, 'all', String(history.length), String(masked.length)]);
}
printTable(rows);
