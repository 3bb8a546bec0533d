import { plainRemote } from '../../project/remotes.ts';
import { chooseChunker } from '../../readers/jsonl/chunker.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import { type Fields, fieldsOf, stringOf, textsOf, timeOf } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/head.ts';
import type { RepositorySigns } from '../../readers/source.ts';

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
export async function placementOf(path: string): Promise<Placement> {
  let hasRecords = false;
  const placement = pickFromHead(path, await chooseChunker(path), (record) => {
    hasRecords = true;
    return isSubagentHeader(record) ? SUBAGENT : directoryIn(record);
  });
  return placement ?? (hasRecords ? UNPLACED : UNREADABLE);
}

/** Whether a record is the header of a subagent's thread, or of one of Codex's own. */
export function isSubagentHeader({ type, payload }: Fields): boolean {
  if (type !== 'session_meta') return false;
  const { source, thread_source } = fieldsOf(payload);
  const { subagent, internal } = fieldsOf(source);
  return subagent !== undefined || internal !== undefined || thread_source === 'subagent';
}

// The oldest rollouts name their directory only in the context that they gave the model.
function directoryIn(record: Fields): string | undefined {
  const item = fieldsOf(record.payload ?? record);
  const context = textsOf(item.content).find((text) => text.trimStart().startsWith('<environment_context>'));
  if (!context) return stringOf(item.cwd);
  return stringOf((elementText(context, 'cwd') ?? /working directory: (.+)/.exec(context)?.[1])?.trim());
}

/** The thread that a rollout records. Its first header is its own; if that is lost, the file's name tells. */
export async function threadOf(path: string, name: string): Promise<Thread> {
  const first = pickFromHead(path, await chooseChunker(path), (record) => record) ?? {};
  const header = first.type === undefined ? first : fieldsOf(first.type === 'session_meta' && first.payload);
  const id = stringOf(header.id) ?? THREAD_IN_NAME.exec(name)?.[1] ?? name;
  // A reverted thread's new file may repeat the thread's time in its header, but the line has the file's own.
  const created = timeOf(first.timestamp) ?? timeOf(header.timestamp);
  const { thread_id: rollout, end_ordinal_exclusive: endOrdinal } = fieldsOf(header.history_base);
  const base = typeof rollout === 'string' && typeof endOrdinal === 'number' ? { rollout, endOrdinal } : undefined;
  const git = fieldsOf(header.git);
  const url = stringOf(git.repository_url);
  const signs = { remote: url && plainRemote(url), commit: stringOf(git.commit_hash) };
  return { id, created, ...signs, rollout: /_([^_.]+)\.jsonl/.exec(name)?.[1] ?? id, base };
}
