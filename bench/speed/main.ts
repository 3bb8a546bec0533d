// Time and memory of whole processes: `npm run bench:speed -- [--against DIR] [SCENARIO…]`.
// DIR is another built checkout. It is timed in turns with this one, and the ratios are this one's figures over its.
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../../test/support/scratch.ts';
import { printTable } from '../table.ts';
import { BARE_NODE, measure, type Usage } from './measure.ts';
import { SCENARIOS } from './scenarios.ts';

function refuse(message: string): never {
  console.error(message);
  process.exit(1);
}

const { values, positionals } = parseArgs({ options: { against: { type: 'string' } }, allowPositionals: true });
const checkouts = values.against ? [ROOT, resolve(values.against)] : [ROOT];
const unbuilt = checkouts.find((root) => !existsSync(join(root, 'dist', 'recall')));
if (unbuilt) refuse(`${unbuilt} is not a built checkout. Run npm run build there.`);

// The million turns take 4 GB of disk and several minutes, so they run only when they are named.
const known = [...SCENARIOS.keys()];
const scenarios = (positionals.length ? positionals : known.filter((name) => name !== '1m')).map(
  (name) => SCENARIOS.get(name) ?? refuse(`There is no scenario ${name}. There are ${known.join(', ')}.`),
);

const formatTime = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
const formatUsage = ({ ms, peakMb }: Usage): string[] => [formatTime(ms), `${Math.round(peakMb)} MB`];
const formatRatios = (own: Usage, other: Usage): string[] =>
  [own.ms / other.ms, own.cpuMs / other.cpuMs].map((ratio) => ratio.toFixed(2));

const rows = [['Call', 'Time', 'Peak memory', 'Its time', 'Its memory', 'Time ratio', 'CPU ratio']];
for (const scenario of scenarios) {
  for (const call of scenario()) {
    console.error(`Measuring: ${call.what}`);
    const [own, other] = measure(call, call.isSilent ? [ROOT, BARE_NODE] : call.isNew ? [ROOT] : checkouts);
    if (own)
      rows.push([
        call.what,
        ...formatUsage(own),
        ...(other ? [...formatUsage(other), ...formatRatios(own, other)] : ['', '', '', '']),
      ]);
  }
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
printTable(rows);
