// npm runs this to build the package: after `npm ci`, before `npm pack`, and when it installs from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// For a git URL, npm runs `npm install` in a temporary clone, and wrongly passes its own --global on. That inner install
// fetches no build tools, and puts a link to the clone where the package is about to be unpacked. Both are mended here.
const { _PACOTE_NO_PREPARE_: isInClone, npm_config_global: global, npm_config_location: location } = process.env;
if (isInClone && (global === 'true' || location === 'global')) {
  replaceLinkWithFolder();
  const install = ['ci', '--global=false', '--location=project', '--prefix=.', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: 'inherit' });
}
await import('./build.mjs');

function replaceLinkWithFolder() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  const link = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(link) || !lstatSync(link).isSymbolicLink() || realpathSync(link) !== realpathSync('.')) return;
  unlinkSync(link);
  mkdirSync(link);
}
