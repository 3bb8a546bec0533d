import { join } from 'node:path';
import { SessionStore } from '../../sessions/store.ts';
import { makeWantedTest } from '../../sessions/wanted.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { codex } from './agent.ts';
import { addMemories } from './memories.ts';
import { findRevertedEnds } from './reverts.ts';
import { findRollouts, type Rollout } from './rollouts.ts';
import { readTitles } from './titles.ts';

/** Codex's rollouts and memories. */
export async function discover(scan: Scan): Promise<void> {
  const { variables } = scan.environment;
  const home = agentHome(codex.home, scan.environment);
  const wanted = makeWantedTest(scan);
  const live = new SessionStore(scan, join(home, 'sessions'), 'rollout', wanted);
  const archived = new SessionStore(scan, join(home, 'archived_sessions'), 'rollout', wanted);
  addRollouts(scan, home, [...(await findRollouts(live)), ...(await findRollouts(archived))]);
  live.finish(runningSessions('codex', variables));
  archived.finish();
  addMemories(scan, home, wanted);
}

function addRollouts(scan: Scan, home: string, rollouts: Rollout[]): void {
  const titles = readTitles(scan, home, new Set(rollouts.map(({ id }) => id)));
  const ends = findRevertedEnds(rollouts.map(({ thread }) => thread));
  for (const rollout of rollouts) {
    const { id, thread, store } = rollout;
    const end = ends.get(thread);
    const session = { ...rollout, title: titles.get(id), variant: end?.toString() };
    if (end === 0) store.omit('reverted');
    else store.addLog(session, async () => (await import('./rollout.ts')).rolloutAdapter(id, end));
  }
}
