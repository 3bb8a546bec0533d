import { chooseChunker } from '../../readers/jsonl/chunker.ts';
import { stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/head.ts';
import type { FoundSession } from '../../sessions/store.ts';

/** What a log's first line says. All is missing if that line cannot be read. */
export type Header = Partial<Pick<FoundSession, 'id' | 'directory' | 'created' | 'isSubagent' | 'parent'>>;

export async function headerOf(path: string): Promise<Header> {
  const first = pickFromHead(path, await chooseChunker(path), (record) => record);
  if (first?.type !== 'session') return {};
  const id = stringOf(first.id);
  const isSubagent =
    first.origin === 'subagent' || (typeof first.delegationDepth === 'number' && first.delegationDepth > 0);
  if (isSubagent) return { id, directory: stringOf(first.cwd), isSubagent, parent: stringOf(first.parentSession) };
  return { id, directory: stringOf(first.cwd), created: timeOf(first.createdAt) };
}
