import { createRequire } from 'node:module';

// Required, not imported: importing a built-in module evaluates all its lazy parts.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');
const { crc32, gzipSync } = require('node:zlib');

export const bundleOf = (program) => new URL(`../dist/${program}/main.cjs`, import.meta.url);

/** A bundle's code, and where its bytecode is kept: the name holds the hash that opens the bundle, and V8's version. */
export function read(bundle) {
  // The build writes only ASCII, which need not be decoded.
  const code = readFileSync(bundle, 'latin1');
  const bytecode = new URL(`main-${code.slice(2, 14)}-${process.versions.v8}-${process.arch}.bin`, bundle);
  return { code, bytecode };
}

/** The four bytes of a CRC-32. Before Node 20.15 they are only to be had from the end of a gzip stream. */
export const checksum = (bytes) =>
  crc32 ? Buffer.from(Uint32Array.of(crc32(bytes)).buffer) : gzipSync(bytes, { level: 0 }).subarray(-8, -4);

/** V8 trusts bytecode and crashes on a damaged file, so the file ends in a checksum, which is tested here. */
export function readBytecode(path) {
  try {
    const stored = readFileSync(path);
    const bytes = stored.subarray(0, -4);
    return checksum(bytes).equals(stored.subarray(-4)) ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** The exports of one program in `dist/`. */
export function load(program) {
  const bundle = bundleOf(program);
  const { code, bytecode } = read(bundle);
  const cachedData = readBytecode(bytecode);
  const module = { exports: {} };
  new Script(code, { filename: bundle.href, cachedData }).runInThisContext()(
    module,
    createRequire(bundle),
    bundle.href,
  );
  return module.exports;
}

/** Runs one program, or says how to build it. */
export async function launch(program) {
  if (!existsSync(bundleOf(program))) return notBuilt();
  const { main } = load(program);
  if (program === 'recall') tuneForShortRun();
  await main(process.argv.slice(2));
}

// Node 20 spends more on optimising than so short a process gets back. V8's flags differ between versions, and bytecode
// loads only under those that it was saved with, so they are set for this version alone, and after loading.
function tuneForShortRun() {
  if (!process.versions.node.startsWith('20.')) return;
  require('node:v8').setFlagsFromString(
    '--interrupt-budget=200000 --no-turbo-loop-peeling --no-baseline-batch-compilation --no-regexp-tier-up',
  );
}

function notBuilt() {
  // The prompt hook never fails a prompt. The first recall says how to build.
  if (process.argv[2] === 'nudge') return;
  const { fileURLToPath } = require('node:url');
  const folder = fileURLToPath(new URL('..', import.meta.url)).slice(0, -1);
  const quoted = process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", "'\\''")}'`;
  const command = `npm ci --include=dev --ignore-scripts=false --prefix ${quoted}`;
  const message = `This copy of memory-recall is not built. Run: ${command} (see references/install-cli.md)`;
  // As a session-start hook, it tells the agent. This is how a plugin that was installed from git gets built.
  if (process.argv.slice(2).join(' ') === 'brief --hook') {
    const hookSpecificOutput = { hookEventName: 'SessionStart', additionalContext: message };
    return console.log(JSON.stringify({ hookSpecificOutput }));
  }
  const error = { code: 'CLI_NOT_BUILT', message, details: { command } };
  const asText = !process.argv.includes('--json') && (process.argv.includes('--text') || process.stdout.isTTY);
  console.error(asText ? `${error.code}: ${message}` : JSON.stringify({ ok: false, error }));
  process.exitCode = 1;
}
