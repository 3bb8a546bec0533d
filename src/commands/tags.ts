import * as z from 'zod/mini';
import { invalid } from '../contract/errors.ts';
import type { Health } from '../contract/memory.ts';
import { mapping, optionalNumber, parseShape, text, wholeNumber } from '../contract/validation.ts';
import { VISIBLE } from '../index/corpus.ts';
import type { Index } from '../memory/open.ts';
import type { RecallOptions } from '../project/environment.ts';
import { LARGEST_LIMIT } from '../search/request.ts';
import { oneLine } from '../text/display.ts';
import { fold } from '../text/fold.ts';
import { normalizeTag } from '../text/spelling.ts';
import { type Command, withHealth } from './command.ts';
import { paragraphs, problemLines, type Style } from './format.ts';

export interface Tag {
  name: string;
  normalized_name: string;
  active_memory_count: number;
}

export interface TagsData extends Health {
  tags: Tag[];
}

const tagsSchema = mapping({ query: z.optional(text()), limit: optionalNumber });

/** @internal */
export const tagsCommand: Command<{ query?: string }, TagsData> = {
  name: 'tags',
  summary: 'list or search the tags in use',
  argument: ['[words...]', '"list" gives all tags by name; "search TEXT" those that hold it, the most used first'],
  flags: [['--limit <1-100>', 'most tags in a search (default: 10)', 'number']],
  readInput({ words: [action = 'list', query, ...rest], flags }) {
    if (action === (query === undefined ? 'list' : 'search') && !rest.length) return { query, ...flags };
    throw invalid('Use "recall tags list" or "recall tags search TEXT".');
  },
  tool: { description: 'The tags in use, or those that hold "query".', schema: tagsSchema },
  run: tags,
  text: tagsText,
};

/** All tags by name or, with a query, the most used of those that hold it. */
export async function tags(
  input: { query?: string; limit?: number } = {},
  options: RecallOptions = {},
): Promise<TagsData> {
  const { query, limit = 10 } = parseShape(tagsSchema, input, 'request');
  if (query?.trim() === '') throw invalid('The query is blank. Give a part of a tag, or use recall tags list.');
  wholeNumber('limit', limit, 1, LARGEST_LIMIT);
  return withHealth(options, (index) => ({
    tags: query === undefined ? listTags(index) : searchTags(index, query, limit),
  }));
}

/** Every tag in use, by name, under the first spelling found. The pieces of one file count once. @internal */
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
function searchTags(index: Index, query: string, limit: number): Tag[] {
  const wanted = fold(normalizeTag(query));
  return listTags(index)
    .filter((tag) => fold(tag.normalized_name).includes(wanted))
    .sort((a, b) => b.active_memory_count - a.active_memory_count)
    .slice(0, limit);
}

function tagsText(data: TagsData, style: Style): string {
  const lines = data.tags.map(
    (tag) => `${String(tag.active_memory_count).padStart(5)}  ${oneLine(tag.normalized_name)}`,
  );
  return paragraphs(lines.length ? lines : ['No tags.'], problemLines(data, style));
}
