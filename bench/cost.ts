// The text that a recall puts before a model: `npm run bench:cost`.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch } from '../test/support/scratch.ts';
import { withTurns } from './speed/corpora.ts';
import { exploring, QUESTION } from './speed/scenarios.ts';
import { printTable } from './table.ts';

const skill = readFileSync(join(ROOT, 'SKILL.md'), 'utf8');
const box = scratch();
cpSync(join(ROOT, '.memory'), box.path('.memory'), { recursive: true });

const request = {
  objective: 'Should a background process keep the index fresh?',
  explore: [
    { query: 'daemon background process' },
    { query: 'index fresh stale' },
    { query: 'cache', tags: ['cache'] },
  ],
};
const select = [
  { id: 'no-daemon', classification: 'direct', reason: 'Rules a daemon out, and says why' },
  { id: 'immutable-segments', classification: 'supporting', reason: 'Says how the index stays fresh without one' },
];
const textOf = (step: string, body: object): string => box.run('recall', [step, '--text', JSON.stringify(body)]).stdout;

const texts = {
  'The primary, always: the description': /^description: .*/m.exec(skill)?.[0] ?? '',
  'The primary, on use: `SKILL.md`': skill,
  'The worker: `references/worker.md`': readFileSync(join(ROOT, 'references', 'worker.md'), 'utf8'),
  "The worker: `explore` on this project's notes": textOf('explore', request),
  'The worker: `explore` with 30 candidates': withTurns(10_000).box.run('recall', exploring(QUESTION)).stdout,
  'Both: a report of two notes': textOf('select', { ...request, select }),
  'Both: an empty report': textOf('select', { ...request, select: [] }),
};
const sizes = Object.entries(texts).map(([name, text]) => [name, Buffer.byteLength(text).toLocaleString('en')]);
printTable([['Who reads what', 'Bytes'], ...sizes]);
