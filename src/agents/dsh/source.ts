import { basename, isAbsolute, join, resolve } from 'node:path';
import { quietStat, realPath } from '../../project/paths.ts';
import { stampOf, statFile } from '../../readers/files.ts';
import { jsonlUnit } from '../../readers/jsonl/read.ts';
import { SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { dsh } from './agent.ts';
import { notesFormat } from './notes.ts';
import { addSessions } from './sessions.ts';

/** DeepSeek Harness's session logs, and the notes of its dsh-memo plugin. */
export async function discover(scan: Scan): Promise<void> {
  const home = agentHome(dsh.home, scan.environment);
  addNotes(scan, join(home, 'memo', 'notes.jsonl'));
  for (const path of findStores(scan, home)) {
    const store = new SessionStore(scan, path, 'session log');
    await addSessions(store);
    store.finish(runningSessions('dsh', scan.environment.variables));
  }
}

function addNotes(scan: Scan, path: string): void {
  const stats = statFile(scan, path);
  if (stats) scan.add(jsonlUnit({ path, stamp: stampOf(stats), store: 'memo' }, () => notesFormat));
  scan.looked(path, stats ? 'found' : 'absent', stats && "dsh-memo's notes, which every project shares");
}

// DSH's configuration can move the logs. Early versions give the new place away, in the running session's variables.
function findStores(scan: Scan, home: string): string[] {
  const usual = join(home, 'sessions');
  const { DSH_SESSION_JSONL: log, DSH_SESSION_ID: running } = scan.environment.variables;
  if (running && !log && !quietStat(usual)) {
    const message = `DSH is running but keeps no logs in ${usual}, so its history was not read. If its configuration moves them, make that path a symlink to their folder.`;
    scan.warn({ code: 'store_skipped', message, path: usual });
  }
  if (!log || !isAbsolute(log) || !/^--.*--$|^_no-cwd$/.test(basename(resolve(log, '../..')))) return [usual];
  const moved = resolve(log, '../../..');
  return realPath(moved) === realPath(usual) ? [usual] : [usual, moved];
}
