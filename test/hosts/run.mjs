// Installs the pinned agents, then runs the checks in a network namespace that holds nothing but loopback.
// Arguments go to `node --test`: name a file or pass --test-name-pattern=… to run a part.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const NEEDS = [
  ['rg', ['--version'], 'Install ripgrep: opencode loads no skill without it.'],
  ['ip', ['-V'], 'Install iproute2.'],
  ['unshare', ['-rn', 'true'], 'These checks need Linux, with unprivileged user namespaces allowed.'],
];

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function isInstalled([name, version]) {
  const folder = join(HERE, 'node_modules', name);
  return existsSync(folder) && manifestIn(folder).version === version;
}

function run(command, args, cwd) {
  const { status } = spawnSync(command, args, { cwd, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

for (const [command, args, advice] of NEEDS) {
  if (spawnSync(command, args).status === 0) continue;
  console.error(`Cannot run "${command} ${args.join(' ')}". ${advice}`);
  process.exit(1);
}
const { dependencies, optionalDependencies } = manifestIn(HERE);
const forThisMachine = Object.entries(optionalDependencies).filter(([name]) => name.endsWith(process.arch));
if (![...Object.entries(dependencies), ...forThisMachine].every(isInstalled)) {
  // `npm ci` refuses a lock file that lacks an optional package, as this one lacks Qwen Code's clipboard for other systems.
  run('npm', ['install', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'], HERE);
}

const given = process.argv.slice(2);
const all = readdirSync(HERE).flatMap((name) => (name.endsWith('.check.ts') ? join(HERE, name) : []));
const test = [process.execPath, '--import', 'tsx', '--test', '--test-reporter=spec', ...given];
const files = given.some((argument) => argument.endsWith('.ts')) ? [] : all;
run('unshare', ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...test, ...files], join(HERE, '..', '..'));
