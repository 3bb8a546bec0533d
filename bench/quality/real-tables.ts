import { printTable } from '../table.ts';
import { packIntoEntire } from './entire.ts';
import { cell, type Figures, percent } from './figures.ts';
import { carryToClone } from './imported.ts';
import {
  baselineEngine,
  FIGURES,
  type Outcome,
  outcomesOf,
  productOutcomes,
  searchEngine,
  withEmptyHome,
} from './real.ts';
import type { RealSet } from './real-sets.ts';

/** Measures the real sets, each by itself and together by category, and prints their table. */
export async function measureRealSets(sets: RealSet[]): Promise<Figures> {
  const rows = [['Real history (plain BM25)', 'Objectives', ...FIGURES]];
  const figures: Figures = {};
  function addRow(name: string, own: Outcome[], plain: Outcome[] = []): void {
    const rate = (outcomes: Outcome[], figure: (typeof FIGURES)[number]): number | undefined =>
      outcomes[0]?.[figure] === undefined ? undefined : percent(outcomes, (outcome) => outcome[figure]);
    figures[name] = Object.fromEntries(FIGURES.map((figure) => [figure, rate(own, figure) ?? 0]));
    rows.push([name, String(own.length), ...FIGURES.map((figure) => cell(rate(own, figure), rate(plain, figure)))]);
  }

  const own: Outcome[] = [];
  const plain: Outcome[] = [];
  for (const set of sets) {
    const outcomes = [productOutcomes(set), outcomesOf(set.objectives, await baselineEngine(set))] as const;
    addRow(set.name, ...outcomes);
    own.push(...outcomes[0]);
    plain.push(...outcomes[1]);
  }
  addRow('all real sets', own, plain);
  for (const category of [...new Set(own.map((outcome) => outcome.category))].sort()) {
    const isIn = (outcome: Outcome): boolean => outcome.category === category;
    addRow(category, own.filter(isIn), plain.filter(isIn));
  }
  for (const set of sets)
    addRow(`${set.name}, commits alone`, outcomesOf(set.objectives, searchEngine(withEmptyHome(set))));
  for (const set of sets.filter(({ name }) => name === 'git-sync')) {
    addRow(`${set.name}, from Entire`, outcomesOf(set.objectives, searchEngine(packIntoEntire(set))));
    addRow(`${set.name}, imported`, outcomesOf(set.objectives, searchEngine(carryToClone(set))));
  }
  printTable(rows);
  return figures;
}
