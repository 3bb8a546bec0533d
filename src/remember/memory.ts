import type { Memory } from '../contract/memory.ts';
import { countLines } from '../readers/markdown/lines.ts';
import { openingHeading, openingWords } from '../text/snippet.ts';
import type { StoredNote } from './stored.ts';

/** A stored note as `recall get` gives it, but for the notices, which take the whole index. */
export function toMemory({ entry, path }: StoredNote): Memory {
  const { id, kind, type, content, scope, time, line = 1, paths } = entry;
  return {
    id,
    kind,
    type,
    title: entry.title ?? openingHeading(content) ?? openingWords(content),
    content,
    tags: entry.tags ?? [],
    importance: entry.importance ?? null,
    confidence: entry.confidence ?? null,
    source: 'notes',
    scope,
    session: null,
    updated_at: time === undefined ? null : new Date(time).toISOString(),
    origin: { path, line, end_line: line + countLines(content, 0, content.length - 1) },
    notices: [],
    ...(paths?.length ? { paths } : {}),
  };
}
