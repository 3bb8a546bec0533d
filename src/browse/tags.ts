import { VISIBLE } from '../index/corpus.ts';
import type { Index } from '../memory/open.ts';
import { fold } from '../text/fold.ts';
import { normalizeTag } from '../text/spelling.ts';
import type { Tag } from './types.ts';

/** Every tag in use, by name, under the first spelling found. The pieces of one file count once. */
export function listTags({ corpus }: Index): Tag[] {
  const tags = new Map<string, Tag>();
  for (const row of corpus.sequence) {
    const names = corpus.facet(row).tags;
    if (!names || corpus.visibility[row] !== VISIBLE || corpus.piece(row) > 1) continue;
    for (const [normalized, name] of new Map(names.toReversed().map((each) => [normalizeTag(each), each]))) {
      const tag = tags.get(normalized) ?? { name, normalized_name: normalized, active_memory_count: 0 };
      tag.active_memory_count++;
      tags.set(normalized, tag);
    }
  }
  return [...tags.values()].sort((a, b) => (a.normalized_name < b.normalized_name ? -1 : 1));
}

/** The tags whose name holds `query`, the most used first. */
export function searchTags(index: Index, query: string, limit: number): Tag[] {
  const wanted = fold(normalizeTag(query));
  return listTags(index)
    .filter((tag) => fold(tag.normalized_name).includes(wanted))
    .sort((a, b) => b.active_memory_count - a.active_memory_count)
    .slice(0, limit);
}
