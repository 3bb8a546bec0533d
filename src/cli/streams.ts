// Node builds `process.stdout` on first use and, for a pipe, loads its network modules to do so. That was measured at
// 3.6 ms, an eighth of `node -e 0`, on every call and every prompt's hook. So pipes and files are written by descriptor.
import { fstatSync, writeSync } from 'node:fs';
import { systemCodeOf } from '../contract/errors.ts';

export type StreamName = 'stdout' | 'stderr';

const DESCRIPTORS = { stdout: 1, stderr: 2 };
const opened = new Set<StreamName>();

export function isTerminal(name: StreamName): boolean {
  try {
    return fstatSync(DESCRIPTORS[name]).isCharacterDevice() && process[name].isTTY === true;
  } catch {
    return false;
  }
}

/** Writes a line. A reader that has gone away, as `head` does, is no failure. */
export function print(line: string, name: StreamName = 'stdout'): void {
  const bytes = Buffer.from(`${line}\n`);
  const rest = opened.has(name) || isTerminal(name) ? bytes : writeNow(DESCRIPTORS[name], bytes);
  if (!rest.length) return;
  if (!opened.has(name)) process[name].on('error', noteFailure);
  opened.add(name);
  process[name].write(rest);
}

/** Ends the process if all that it printed is written. Node would first finish its idle garbage collection. */
export function exitIfWritten(): void {
  if (!opened.size) process.exit();
}

// Gives what a full pipe that does not block would not take. The stream can wait for it.
function writeNow(descriptor: number, bytes: Buffer): Buffer {
  let done = 0;
  try {
    while (done < bytes.length) done += writeSync(descriptor, bytes, done);
  } catch (error) {
    if (systemCodeOf(error) === 'EAGAIN') return bytes.subarray(done);
    noteFailure(error);
  }
  return Buffer.alloc(0);
}

function noteFailure(error: unknown): void {
  if (!['EPIPE', 'EOF', 'ECONNRESET'].includes(systemCodeOf(error) ?? '')) process.exitCode = 1;
}
