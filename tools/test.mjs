// Runs the tests: `npm test`, or `npm test -- FILE…` for some. Options such as --test-name-pattern=WORD go to Node.
// A process for each file would spend half of the time on loading the sources and warming up. So the files of
// each folder are bundled and run in one process. A test must therefore leave `process` as it found it.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

// Two folders below the root, which is where `import.meta.url` must point in the sources and the helpers.
const OUTPUT = join('.test-build', 'groups');
// These start first, so that none of them is left to run alone at the end.
const SLOW_FOLDERS = ['trust', 'agents', 'sources', 'index'];
// More processes than cores, so that the cores stay busy while a test waits.
const CONCURRENCY = availableParallelism() + 1;
const REQUIRE = "import{createRequire as makeRequire}from'node:module';const require=makeRequire(import.meta.url);";

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const options = process.argv.slice(2).filter((argument) => argument.startsWith('-'));
const named = process.argv.slice(2).filter((argument) => !argument.startsWith('-'));
const files = named.length > 0 ? named : listTests();

rmSync(OUTPUT, { recursive: true, force: true });
const isSlow = (folder) => SLOW_FOLDERS.includes(basename(folder));
const folders = [...new Set(files.map(dirname))].sort((a, b) => isSlow(b) - isSlow(a));
const bundles = await Promise.all(folders.map(bundleFolder));
const runner = ['--enable-source-maps', '--test', `--test-concurrency=${CONCURRENCY}`, ...options];
process.exitCode = spawnSync(process.execPath, [...runner, ...bundles], { stdio: 'inherit' }).status ?? 1;

function listTests() {
  const folders = readdirSync('test', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const paths = folders.flatMap(({ name }) => readdirSync(join('test', name)).map((file) => join('test', name, file)));
  return paths.filter((path) => path.endsWith('.test.ts'));
}

async function bundleFolder(folder, number) {
  // Node starts the files in the order of their names.
  const outfile = join(OUTPUT, `${String(number).padStart(2, '0')}-${basename(folder)}.mjs`);
  const group = files.filter((file) => dirname(file) === folder);
  const contents = group.map((file) => `import ${JSON.stringify(resolve(file))};`).join('\n');
  await build({
    stdin: { contents, resolveDir: '.' },
    outfile,
    bundle: true,
    // It finds its program from the place of its own file.
    external: ['esbuild'],
    mainFields: ['module', 'main'],
    banner: { js: REQUIRE },
    sourcemap: true,
    sourcesContent: false,
    format: 'esm',
    platform: 'node',
    target: 'node20',
  });
  return outfile;
}
