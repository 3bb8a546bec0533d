import { asString, asTime } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/lines.ts';
import type { FoundSession } from '../../sessions/store.ts';

/** What a log's first line says. All is missing if that line cannot be read. */
export type LogHeader = Partial<Pick<FoundSession, 'id' | 'directory' | 'created' | 'isSubagent' | 'parent'>>;

export async function readLogHeader(path: string): Promise<LogHeader> {
  const first = pickFromHead(path, (record) => record);
  if (first?.type !== 'session') return {};
  const id = asString(first.id);
  const isSubagent =
    first.origin === 'subagent' || (typeof first.delegationDepth === 'number' && first.delegationDepth > 0);
  if (isSubagent) return { id, directory: asString(first.cwd), isSubagent, parent: asString(first.parentSession) };
  return { id, directory: asString(first.cwd), created: asTime(first.createdAt) };
}
