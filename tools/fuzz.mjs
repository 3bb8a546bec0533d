// Runs every property test at length: `npm run fuzz -- [FACTOR] [SEED]`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const [factor = '30', seed = String(Math.floor(Math.random() * 2 ** 31))] = process.argv.slice(2);
const files = readdirSync('test', { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => readdirSync(join('test', name)).map((file) => join('test', name, file)))
  .filter((path) => path.endsWith('.fuzz.test.ts'));
console.log(`Fuzzing ${files.length} files at ${factor} times the runs, with seed ${seed}`);
const env = { ...process.env, FUZZ_FACTOR: factor, FUZZ_SEED: seed };
process.exitCode =
  spawnSync(process.execPath, ['--import', 'tsx', '--test', ...files], { env, stdio: 'inherit' }).status ?? 1;
