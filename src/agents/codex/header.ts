import { plainRemote } from '../../project/remotes.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import { asFields, asString, asTime, extractTexts, type Fields } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import type { RepositorySigns } from '../../sources/source.ts';

/** What a rollout's header and name say of it. */
export interface Thread extends RepositorySigns {
  id: string;
  created?: number | undefined;
  /** The rollout's own id. It is the thread's, unless a revert began this file. */
  rollout: string;
  /** The rollout that holds this one's past, and the first line of it that is not part of that past. */
  base?: { rollout: string; endOrdinal: number } | undefined;
}

/** What stands in place of a working directory for a rollout that has none to go by. */
export const SUBAGENT = 1;
export const UNPLACED = 2;
export const UNREADABLE = 3;

export type Placement = string | typeof SUBAGENT | typeof UNPLACED | typeof UNREADABLE;

const THREAD_IN_NAME = /^rollout-(?:\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-)?([^_.]+)/;

/** The working directory of a rollout, or why it has none. */
export async function readPlacement(path: string): Promise<Placement> {
  let hasRecords = false;
  const placement = pickFromHead(path, (record) => {
    hasRecords = true;
    return isSubagentHeader(record) ? SUBAGENT : findDirectory(record);
  });
  return placement ?? (hasRecords ? UNPLACED : UNREADABLE);
}

/** Whether a record is the header of a subagent's thread, or of one of Codex's own. */
export function isSubagentHeader({ type, payload }: Fields): boolean {
  if (type !== 'session_meta') return false;
  const { source, thread_source } = asFields(payload);
  const { subagent, internal } = asFields(source);
  return subagent !== undefined || internal !== undefined || thread_source === 'subagent';
}

// The oldest rollouts name their directory only in the context that they gave the model.
function findDirectory(record: Fields): string | undefined {
  const item = asFields(record.payload ?? record);
  const context = extractTexts(item.content).find((text) => text.trimStart().startsWith('<environment_context>'));
  if (!context) return asString(item.cwd);
  return asString((elementText(context, 'cwd') ?? /working directory: (.+)/.exec(context)?.[1])?.trim());
}

/** The thread that a rollout records. Its first header is its own; if that is lost, the file's name tells. */
export async function readThread(path: string, name: string): Promise<Thread> {
  const first = pickFromHead(path, (record) => record) ?? {};
  const header = first.type === undefined ? first : asFields(first.type === 'session_meta' && first.payload);
  const id = asString(header.id) ?? THREAD_IN_NAME.exec(name)?.[1] ?? name;
  // A reverted thread's new file may repeat the thread's time in its header, but the line has the file's own.
  const created = asTime(first.timestamp) ?? asTime(header.timestamp);
  const { thread_id: rollout, end_ordinal_exclusive: endOrdinal } = asFields(header.history_base);
  const base = typeof rollout === 'string' && typeof endOrdinal === 'number' ? { rollout, endOrdinal } : undefined;
  const git = asFields(header.git);
  const url = asString(git.repository_url);
  const signs = { remote: url && plainRemote(url), commit: asString(git.commit_hash) };
  return { id, created, ...signs, rollout: /_([^_.]+)\.jsonl/.exec(name)?.[1] ?? id, base };
}
