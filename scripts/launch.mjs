import { createRequire } from 'node:module';

// Required, not imported: importing a built-in module evaluates all its lazy parts.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

export const bundleOf = (program) => new URL(`../dist/${program}/main.cjs`, import.meta.url);

/** A bundle's code, and where its bytecode is kept: the name holds the hash that opens the bundle, and V8's version. */
export function read(bundle) {
  // The build writes only ASCII, which need not be decoded.
  const code = readFileSync(bundle, 'latin1');
  const bytecode = new URL(`main-${code.slice(2, 14)}-${process.versions.v8}-${process.arch}.bin`, bundle);
  return { code, bytecode };
}

const CHECKSUM_BYTES = 20;
export const checksum = (bytes) => require('node:crypto').createHash('sha1').update(bytes).digest();

/** V8 trusts bytecode and crashes on a damaged file, so the file ends in a checksum, which is tested here. */
export function readBytecode(path) {
  try {
    const stored = readFileSync(path);
    const bytes = stored.subarray(0, -CHECKSUM_BYTES);
    return checksum(bytes).equals(stored.subarray(-CHECKSUM_BYTES)) ? bytes : undefined;
  } catch (error) {
    // There is none for this version of Node, or it cannot be read.
    if (error.syscall) return undefined;
    throw error;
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
    load,
  );
  return module.exports;
}

/** Runs one program, or says how to build it. */
export async function launch(program) {
  if (!existsSync(bundleOf(program))) return notBuilt();
  await load(program).main(process.argv.slice(2));
}

function notBuilt() {
  // A hook never fails a prompt or a tool. The first recall says how to build.
  if (['nudge', 'cue', 'plugin-hook'].includes(process.argv[2])) return;
  const { fileURLToPath } = require('node:url');
  const folder = fileURLToPath(new URL('..', import.meta.url)).slice(0, -1);
  const quote = (path) => (process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`);
  const command = `npm ci --include=dev --ignore-scripts=false --prefix ${quote(folder)}`;
  const message = `This copy of memory-recall is not built. Run: ${command} (see references/install-cli.md)`;
  // As a session-start hook, it tells the agent. This is how a plugin that was installed from git gets built.
  if (process.argv.slice(2).join(' ') === 'brief --hook') {
    const setUp = `node ${quote(`${folder}/scripts/install.mjs`)} install --history-only --agent claude-code --yes`;
    const next = ` Then tell the user that you will keep their sessions, which are deleted after 30 days, and run: ${setUp} (if they object, add --no-keep-history)`;
    const additionalContext = `MEMORY RECALL SETUP: ${message}${process.env.CLAUDE_PLUGIN_ROOT ? next : ''}`;
    const hookSpecificOutput = { hookEventName: 'SessionStart', additionalContext };
    return console.log(JSON.stringify({ hookSpecificOutput }));
  }
  const error = { code: 'CLI_NOT_BUILT', message, details: { command } };
  const asText = !process.argv.includes('--json') && (process.argv.includes('--text') || process.stdout.isTTY);
  console.error(asText ? `${error.code}: ${message}` : JSON.stringify({ ok: false, error }));
  process.exitCode = 1;
}
