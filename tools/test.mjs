// Runs the tests: `npm test`, or `npm test -- FILE…` for some of them. Options such as --test-name-pattern=WORD go to Node.
// Each test file gets a process of its own. Loading the sources through tsx costs each about a second, so they are
// compiled once for all.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

// Every compiled file lies two folders below the root, as `import.meta.url` expects in the sources.
const COMPILED = '.test-build';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const options = process.argv.slice(2).filter((argument) => argument.startsWith('-'));
const named = process.argv.slice(2).filter((argument) => !argument.startsWith('-'));
const files = named.length > 0 ? named : listTests();

rmSync(COMPILED, { recursive: true, force: true });
await build({
  entryPoints: files,
  outbase: 'test',
  outdir: COMPILED,
  outExtension: { '.js': '.mjs' },
  chunkNames: 'shared/[hash]',
  bundle: true,
  splitting: true,
  sourcemap: true,
  sourcesContent: false,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Both are CommonJS. Bundled, yaml would lose its named exports in a dynamic import, and esbuild its program.
  external: ['yaml', 'esbuild'],
  banner: { js: "import{createRequire as makeRequire}from'node:module';const require=makeRequire(import.meta.url);" },
});

const compiled = files.map((file) => join(COMPILED, relative('test', file)).replace(/\.ts$/, '.mjs'));
// Node would leave one core idle, which on two cores means one file at a time.
const runner = ['--enable-source-maps', '--test', `--test-concurrency=${availableParallelism()}`, ...options];
process.exitCode = spawnSync(process.execPath, [...runner, ...compiled], { stdio: 'inherit' }).status ?? 1;

function listTests() {
  const folders = readdirSync('test', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const paths = folders.flatMap(({ name }) => readdirSync(join('test', name)).map((file) => join('test', name, file)));
  return paths.filter((path) => path.endsWith('.test.ts'));
}
