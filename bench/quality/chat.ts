import { printTable } from '../table.ts';
import { type Engine, miniSearchEngine, recallEngine } from './engines.ts';
import { cell, type Figures, percent } from './figures.ts';
import { readSets } from './sets.ts';
import { type Trial, trialsOf } from './trials.ts';

const DEPTHS = [1, 5, 10];

// The share of questions that have a gold item among the first k results, for each depth k.
function hitRates(trials: Trial[], engine: Engine): number[] {
  const ranks = trials.flatMap((trial) =>
    engine(trial).map((items, at) => items.findIndex((item) => trial.questions[at]?.isGold(item))),
  );
  return DEPTHS.map((k) => percent(ranks, (rank) => rank >= 0 && rank < k));
}

/** Measures the chat and notes sets in a folder, and prints their table. */
export function measureChatSets(folder: string): Figures {
  const rows = [['Set and task', 'Questions', ...DEPTHS.map((k) => `hit@${k} (MiniSearch)`)]];
  const figures: Figures = {};
  for (const set of readSets(folder)) {
    const all = trialsOf(set);
    for (const task of new Set(all.map((trial) => trial.task))) {
      const trials = all.filter((trial) => trial.task === task);
      const [own = [], plain = []] = [recallEngine, miniSearchEngine].map((engine) => hitRates(trials, engine));
      const count = trials.reduce((sum, { questions }) => sum + questions.length, 0);
      figures[`${set.name} ${task}`] = Object.fromEntries(own.map((rate, at) => [`hit@${DEPTHS[at]}`, rate]));
      rows.push([`${set.name} ${task}`, String(count), ...own.map((rate, at) => cell(rate, plain[at]))]);
    }
  }
  printTable(rows);
  return figures;
}
