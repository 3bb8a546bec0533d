// Ranking quality on labelled question sets: `npm run bench:quality -- [FOLDER] [--check]`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SHARED } from '../../test/support/scratch.ts';
import { printTable } from '../table.ts';
import { type Engine, miniSearchEngine, recallEngine } from './engines.ts';
import floors from './floors.json' with { type: 'json' };
import { readSets } from './sets.ts';
import { type Trial, trialsOf } from './trials.ts';

const DEPTHS = [1, 5, 10];

// The share of questions, in percent, that have a gold item among the first k results, for each depth k.
function hitRates(trials: Trial[], engine: Engine): number[] {
  const ranks = trials.flatMap((trial) =>
    engine(trial).map((items, at) => items.findIndex((item) => trial.questions[at]?.isGold(item))),
  );
  return DEPTHS.map(
    (k) => Math.round((1000 * ranks.filter((rank) => rank >= 0 && rank < k).length) / ranks.length) / 10,
  );
}

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
const folder = positionals[0] ?? join(SHARED, 'bench');
if (!existsSync(folder)) {
  console.error(`There is no folder ${folder}. Name a folder of question sets; docs/ranking.md has their format.`);
  process.exit(1);
}

const rows = [['set and task', 'questions', ...DEPTHS.map((k) => `hit@${k} (MiniSearch)`)]];
const measured = new Map<string, number[]>();
for (const set of readSets(folder)) {
  const all = trialsOf(set);
  for (const task of new Set(all.map((trial) => trial.task))) {
    const trials = all.filter((trial) => trial.task === task);
    const [own = [], plain = []] = [recallEngine, miniSearchEngine].map((engine) => hitRates(trials, engine));
    const count = trials.reduce((sum, { questions }) => sum + questions.length, 0);
    measured.set(`${set.name} ${task}`, own);
    rows.push([
      `${set.name} ${task}`,
      String(count),
      ...own.map((rate, at) => `${rate.toFixed(1)} (${plain[at]?.toFixed(1)})`),
    ]);
  }
}
printTable(rows);

for (const [name, rates] of values.check ? Object.entries<number[]>(floors) : []) {
  for (const [at, floor] of rates.entries()) {
    const rate = measured.get(name)?.[at];
    if (rate !== undefined && rate >= floor) continue;
    console.error(`${name} hit@${DEPTHS[at]} is ${rate ?? 'not measured'}, under its floor of ${floor}.`);
    process.exitCode = 1;
  }
}
