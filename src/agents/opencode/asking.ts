import type { Variables } from '../../project/environment.ts';
import { runningAgents, runningSessions } from '../sessions.ts';
import type { Catalog } from './catalog.ts';
import type { Host } from './host.ts';
import type { RunningCall } from './running.ts';

const JUST_STARTED_MS = 15_000;
/** A call can wait this long for the user's permission. An older one was left by a crash. */
const LONGEST_WAIT_MS = 30 * 60_000;
// Some versions of opencode set no marker, so where no host has left one, a call that has only just started counts.
function ownCalls(calls: RunningCall[], host: Host, variables: Variables): RunningCall[] {
  const running = runningAgents(variables);
  if (running.length > 0 && !running.includes(host.source)) return [];
  const within = (age: number): RunningCall[] => calls.filter(({ time }) => Math.abs(Date.now() - time) < age);
  const fresh = within(JUST_STARTED_MS);
  if (fresh.length > 0 || running.length === 0) return fresh;
  return within(LONGEST_WAIT_MS)
    .sort((a, b) => b.time - a.time)
    .slice(0, 1);
}

/** The sessions that are running this very call. opencode 2.x names its own, and the others are told by time. */
export function callingSessions({ calls }: Catalog, host: Host, variables: Variables): string[] {
  const named = runningSessions(host.source, variables);
  return named.length > 0 ? named : ownCalls(calls, host, variables).map(({ session }) => session);
}
