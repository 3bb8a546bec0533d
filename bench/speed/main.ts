// Speed and memory of whole processes, as ratios within one run: `npm run bench:speed -- [SCENARIO…]`.
import { cpus } from 'node:os';
import { printTable } from '../table.ts';
import { SCENARIOS } from './scenarios.ts';

// The million turns take 4 GB of disk and several minutes, so they run only when they are named.
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS).filter((name) => name !== '1m');
const unknown = names.find((name) => !Object.hasOwn(SCENARIOS, name));
if (unknown) {
  console.error(`There is no scenario ${unknown}. There are ${Object.keys(SCENARIOS).join(', ')}.`);
  process.exit(1);
}

const rows = [['Measure', 'Ratio', 'Figures', 'Target']];
for (const name of names) {
  console.error(`Measuring ${name}...`);
  rows.push(...(SCENARIOS[name]?.() ?? []));
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
printTable(rows);
