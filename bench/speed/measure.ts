import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../test/support/scratch.ts';
import type { Box } from './corpora.ts';

const WARM_RUNS = 15;

/** A call of `recall` that is to be timed. */
export interface Call {
  what: string;
  box: Box;
  args(round: number): string[];
  /** Its stdin. */
  input?(round: number): string;
  /** Runs before each call, untimed. */
  before?(): void;
  /** Makes it a first call, which runs once and with an empty cache. Any other needs one to have run in its box. */
  isFirst?: boolean;
  /** It has nothing to say, and is compared with a Node that does nothing. */
  isSilent?: boolean;
  /** An earlier checkout may lack the command, so only this one runs it. */
  isNew?: boolean;
}

export interface Usage {
  ms: number;
  cpuMs: number;
  peakMb: number;
}

/** Stands for a checkout, to time `node -e 0`. */
export const BARE_NODE = '';

/** The median usage of a call in each built checkout. They take turns, so that a busy moment slows all alike. */
export function measure(call: Call, checkouts: string[]): Usage[] {
  const sides = checkouts.map((root, at) => ({ root, cache: join(call.box.base, `cache-${at}`), runs: [] as Usage[] }));
  for (let round = 0; round < (call.isFirst ? 1 : WARM_RUNS); round++) {
    for (const { root, cache, runs } of sides) {
      if (call.isFirst) rmSync(cache, { recursive: true, force: true });
      call.before?.();
      runs.push(run(call, round, root, cache));
    }
  }
  return sides.map(({ runs }) => ({
    ms: median(runs.map(({ ms }) => ms)),
    cpuMs: median(runs.map(({ cpuMs }) => cpuMs)),
    peakMb: median(runs.map(({ peakMb }) => peakMb)),
  }));
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

// Runs a whole process in the box's clean environment.
function run({ what, box, args, input, isSilent }: Call, round: number, root: string, cache: string): Usage {
  const program = root === BARE_NODE ? ['-e', '0'] : [join(root, 'scripts', 'recall.mjs'), ...args(round)];
  const start = performance.now();
  const { status, stdout, stderr, output } = spawnSync(
    process.execPath,
    ['-r', join(ROOT, 'bench', 'speed', 'usage.cjs'), ...program],
    {
      cwd: box.project,
      env: { ...box.env, RECALL_CACHE_DIR: cache },
      encoding: 'utf8',
      input: input?.(round) ?? '',
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    },
  );
  const ms = performance.now() - start;
  // A call that fails or finds nothing is quick, and would flatter the figures.
  const isEmpty = round === 0 && !isSilent && (!stdout || /^(?:s\d .*FAILED|Error \(|No candidates)/m.test(stdout));
  if (status !== 0 || isEmpty) throw new Error(`"${what}" did not answer in ${root}:\n${stderr}${stdout}`);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(String(output[3]));
  return { ms, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 };
}
