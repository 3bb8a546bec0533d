// Ranking quality on labelled sets: `npm run bench:quality -- [FOLDER] [--only real|nudge|habits|moments|chat] [--check]`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SHARED } from '../../test/support/scratch.ts';
import { measureChatSets } from './chat.ts';
import { measureFailureReminders } from './failures.ts';
import { type Figures, shortfalls } from './figures.ts';
import { measureHabits } from './habits.ts';
import { measureMoments } from './moments.ts';
import { measureNudges } from './nudges.ts';
import { layOut, realSetNames } from './real-sets.ts';
import { measureRealSets } from './real-tables.ts';

const options = { check: { type: 'boolean' }, only: { type: 'string' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const folder = positionals[0] ?? join(SHARED, 'bench');
if (!existsSync(folder)) {
  console.error(`There is no folder ${folder}. Name a folder of question sets; docs/ranking.md has their format.`);
  process.exit(1);
}

const wants = (part: string): boolean => (values.only ?? part) === part;
const realFolder = join(folder, 'real');
const sets = values.only === 'chat' ? [] : realSetNames(realFolder).map((name) => layOut(realFolder, name));
const measured: Figures = {
  ...(sets.length && wants('real') ? await measureRealSets(sets) : {}),
  ...(sets.length && wants('nudge') ? await measureNudges(sets) : {}),
  ...(sets.length && wants('habits') ? measureHabits(realFolder, sets) : {}),
  ...(sets.length && wants('moments') ? await measureFailureReminders(sets) : {}),
  // This turns the real sets back in time, so it comes after the other uses of them.
  ...(sets.length && wants('moments') ? await measureMoments(realFolder, sets) : {}),
  ...(wants('chat') ? measureChatSets(folder) : {}),
};

for (const shortfall of values.check ? shortfalls(measured) : []) {
  console.error(shortfall);
  process.exitCode = 1;
}
