/** Runs one program from `dist/`, or says how to build it. */
export async function launch(program) {
  const bundle = new URL(`../dist/${program}/main.mjs`, import.meta.url);
  const loaded = await import(bundle).catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  });
  if (loaded) return loaded.main(process.argv.slice(2));

  const { fileURLToPath } = await import('node:url');
  const folder = fileURLToPath(new URL('..', import.meta.url)).slice(0, -1);
  const quoted = process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", "'\\''")}'`;
  const command = `npm ci --include=dev --ignore-scripts=false --prefix ${quoted}`;
  const message = `This copy of memory-recall is not built. Run: ${command} (see references/install-cli.md)`;
  const error = { code: 'CLI_NOT_BUILT', message, details: { command } };
  const asText = !process.argv.includes('--json') && (process.argv.includes('--text') || process.stdout.isTTY);
  console.error(asText ? `${error.code}: ${message}` : JSON.stringify({ ok: false, error }));
  process.exitCode = 1;
}
