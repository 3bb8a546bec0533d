import { readFileSync } from 'node:fs';
import { quietList } from '../../project/paths.ts';
import type { FoundSession } from '../../sessions/store.ts';

export interface CliSession extends FoundSession {
  /** Missing for an old session that is a single file. */
  folder: string | undefined;
  modified: number;
}

/** A command can wait this long for the person's permission. An older lock was left by a crash. */
const LONGEST_WAIT_MS = 30 * 60_000;

/**
 * The session in which a subagent runs, whose commands are told only the subagent's own id. That id marks its events in
 * the session's log, but the log is written with a delay. Until then, the open session that was written last is taken.
 */
export function findSessionOfSubagent(agent: string, sessions: CliSession[]): string[] {
  const open = sessions
    .filter(({ modified }) => Date.now() - modified < LONGEST_WAIT_MS)
    .filter(({ folder }) => folder && quietList(folder).some((name) => name.startsWith('inuse.')))
    .sort((a, b) => b.modified - a.modified);
  const found = (open.length > 1 && open.find(({ path }) => mentions(path, agent))) || open[0];
  return found ? [found.id] : [];
}

function mentions(path: string, agent: string): boolean {
  try {
    return readFileSync(path).includes(`"agentId":"${agent}"`);
  } catch {
    return false;
  }
}
