import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThread } from './cli-thread.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SHARED = resolve(ROOT, process.env.RECALL_SHARED ?? '../shared');

process.env.TZ = 'UTC';

const made = [];
process.on('exit', () => {
  for (const folder of made) rmSync(folder, { recursive: true, force: true });
});

function makeTempFolder() {
  made.push(realpathSync(mkdtempSync(join(tmpdir(), 'recall-test-'))));
  return made.at(-1);
}

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A scratch home, a temp folder and a git repository named `shop`, with a clean environment to run in. */
export function scratch(files = {}, { git = true } = {}) {
  const base = makeTempFolder();
  const [home, tmp, project] = ['home', 'tmp', 'shop'].map((name) => join(base, name));
  for (const folder of [home, tmp, project]) mkdirSync(folder);
  const env = {
    HOME: home,
    USERPROFILE: home,
    // So that the cache is in the same place on Windows.
    LOCALAPPDATA: join(home, '.cache'),
    TMPDIR: tmp,
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    TZ: 'UTC',
  };
  const optionsOf = (options) => ({ cwd: project, ...options, env: { ...env, ...options.env } });
  const scriptOf = (name) => join(ROOT, 'scripts', `${name}.mjs`);

  const box = {
    base,
    home,
    tmp,
    project,
    env,
    /** `~/x` is in the home; any other relative path is in the project. */
    path: (name) => (name.startsWith('~/') ? join(home, name.slice(2)) : resolve(project, name)),
    write(entries) {
      for (const [name, content] of Object.entries(entries)) {
        mkdirSync(dirname(box.path(name)), { recursive: true });
        writeFileSync(box.path(name), content);
      }
      return box;
    },
    git: (args, options = {}) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        ...optionsOf(options),
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    /** Runs a built script (`recall`, `remember` or `install`) to its end. */
    run(script, args, { node = [], ...options } = {}) {
      const settings = { encoding: 'utf8', timeout: 120_000, maxBuffer: 2 ** 28, ...optionsOf(options) };
      return outcome(spawnSync(process.execPath, [...node, scriptOf(script), ...args], settings));
    },
    /** Starts a built script; `done` resolves to what `run` gives. */
    start(script, args, options = {}) {
      const child = spawn(process.execPath, [scriptOf(script), ...args], optionsOf(options));
      const output = { stdout: '', stderr: '' };
      for (const stream of ['stdout', 'stderr']) {
        child[stream].setEncoding('utf8').on('data', (text) => {
          output[stream] += text;
        });
      }
      const done = new Promise((settle) => child.on('close', (status) => settle(outcome({ ...output, status }))));
      return { child, done };
    },
    /** Like `run`, but in a thread, unless the call needs its own stdin, Node options or time zone. */
    call(script, args, options = {}) {
      const needsProcess = options.input !== undefined || options.node || options.env?.TZ;
      return needsProcess
        ? box.run(script, args, options)
        : outcome(runInThread(ROOT, script, args, optionsOf(options)));
    },
    /** The `data` of a `recall` call that must succeed. */
    recall(...args) {
      const options = typeof args.at(-1) === 'object' ? args.pop() : {};
      const result = box.call('recall', args, options);
      if (result.status !== 0) throw new Error(`recall ${args.join(' ')} failed: ${result.stderr}`);
      return result.data;
    },
  };
  if (git) initRepository(box);
  return box.write(files);
}

// Git makes the first repository, and the others are copies of it.
let emptyRepository = '';
function initRepository(box) {
  const folder = box.path('.git');
  if (emptyRepository) return cpSync(emptyRepository, folder, { recursive: true });
  box.git(['init', '-q', '-b', 'main', '--template=']);
  emptyRepository = makeTempFolder();
  cpSync(folder, emptyRepository, { recursive: true });
}

function outcome({ status, stdout, stderr }) {
  return { status, stdout, stderr, data: parsed(stdout)?.data, error: parsed(stderr)?.error };
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
