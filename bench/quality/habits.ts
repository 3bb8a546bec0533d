// How many of the rules that people repeated are quoted on the first page of `recall habits`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from '../table.ts';
import { type Figures, percent } from './figures.ts';
import { isRight, type RealSet } from './real-sets.ts';

export function measureHabits(folder: string, sets: RealSet[]): Figures {
  const trials = sets.map(({ name, box, options }) => {
    const rules: { sessions: number; evidence: string[] }[] = JSON.parse(
      readFileSync(join(folder, `${name}.rules.json`), 'utf8'),
    );
    const page: string = box.run('recall', ['habits', '--text'], options).stdout;
    return { name, quoted: rules.filter(({ sessions }) => sessions > 1).map((rule) => isRight(rule, page)) };
  });
  const all = trials.flatMap(({ quoted }) => quoted);
  const rows = [...trials, { name: 'all real sets', quoted: all }].map(({ name, quoted }) => [
    name,
    `${quoted.filter(Boolean).length} of ${quoted.length}`,
  ]);
  printTable([['Habits', 'Repeated rules quoted'], ...rows]);
  return { habits: { quoted: percent(all, Boolean) } };
}
