import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { scratch } from '../../support/scratch.ts';
import { startModel } from './model.ts';

/** A scratch box in which the real installer has set up these hosts. */
export function installedBox(hosts, { files = {}, flags = [], home = 'home' } = {}) {
  const box = scratch();
  const inProject = box.path;
  box.home = box.env.HOME = join(box.base, home);
  box.path = (name) => (name.startsWith('~/') ? join(box.home, name.slice(2)) : inProject(name));
  mkdirSync(box.home, { recursive: true });
  box.write(files);
  const agents = hosts.flatMap(({ agent }) => ['--agent', agent]);
  const { status, stderr } = box.run('install', ['install', '--yes', ...agents, ...flags]);
  assert.equal(status, 0, stderr);
  return box;
}

// What an agent needs on its PATH, and no Node.
function folderWithoutNode(box) {
  const folder = join(box.base, 'bin');
  mkdirSync(folder);
  for (const name of ['sh', 'bash', 'git', 'rg']) symlinkSync(execaSync('which', [name]).stdout, join(folder, name));
  return folder;
}

/** Runs one session of a real agent to its end. Gives the requests of the primary and of each worker. */
export async function runSession(host, box, prompt, scripts, options = {}) {
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Real agents run only under `npm run test:hosts`.');
  const model = await startModel(host, scripts);
  const { command, env } = host.launch(box, model.url, prompt, options);
  const outcome = await execa(command[0], command.slice(1), {
    cwd: box.project,
    env: { ...box.env, ...env, ...(options.withoutNode && { PATH: folderWithoutNode(box) }) },
    extendEnv: false,
    stdin: 'ignore',
    timeout: 240_000,
    reject: false,
  });
  model.stop();
  if (model.failures.length) throw model.failures[0];
  assert.equal(outcome.exitCode, 0, outcome.message);
  const [primary, ...workers] = model.requests();
  assert.ok(primary, `${host.name} never called the model: ${outcome.stderr}`);
  return { primary, workers };
}
