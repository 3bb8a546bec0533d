// Builds dist/. Each program gets a folder of its own, so that none holds another's code.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesFor } from './notices.mjs';

const PROGRAMS = {
  recall: 'src/cli/main.ts',
  cue: 'src/cli/cue.ts',
  remember: 'src/remember/main.ts',
  install: 'src/install/main.ts',
};

// Large libraries that most calls never need. Each becomes a file that is parsed only when it is first used.
const ON_DEMAND =
  /^(?:yaml|execa|unbash|markdown-it|smol-toml|minisearch\/SearchableMap|chrono-node\/en|\.\/sdk\.ts|.*\/english-words\.ts)$/;

// `cue` must start quickly, and seldom needs these. It takes them from `recall`, whose main.ts exports what they do.
const BORROWED_BY_CUE = /\/(?:read-rules|earlier-failure)\.ts$/;

// commander loads child_process, and with it the network modules, for a feature that is not used here.
const LAZY_CHILD_PROCESS = "module.exports = new Proxy({}, { get: (_, key) => require('child_process')[key] });";

// english-words.ts joins its lists with `|`. Joined here already, they load several times quicker.
const WORD_LISTS = {
  name: 'word-lists',
  setup: (hooks) =>
    hooks.onLoad({ filter: /-words-\d+\.json$/ }, ({ path }) => ({
      contents: `export default [${JSON.stringify(JSON.parse(readFileSync(path)).join('|'))}];`,
    })),
};

// page.js and page.css, which `recall view` puts into the page that it writes.
const PAGE = {
  entryPoints: ['src/view/page/main.tsx'],
  outfile: 'page.js',
  platform: 'browser',
  format: 'iife',
  target: 'es2023',
};

const ESM_PRELUDE = "import{createRequire}from'node:module';const require=createRequire(import.meta.url);";

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const BUILD_HASH = hashBuild();
const wanted = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(PROGRAMS), 'library'];
if (wanted.includes('recall') && !wanted.includes('cue')) wanted.push('cue');
await Promise.all(wanted.map((name) => (name === 'library' ? buildLibrary() : buildProgram(name))));

// The version of the cache. Nobody has to judge whether a change outdates it: any change to the code or a library does.
function hashBuild() {
  const sources = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'));
  const hash = createHash('sha256');
  for (const path of ['package-lock.json', 'tools/build.mjs', ...sources.sort().map((name) => join('src', name))])
    hash.update(readFileSync(path));
  return hash.digest('hex').slice(0, 12);
}

function bundle({ define, ...options }) {
  const defined = { BUILD_HASH: JSON.stringify(BUILD_HASH), ...define };
  const common = { bundle: true, minify: true, write: false, metafile: true, platform: 'node', target: 'node20' };
  return build({ ...common, format: 'cjs', mainFields: ['module', 'main'], define: defined, ...options });
}

// A program is CommonJS, in which a module costs nothing until it first runs. scripts/launch.mjs starts it.
async function buildProgram(name) {
  const libraries = new Map();
  function setup(hooks) {
    hooks.onResolve({ filter: name === 'cue' ? /^unbash$/ : ON_DEMAND }, ({ path, resolveDir }) => {
      const file = `${(path.startsWith('.') ? basename(path) : path).match(/[\w-]+/)[0]}.cjs`;
      libraries.set(file, { contents: `module.exports = require('${path}');`, resolveDir });
      return { path: `./${file}`, external: true };
    });
    hooks.onResolve({ filter: BORROWED_BY_CUE }, () =>
      name === 'cue' ? { path: 'recall', namespace: 'borrowed' } : undefined,
    );
    hooks.onLoad({ filter: /./, namespace: 'borrowed' }, () => ({
      contents: "module.exports = loadProgram('recall');",
    }));
    hooks.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes('commander') ? { path, namespace: 'lazy' } : undefined,
    );
    hooks.onLoad({ filter: /./, namespace: 'lazy' }, () => ({ contents: LAZY_CHILD_PROCESS }));
  }
  const main = await bundle({
    entryPoints: [PROGRAMS[name]],
    outfile: 'main.cjs',
    define: { 'import.meta.url': 'bundleUrl' },
    supported: { 'dynamic-import': false },
    plugins: [{ name: 'on-demand', setup }],
  });
  const [file] = main.outputFiles;
  const hash = createHash('sha256').update(file.contents).digest('hex').slice(0, 12);
  file.contents = Buffer.from(`//${hash}\n(module,require,bundleUrl,loadProgram)=>{${toAscii(file.text)}\n}`);
  publish(name, [
    main,
    ...(await Promise.all([...libraries].map(([outfile, stdin]) => bundle({ stdin, outfile, plugins: [WORD_LISTS] })))),
    ...(name === 'recall' ? [await bundle(PAGE)] : []),
  ]);
  if (name === 'recall') precompile();
}

// esbuild leaves other characters only in regular expressions and their raw strings, where an escape means the same.
function toAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function precompile() {
  const output = execFileSync(process.execPath, ['scripts/precompile.mjs'], { maxBuffer: 2 ** 26 });
  const gap = output.indexOf('\n');
  swapIn(join('dist', 'recall', output.toString('utf8', 0, gap)), output.subarray(gap + 1));
}

async function buildLibrary() {
  const options = { entryPoints: ['src/library.ts'], outfile: 'index.mjs', format: 'esm', banner: { js: ESM_PRELUDE } };
  publish('library', [await bundle(options)]);
  rmSync('dist/types', { recursive: true, force: true });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tools/tsconfig.types.json'], {
    stdio: 'inherit',
  });
}

// By rename, so that a program can be run while it is rebuilt.
function swapIn(path, contents) {
  const draft = join('dist', `${process.pid}.tmp`);
  writeFileSync(draft, contents);
  renameSync(draft, path);
}

function publish(name, results) {
  const folder = join('dist', name);
  const files = new Map(
    results.flatMap(({ outputFiles }) => outputFiles.map((file) => [basename(file.path), file.contents])),
  );
  files.set('THIRD-PARTY-NOTICES.txt', noticesFor(results.map(({ metafile }) => metafile)));
  mkdirSync(folder, { recursive: true });
  for (const [file, contents] of files) swapIn(join(folder, file), contents);
  for (const file of readdirSync(folder)) if (!files.has(file)) rmSync(join(folder, file), { force: true });
}
