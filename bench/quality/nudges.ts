// How often the prompt hook speaks on real history. It runs in this process, as a start for each prompt would take long.
import { readFileSync } from 'node:fs';
import { nudge } from '../../src/hooks/nudge.ts';
import { withIndex } from '../../src/memory/open.ts';
import { printTable } from '../table.ts';
import { cell, type Figures, percent } from './figures.ts';
import type { RealSet } from './real-sets.ts';

/** Model-written prompts that need no memory, one a line. */
const CHORES = readFileSync(new URL('chores.txt', import.meta.url), 'utf8')
  .trim()
  .split(/\r?\n/);
const OWN_PROMPTS = 300;

export async function measureNudges(sets: RealSet[]): Promise<Figures> {
  const rows = [['Prompt hook', 'Speaks for answerable', 'for unanswerable', 'for own prompts', 'Silent for chores']];
  const figures: Figures = {};
  for (const { name, options, objectives, unanswerable } of sets) {
    const within = { project: options.cwd, env: options.env };
    async function rate(inputs: { prompt: string; session?: string | undefined }[]): Promise<number> {
      const reminders = [];
      for (const input of inputs) reminders.push(await nudge(input, within));
      return percent(reminders, Boolean);
    }
    const own = await withIndex(within, ({ corpus }) =>
      [...corpus.sequence]
        .filter((row) => corpus.facet(row).type === 'user' && corpus.visibility[row] === 1 && corpus.step(row) === 0)
        .slice(0, OWN_PROMPTS)
        .map((row) => ({ session: corpus.facet(row).session, prompt: corpus.stored(row).content })),
    );
    const speaks = await rate(objectives.map(({ objective }) => ({ prompt: objective })));
    const others = [await rate(unanswerable.map(({ objective }) => ({ prompt: objective }))), await rate(own)];
    const silent = 100 - (await rate(CHORES.map((prompt) => ({ prompt }))));
    figures[`${name} nudge`] = { answerable: speaks, 'silent for chores': silent };
    rows.push([name, ...[speaks, ...others, silent].map((figure) => cell(figure))]);
  }
  printTable(rows);
  return figures;
}
