import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../test/support/scratch.ts';
import type { Box } from './corpora.ts';

export const RECALL = join(ROOT, 'scripts', 'recall.mjs');
const RUNS = 15;

/** Runs a whole Node process in a box's clean environment. */
function run(box: Box, args: string[], input = ''): { ms: number; stdout: string; peakMb: number } {
  const start = performance.now();
  const { status, stdout, stderr, output } = spawnSync(process.execPath, args, {
    cwd: box.project,
    env: box.env,
    encoding: 'utf8',
    input,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return { ms, stdout, peakMb: Number(output[3]) / 1024 };
}

/** One run, with its peak memory. */
export const once = (box: Box, args: string[], input?: string): ReturnType<typeof run> =>
  run(box, ['-r', join(ROOT, 'bench', 'speed', 'peak.cjs'), ...args], input);

/** The milliseconds of the faster of two runs of git, with its output thrown away. */
export function timeGit(box: Box, args: string[]): number {
  const times = [1, 2].map(() => {
    const start = performance.now();
    execFileSync('git', args, { cwd: box.project, env: box.env, stdio: 'ignore' });
    return performance.now() - start;
  });
  return Math.min(...times);
}

export interface Timed {
  box: Box;
  args: string[] | ((round: number) => string[]);
  /** Gives each call's stdin. */
  input?(round: number): string;
  /** Runs before each call, untimed. */
  before?(): void;
}

/** The median milliseconds of each process. They take turns, so that a busy moment slows all alike. */
export function medians(...timed: Timed[]): number[] {
  const times = timed.map((): number[] => []);
  for (let round = 0; round < RUNS; round++) {
    timed.forEach(({ box, args, input, before }, at) => {
      before?.();
      times[at]?.push(run(box, Array.isArray(args) ? args : args(round), input?.(round)).ms);
    });
  }
  return times.map((each) => each.sort((a, b) => a - b)[RUNS >> 1] as number);
}

export function megabytesIn(folder: string): number {
  const stats = (readdirSync(folder, { recursive: true }) as string[]).map((name) => statSync(join(folder, name)));
  return stats.reduce((sum, each) => sum + (each.isFile() ? each.size : 0), 0) / 2 ** 20;
}
