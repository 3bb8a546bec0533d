import { join } from 'node:path';
import { ifReadable } from '../../project/paths.ts';
import { statFile, withFile } from '../../readers/files.ts';
import { plainChunks } from '../../readers/jsonl/chunks.ts';
import { asString, parseFields } from '../../readers/jsonl/fields.ts';
import { splitLines } from '../../readers/jsonl/lines.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { codex } from './agent.ts';
import { addMemories } from './memories.ts';
import { rolloutAdapter } from './rollout.ts';
import { findRevertedEnds, findRollouts, type Rollout } from './rollouts.ts';

/** Codex's rollouts and memories. */
export function discover(scan: Scan): void {
  const { variables } = scan.environment;
  const home = agentHome(codex.home, scan.environment);

  const live = new SessionStore(scan, join(home, 'sessions'), 'rollout');
  const archived = new SessionStore(scan, join(home, 'archived_sessions'), 'rollout');
  addRollouts(scan, home, [...findRollouts(live), ...findRollouts(archived)]);
  live.finish(runningSessions('codex', variables));
  archived.finish();
  addMemories(scan, home, live.wants);
}

function addRollouts(scan: Scan, home: string, rollouts: Rollout[]): void {
  if (rollouts.length === 0) return;
  const titles = readTitles(scan, home);
  const ends = findRevertedEnds(rollouts.map(({ thread }) => thread));
  const stores = new Map(rollouts.map(({ id, store }) => [id, store]));
  for (const rollout of rollouts) {
    const { id, thread, parent = id } = rollout;
    // A session can be archived without its subagents.
    const store = (rollout.isSubagent && stores.get(parent)) || rollout.store;
    const end = ends.get(thread);
    const session = { ...rollout, title: titles.get(id), variant: end?.toString() };
    if (end === 0) store.omit('reverted');
    else store.addLog(session, () => rolloutAdapter(id, end));
  }
}

/** The names given to threads. They are read on every call, since the cache would keep them unmasked. */
function readTitles(scan: Scan, home: string): Map<string, string> {
  const path = join(home, 'session_index.jsonl');
  const titles = new Map<string, string>();
  if (!statFile(scan, path)) return titles;
  const isRead = ifReadable(() =>
    withFile(path, (file, { size }) => {
      for (const [text = ''] of splitLines(plainChunks(file, 0, size))) {
        const record = parseFields(text);
        const [id, title] = [asString(record?.id), asString(record?.thread_name)];
        if (id && title) titles.set(id, title);
      }
      return true;
    }),
  );
  if (!isRead) {
    const message = `Cannot read ${path}, so Codex sessions go without their names. Check its permissions.`;
    scan.warn({ code: 'file_skipped', message, path });
  }
  return titles;
}
