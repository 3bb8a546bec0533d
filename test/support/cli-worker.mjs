// The other end of cli-thread.ts. It stands in for the process: its variables, its output and its exit.
import fs from 'node:fs';
import { workerData } from 'node:worker_threads';
import { load } from '../../scripts/launch.mjs';

const { port, isDone } = workerData;
const { writeSync } = fs;
const programs = {};
let printed;

fs.writeSync = (descriptor, bytes, ...rest) => {
  if (!(descriptor in printed)) return writeSync(descriptor, bytes, ...rest);
  printed[descriptor] += bytes;
  return bytes.length;
};
process.exit = () => {};

port.on('message', async ({ program, args, env }) => {
  printed = { 1: '', 2: '' };
  Object.assign(process, { env, exitCode: 0 });
  try {
    programs[program] ??= load(program);
    await programs[program].main(args);
  } catch (error) {
    printed[2] += error.stack;
    process.exitCode = 1;
  }
  port.postMessage({ status: process.exitCode, stdout: printed[1], stderr: printed[2] });
  Atomics.store(isDone, 0, 1);
  Atomics.notify(isDone, 0);
});
