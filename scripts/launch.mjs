import { createRequire } from 'node:module';

// Required, not imported: importing a built-in module evaluates all its lazy parts.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

export const bundleOf = (program) => new URL(`../dist/${program}/main.cjs`, import.meta.url);

/** A bundle's code, and where its bytecode is kept: the name holds the hash that opens the bundle, and V8's version. */
export function read(bundle) {
  const source = readFileSync(bundle, 'utf8');
  const bytecode = new URL(`main-${source.slice(2, 14)}-${process.versions.v8}-${process.arch}.bin`, bundle);
  return { code: `(module,require,bundleUrl)=>{${source}\n}`, bytecode };
}

/** Runs one program from `dist/`, or says how to build it. */
export async function launch(program) {
  const bundle = bundleOf(program);
  if (!existsSync(bundle)) return notBuilt();
  const { code, bytecode } = read(bundle);
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const module = { exports: {} };
  new Script(code, { filename: bundle.href, cachedData }).runInThisContext()(
    module,
    createRequire(bundle),
    bundle.href,
  );
  await module.exports.main(process.argv.slice(2));
}

function notBuilt() {
  const { fileURLToPath } = require('node:url');
  const folder = fileURLToPath(new URL('..', import.meta.url)).slice(0, -1);
  const quoted = process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", "'\\''")}'`;
  const command = `npm ci --include=dev --ignore-scripts=false --prefix ${quoted}`;
  const message = `This copy of memory-recall is not built. Run: ${command} (see references/install-cli.md)`;
  const error = { code: 'CLI_NOT_BUILT', message, details: { command } };
  const asText = !process.argv.includes('--json') && (process.argv.includes('--text') || process.stdout.isTTY);
  console.error(asText ? `${error.code}: ${message}` : JSON.stringify({ ok: false, error }));
  process.exitCode = 1;
}
