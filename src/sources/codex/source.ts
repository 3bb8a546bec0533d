import { join, resolve } from 'node:path';
import { emptyCensus, reportCensus } from '../../readers/jsonl/places.ts';
import { jsonlUnit } from '../../readers/jsonl/unit.ts';
import { wantedBy } from '../../readers/jsonl/wanted.ts';
import type { Scan, Source } from '../../readers/source.ts';
import { addMemories } from './memories.ts';
import { rolloutFormat } from './rollout.ts';
import { findRollouts, type Rollout } from './rollouts.ts';
import { titlesOf } from './titles.ts';

/** Codex's rollouts and memories. */
export const codex: Source = {
  name: 'codex',
  async discover(scan: Scan): Promise<void> {
    const { variables } = scan.environment;
    // In a subagent the first names the subagent, and the second the thread that the person is in.
    for (const session of [variables.CODEX_THREAD_ID, variables.CODEX_SESSION_ID]) if (session) scan.asking(session);
    const home = resolve(variables.CODEX_HOME || join(scan.environment.home, '.codex'));
    const wanted = wantedBy(scan);
    let rollouts: Rollout[] = [];
    for (const folder of [join(home, 'sessions'), join(home, 'archived_sessions')]) {
      const census = emptyCensus();
      rollouts = rollouts.concat(await findRollouts(scan, folder, wanted, census));
      reportCensus(scan, folder, 'rollout', census);
    }
    addRollouts(scan, home, rollouts);
    addMemories(scan, home, wanted);
  },
};

function addRollouts(scan: Scan, home: string, rollouts: Rollout[]): void {
  const titles = titlesOf(scan, home, new Set(rollouts.map(({ thread }) => thread.id)));
  for (const { path, stamp, thread, directory } of rollouts) {
    const details = { path, stamp, directory, created: thread.created, title: titles.get(thread.id) };
    scan.add(jsonlUnit(details, () => rolloutFormat(thread)));
  }
}
