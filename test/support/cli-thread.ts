// Runs the built programs in one long-lived thread. Most tests are about their answers and not about the process, and
// starting Node and loading libraries would be most of their cost. `box.run` starts a real process.
import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';

const TIMEOUT_MS = 120_000;
// A file that changed in the last 20 ms is always read again, which would hide a stale cache.
const SETTLE_MS = 22;

let thread = null;

function startThread(root) {
  const { port1: port, port2: workerPort } = new MessageChannel();
  const isDone = new Int32Array(new SharedArrayBuffer(4));
  // Without the test's own options: `--import tsx` would be looked for in the scratch project.
  const options = { workerData: { port: workerPort, isDone }, transferList: [workerPort], execArgv: [] };
  new Worker(join(root, 'test/support/cli-worker.mjs'), options).unref();
  return { port, isDone };
}

/** Gives `{status, stdout, stderr}`, as a process would. */
export function runInThread(root, program, args, { cwd, env }) {
  thread ??= startThread(root);
  const { port, isDone } = thread;
  isDone[0] = 0;
  Atomics.wait(isDone, 0, 0, SETTLE_MS);
  // Threads share the working directory, and only this one may change it.
  const previous = process.cwd();
  process.chdir(cwd);
  port.postMessage({ program, args, env });
  const waited = Atomics.wait(isDone, 0, 0, TIMEOUT_MS);
  process.chdir(previous);
  if (waited === 'timed-out') {
    thread = null;
    throw new Error(`${program} ${args.join(' ')} did not end`);
  }
  return receiveMessageOnPort(port).message;
}
