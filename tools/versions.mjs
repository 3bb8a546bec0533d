// The versions under which the cache is written. Each is a hash of all the code that can run for one part, its libraries
// included. Comments, types and unused exports do not count, so a cache is rebuilt only where it could differ.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

// These three change with every new store, and decide nothing that is cached: the list of sources, the parsing of
// settings, and the signs of which agent is asking.
const NOT_CACHED = /\/(?:all|load-settings|hosts)\.ts$/;

/** The version of the index, of the survey of strays, and of each source, for the checkout at `root`. */
export async function computeVersions(root) {
  const sources = readdirSync(join(root, 'src', 'sources'), { withFileTypes: true }).filter((each) =>
    each.isDirectory(),
  );
  const entryPoints = {
    index: 'src/index/refresh.ts',
    worker: 'src/index/segment/worker.ts',
    discovery: 'src/index/discover.ts',
    survey: 'src/index/survey.ts',
    ...Object.fromEntries(sources.map(({ name }) => [name, `src/sources/${name}/source.ts`])),
  };
  const setup = (hooks) => hooks.onResolve({ filter: NOT_CACHED }, ({ path }) => ({ path, external: true }));
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints,
    outdir: 'versions',
    write: false,
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    // Names stay, since esbuild chooses short ones by the letters of unused code too.
    minifyWhitespace: true,
    legalComments: 'none',
    preserveSymlinks: true,
    plugins: [{ name: 'not-cached', setup }],
  });
  const { index, worker, discovery, ...parts } = Object.fromEntries(
    outputFiles.map(({ path, text }) => [/([\w-]+)\.js$/.exec(path)[1], hash(text)]),
  );
  return { index: hash(index + worker + discovery), parts };
}

const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);
