import { basename, isAbsolute, join, resolve } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { realPath } from '../../project/paths.ts';
import { stampOf, statFile } from '../../readers/files.ts';
import { emptyCensus, reportCensus } from '../../readers/jsonl/places.ts';
import { jsonlUnit } from '../../readers/jsonl/unit.ts';
import type { Scan, Source } from '../../readers/source.ts';
import { logFormat } from './log.ts';
import { notesFormat } from './notes.ts';
import { findSessions, type Session } from './sessions.ts';

/** DeepSeek Harness's session logs, and the notes of its dsh-memo plugin. */
export const dsh: Source = {
  name: 'dsh',
  async discover(scan: Scan): Promise<void> {
    const { DSH_HOME, DSH_SESSION_ID } = scan.environment.variables;
    const home = resolve(expandHome(DSH_HOME?.trim() ? DSH_HOME : '~/.dsh', scan.environment));
    addNotes(scan, join(home, 'memo', 'notes.jsonl'));
    let sessions: Session[] = [];
    for (const store of storesOf(scan, home)) {
      const census = emptyCensus();
      sessions = sessions.concat(await findSessions(scan, store, census));
      reportCensus(scan, store, 'session log', census);
    }
    for (const { verdict, id, path, stamp, cwd, created } of sessions) {
      if (verdict === 'taken')
        scan.add(jsonlUnit({ path, stamp, directory: cwd, created }, () => logFormat(id, created)));
    }
    if (DSH_SESSION_ID) nameAskers(scan, DSH_SESSION_ID, sessions);
  },
};

function addNotes(scan: Scan, path: string): void {
  const stats = statFile(scan, path);
  if (stats) scan.add(jsonlUnit({ path, stamp: stampOf(stats), store: 'memo' }, notesFormat));
  scan.looked(path, stats ? 'found' : 'absent', stats && "dsh-memo's notes, which every project shares");
}

// DSH's configuration can move the logs. The path of the running session's log gives the new place away.
function storesOf(scan: Scan, home: string): string[] {
  const usual = join(home, 'sessions');
  const log = scan.environment.variables.DSH_SESSION_JSONL;
  if (!log || !isAbsolute(log) || !/^--.*--$|^_no-cwd$/.test(basename(resolve(log, '../..')))) return [usual];
  const moved = resolve(log, '../../..');
  return realPath(moved) === realPath(usual) ? [usual] : [usual, moved];
}

// A recall worker is a subagent with a session id of its own; the question came from the session above it.
function nameAskers(scan: Scan, current: string, sessions: Session[]): void {
  const parents = new Map(sessions.map(({ id, parent }) => [id, parent]));
  const askers = new Set<string>();
  for (let id: string | undefined = current; id && !askers.has(id); id = parents.get(id)) askers.add(id);
  for (const id of askers) scan.asking(id);
}
