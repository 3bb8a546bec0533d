import { join } from 'node:path';
import { expandHome } from '../../project/environment.ts';
import { ifReadable, quietStat } from '../../project/paths.ts';
import { isPresent, namesIn, withFile } from '../../readers/files.ts';
import { readAt } from '../../readers/jsonl/chunks.ts';
import { asFields, asString, asTime, type Fields, parseFields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import { addDescribedLog } from '../../sessions/described.ts';
import { isRecallCommand } from '../../sessions/earlier-recalls.ts';
import { findLog, type Header, type Log } from '../../sessions/folders.ts';
import { LONGEST_WAIT_MS, SessionStore } from '../../sessions/store.ts';
import type { Scan } from '../../sources/source.ts';
import { agentHome } from '../agent.ts';
import { kimiCode } from './agent.ts';
import { wireAdapter } from './wire.ts';

/** Kimi Code's sessions. Each is a folder, with a log for the main agent and one for each subagent. */
export function discover(scan: Scan): void {
  const earlier = expandHome('~/.kimi/sessions', scan.environment);
  if (quietStat(earlier)) scan.looked(earlier, 'skipped', 'sessions of kimi-cli, read once `kimi migrate` copies them');
  const path = join(agentHome(kimiCode.home, scan.environment), 'sessions');
  if (!isPresent(scan, path)) return;
  const store = new SessionStore(scan, path, 'session');
  const logs = namesIn(scan, path)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => namesIn(scan, join(path, name)).flatMap((id) => addSession(store, id, join(path, name, id))));
  store.finish(logs.filter(isRecalling).map(({ id }) => id));
}

const pickHeader = ({ cwd, workDir, createdAt }: Fields): Header => ({
  directory: asString(cwd ?? workDir),
  created: asTime(createdAt),
});

const readStart = (path: string): Header => ({ created: pickFromHead(path, ({ created_at }) => asTime(created_at)) });

/** Gives the logs of the session and its subagents, if it is asked for. */
function addSession(store: SessionStore, id: string, folder: string): Log[] {
  const logOf = (agent: string): string => join(folder, 'agents', agent, 'wire.jsonl');
  const files = { id, path: logOf('main'), description: join(folder, 'state.json') };
  const session = addDescribedLog(store, files, pickHeader, wireAdapter);
  if (!session) return [];
  const subagents = namesIn(store.scan, join(folder, 'agents'))
    .filter((agent) => agent !== 'main')
    .flatMap((agent) => findLog(store.scan, logOf(agent), `${id}/${agent}`, readStart) ?? []);
  for (const log of subagents) {
    store.addLog({ ...log, directory: session.directory, parent: id, isSubagent: true }, () => wireAdapter);
  }
  return [session, ...subagents];
}

const TAIL_BYTES = 64 * 1024;

// Kimi Code leaves no sign in a command's variables, but it logs the call first. So the asking log ends in a recall
// that has no result yet.
function isRecalling({ path, stats: { mtimeMs, size } }: Log): boolean {
  if (Date.now() - mtimeMs > LONGEST_WAIT_MS) return false;
  const readTail = (file: number): Buffer => readAt(file, Buffer.alloc(TAIL_BYTES), Math.max(size - TAIL_BYTES, 0));
  const lines = ifReadable(() => withFile(path, readTail).toString().split('\n')) ?? [];
  const recalls = new Set<unknown>();
  for (const line of lines) {
    const { type, toolCallId, args } = asFields(parseFields(line)?.event);
    if (type === 'tool.call' && isRecallCommand(asString(asFields(args).command) ?? '')) recalls.add(toolCallId);
    else if (type === 'tool.result') recalls.delete(toolCallId);
  }
  return recalls.size > 0;
}
