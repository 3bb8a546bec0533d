// The other end of cli-thread.ts. It stands in for the process: its variables, its output and its exit.
import { workerData } from 'node:worker_threads';
import { load } from '../../scripts/launch.mjs';

const { port, isDone } = workerData;
const programs = {};
let printed;

for (const name of ['stdout', 'stderr']) {
  process[name].write = (text) => {
    printed[name] += text;
  };
}

port.on('message', async ({ program, args, env }) => {
  printed = { stdout: '', stderr: '' };
  Object.assign(process, { env, exitCode: 0 });
  try {
    programs[program] ??= load(program);
    await programs[program].main(args);
  } catch (error) {
    printed.stderr += error.stack;
    process.exitCode = 1;
  }
  port.postMessage({ status: process.exitCode, ...printed });
  Atomics.store(isDone, 0, 1);
  Atomics.notify(isDone, 0);
});
