// Runs the tests: `npm test`, or `npm test -- FILE…` for some. Options such as --test-name-pattern=WORD go to Node.
// A process for each file would spend half of the time on loading the sources and warming up. So the files are
// bundled into a few groups, and each group is one process. A test must therefore leave `process` as it found it.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

// Two folders below the root, which is where `import.meta.url` must point in the sources and the helpers.
const OUTPUT = join('.test-build', 'groups');
// More groups than cores, so that the cores stay busy while a test waits.
const MOST_GROUPS = availableParallelism() * 2;
const REQUIRE = "import{createRequire as makeRequire}from'node:module';const require=makeRequire(import.meta.url);";

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const options = process.argv.slice(2).filter((argument) => argument.startsWith('-'));
const named = process.argv.slice(2).filter((argument) => !argument.startsWith('-'));
const files = named.length > 0 ? named : listTests();

rmSync(OUTPUT, { recursive: true, force: true });
const groups = Array.from({ length: Math.min(MOST_GROUPS, files.length) }, (_, group) =>
  files.filter((_, at) => at % MOST_GROUPS === group),
);
const bundles = await Promise.all(groups.map(bundleGroup));
const runner = ['--enable-source-maps', '--test', `--test-concurrency=${bundles.length}`, ...options];
process.exitCode = spawnSync(process.execPath, [...runner, ...bundles], { stdio: 'inherit' }).status ?? 1;

function listTests() {
  const folders = readdirSync('test', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const paths = folders.flatMap(({ name }) => readdirSync(join('test', name)).map((file) => join('test', name, file)));
  return paths.filter((path) => path.endsWith('.test.ts'));
}

async function bundleGroup(group, number) {
  const outfile = join(OUTPUT, `${number + 1}.mjs`);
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
