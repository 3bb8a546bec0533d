import { basename, isAbsolute, join, resolve } from 'node:path';
import { quietStat, realPath } from '../../project/paths.ts';
import { makeId, namesIn, statFile } from '../../readers/files.ts';
import { asArray, asString, asTime } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { type Format, jsonlUnit } from '../../readers/jsonl/read.ts';
import { stampOf } from '../../readers/stamps.ts';
import { findLog, type Header, namedBy, openFolders, placeSessions } from '../../sessions/folders.ts';
import { type FoundSession, SessionStore } from '../../sessions/store.ts';
import type { Entry, Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { runningSessions } from '../sessions.ts';
import { dsh } from './agent.ts';
import { logAdapter } from './log.ts';

/** DeepSeek Harness's session logs, and the notes of its dsh-memo plugin. */
export function discover(scan: Scan): void {
  const home = agentHome(dsh.home, scan.environment);
  addNotes(scan, join(home, 'memo', 'notes.jsonl'));
  for (const path of findStores(scan, home)) {
    const store = new SessionStore(scan, path, 'session log');
    for (const folder of openFolders(store, { ...namedBy(scan, toFolderName), findSessions })) {
      for (const session of placeSessions(store, folder)) store.addLog(session, () => logAdapter(session.id));
    }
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

function* findSessions(scan: Scan, folder: string): Generator<FoundSession> {
  for (const name of namesIn(scan, folder)) {
    const file = newestLog(namesIn(scan, join(folder, name)));
    const log = file && findLog(scan, join(folder, name, file), unescapeName(name), readLogHeader);
    if (log) yield log;
  }
}

function readLogHeader(path: string): Header {
  const first = pickFromHead(path, (record) => record);
  if (first?.type !== 'session') return {};
  const id = asString(first.id);
  const isSubagent =
    first.origin === 'subagent' || (typeof first.delegationDepth === 'number' && first.delegationDepth > 0);
  const header = { id, directory: asString(first.cwd), created: asTime(first.createdAt) };
  return isSubagent ? { ...header, isSubagent, parent: asString(first.parentSession) } : header;
}

const LONGEST_KEY = 251;
const LOG = /^session(?:\.v(\d+))?\.jsonl(\.zstd)?$/;

/** A text as DSH spells it in a folder's name. */
export const escapeName = (text: string): string =>
  text.replace(/[^\w.-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);

/** The text for which a folder is named. */
const unescapeName = (name: string): string =>
  name.replace(/~([\dA-F]{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** The name of a working directory's folder. Several directories can give one name. */
export function toFolderName(directory: string): string {
  const key = escapeName(directory.replace(/[/\\:]+/g, '-')).replace(/^-+/, '') || 'root';
  return `--${key.slice(0, LONGEST_KEY)}--`;
}

/** The log to read among a session's files: an upgrade leaves the older versions beside the new one. */
function newestLog(names: string[]): string | undefined {
  let newest: { name: string; rank: number } | undefined;
  for (const name of names) {
    const match = LOG.exec(name);
    const rank = Number(match?.[1] ?? 0) * 2 + (match?.[2] ? 1 : 0);
    if (match && rank > (newest?.rank ?? -1)) newest = { name, rank };
  }
  return newest?.name;
}

/** The format of dsh-memo's `notes.jsonl`. As in dsh-memo, case and outer spaces make no new note. */
export const notesFormat: Format = () => {
  const seen = new Set<string>();
  const entries: Entry[] = [];
  return {
    add(record, line) {
      const content = asString(record.text) ?? '';
      const key = content.trim().toLowerCase();
      if (!key || seen.has(key)) return;
      seen.add(key);
      const tags = asArray(record.tags).flatMap((tag) => asString(tag)?.trim() || []);
      const time = asTime(record.time);
      entries.push({
        id: makeId('dsh', 'note', key),
        kind: 'memory',
        type: 'fact',
        scope: 'global',
        content,
        tags,
        time,
        line,
      });
    },
    take: () => ({ entries: entries.splice(0) }),
  };
};
