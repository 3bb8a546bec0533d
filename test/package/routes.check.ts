// Each way in which a user gets the package, tried outside the checkout. These need the npm registry.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { execaSync } from 'execa';
import { ROOT, scratch } from '../support/scratch.ts';
import { treeOf } from '../support/tree.ts';

// The last release that runs on Node 20.
const SKILLS = 'skills@1.5.18';
const NOTE = { '.memory/queue.md': '# Jobs go through Postgres\n\nWe dropped Redis.\n' };

const origin = scratch();
const gitUrl = `git+${pathToFileURL(origin.project)}`;

// npm alone is told how to reach the registry, and keeps its files out of the scratch home.
const npmConfig = (key) => execaSync('npm', ['config', 'get', key]).stdout;
const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(?:npm_config_registry|\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
    ),
  ),
  npm_config_userconfig: npmConfig('userconfig'),
  npm_config_globalconfig: npmConfig('globalconfig'),
  npm_config_cache: join(origin.base, 'npm'),
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  DISABLE_TELEMETRY: '1',
  DO_NOT_TRACK: '1',
};

const run = (box, [command, ...args], options = {}) =>
  execaSync(command, args, { cwd: box.project, env: { ...box.env, ...npmEnv }, extendEnv: false, ...options });

// A repository of the working tree's files, as a push of it would be: no dist/ and no node_modules/.
before(() => {
  const { stdout } = execaSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const name of stdout.split('\0')) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), origin.path(name));
  }
  origin.git(['add', '.']);
  origin.git(['commit', '-qm', 'Snapshot']);
});

function assertRecalls(box, copy) {
  const { stdout } = run(box, ['node', box.path(`${copy}/scripts/recall.mjs`), 'search', 'redis'], { env: box.env });
  assert.match(stdout, /We dropped Redis/);
}

function assertInstalls(box, installer, afterwards = () => {}) {
  const before = treeOf(box.home);
  const { data } = JSON.parse(run(box, [...installer, 'install', '--yes', '--agent', 'claude-code', 'codex']).stdout);
  assert.equal(data.memory.total, 1);
  afterwards();
  for (const copy of ['~/.agents/skills/memory-recall', '~/.claude/skills/memory-recall']) assertRecalls(box, copy);
  run(box, ['node', box.path('~/.agents/skills/memory-recall/scripts/install.mjs'), 'uninstall', '--yes']);
  assert.deepEqual(JSON.parse(readFileSync(box.path('~/.claude/settings.json'))), { cleanupPeriodDays: 3650 });
  rmSync(box.path('~/.claude/settings.json'));
  rmdirSync(box.path('~/.claude'));
  assert.deepEqual(treeOf(box.home), before);
}

test('a packed tarball gives the three commands, and its skill outlives it', () => {
  const box = scratch(NOTE);
  const [clone, packed, prefix] = ['clone', 'packed', 'global'].map((name) => join(box.base, name));
  mkdirSync(packed);
  box.git(['clone', '-q', origin.project, clone]);
  run(box, ['npm', 'ci'], { cwd: clone });
  run(box, ['npm', 'pack', '--pack-destination', packed], { cwd: clone });
  rmSync(clone, { recursive: true });
  run(box, ['npm', 'install', '--global', '--prefix', prefix, join(packed, readdirSync(packed)[0])]);
  assert.deepEqual(readdirSync(join(prefix, 'bin')).sort(), ['memory-recall', 'recall', 'remember']);
  assertInstalls(box, [join(prefix, 'bin', 'memory-recall')], () => rmSync(prefix, { recursive: true }));
});

test('npx builds and installs it from a git URL', () => {
  assertInstalls(scratch(NOTE), ['npx', '--yes', gitUrl]);
});

test('npm installs it globally from a git URL', () => {
  const box = scratch(NOTE);
  const prefix = join(box.base, 'global');
  run(box, ['npm', 'install', '--global', '--prefix', prefix, gitUrl]);
  assert.match(run(box, [join(prefix, 'bin', 'recall'), 'search', 'redis']).stdout, /We dropped Redis/);
  assertInstalls(box, [join(prefix, 'bin', 'memory-recall')]);
});

test('every bundled library is one that npm audit --omit=dev checks', () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  const bundled = ['recall', 'remember', 'install', 'library'].flatMap((name) => {
    const notices = readFileSync(join(ROOT, 'dist', name, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    return [...notices.matchAll(/^=== (\S+) /gm)].map(([, library]) => library);
  });
  assert.ok(bundled.includes('commander'));
  assert.deepEqual(
    bundled.filter((name) => packages[`node_modules/${name}`].dev),
    [],
  );
});

test('a copy made by skills add works after the one command that it prints', () => {
  const box = scratch(NOTE);
  const copy = '.claude/skills/memory-recall';
  run(box, [
    'npx',
    '--yes',
    SKILLS,
    'add',
    pathToFileURL(origin.project).href,
    '-y',
    '-a',
    'claude-code',
    '-a',
    'codex',
  ]);
  const { error } = JSON.parse(run(box, ['node', `${copy}/scripts/recall.mjs`, 'stats'], { reject: false }).stderr);
  assert.equal(error.code, 'CLI_NOT_BUILT');
  run(box, ['sh', '-c', error.details.command]);
  assertRecalls(box, copy);

  const installer = ['node', `${copy}/scripts/install.mjs`];
  run(box, [...installer, 'install', '--yes', '--project', '--agent', 'claude-code']);
  assert.ok(existsSync(box.path('.claude/agents/recall-worker.md')));
  run(box, [...installer, 'uninstall', '--yes']);
  assert.ok(!existsSync(box.path('.claude/agents')) && existsSync(box.path(`${copy}/src`)));
  assertRecalls(box, copy);
});
