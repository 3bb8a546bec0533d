import { chunkerFor } from '../../readers/jsonl/chunks.ts';
import { stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { pickFromHead } from '../../readers/jsonl/head.ts';

/** What a log's first line says. All is missing if that line cannot be read. */
export interface Header {
  id?: string;
  cwd?: string;
  created?: number;
  subagent?: true;
  parent?: string;
}

export async function headerOf(path: string): Promise<Header> {
  const first = pickFromHead(path, await chunkerFor(path), (record) => record);
  if (first?.type !== 'session') return {};
  const id = stringOf(first.id);
  const isSubagent =
    first.origin === 'subagent' || (typeof first.delegationDepth === 'number' && first.delegationDepth > 0);
  if (isSubagent) return { id, cwd: stringOf(first.cwd), subagent: true, parent: stringOf(first.parentSession) };
  return { id, cwd: stringOf(first.cwd), created: timeOf(first.createdAt) };
}
