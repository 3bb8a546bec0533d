import type { Variables } from '../../project/environment.ts';
import type { Catalog } from './catalog.ts';
import type { Host } from './host.ts';
import type { RunningCall } from './running.ts';

const JUST_STARTED_MS = 15_000;
/** A call can wait this long for the user's permission. An older one was left by a crash. */
const LONGEST_WAIT_MS = 30 * 60_000;
// Kilo sets OPENCODE too, so the forks come first.
const FAMILY_MARKERS = ['KILO', 'MIMOCODE', 'OPENCODE'];
const OTHER_MARKERS = [
  'CLAUDECODE',
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_SESSION_ID',
  'CODEX_THREAD_ID',
  'COPILOT_AGENT_SESSION_ID',
  'DSH_SESSION_ID',
  'GEMINI_CLI',
];

// Some versions of opencode set no marker, so where no host has left one, a call that has only just started counts.
function ownCalls(calls: RunningCall[], host: Host, variables: Variables): RunningCall[] {
  const marker = [...FAMILY_MARKERS, ...OTHER_MARKERS].find((name) => variables[name]);
  if (marker && marker !== host.marker) return [];
  const within = (age: number): RunningCall[] => calls.filter(({ time }) => Math.abs(Date.now() - time) < age);
  const fresh = within(JUST_STARTED_MS);
  if (fresh.length > 0 || !marker) return fresh;
  return within(LONGEST_WAIT_MS)
    .sort((a, b) => b.time - a.time)
    .slice(0, 1);
}

/** The sessions from which this call comes: the one that is running it, and those above that one. */
export function askingSessions({ calls, sessions }: Catalog, host: Host, variables: Variables): Set<string> {
  const asking = new Set(ownCalls(calls, host, variables).map(({ session }) => session));
  for (const id of asking) {
    const parent = sessions.find((session) => session.id === id)?.parent;
    if (parent) asking.add(parent);
  }
  return asking;
}
