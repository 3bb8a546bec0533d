import { basename } from 'node:path';
import { type Fields, fieldsOf, listOf, stringOf, timeOf } from '../jsonl/fields.ts';
import type { Document } from '../markdown/document.ts';

/** What a memory file says of itself, in any of the three shapes of frontmatter. */
export interface Topic {
  type: string | undefined;
  name: string | undefined;
  description: string | undefined;
  tags: string[];
  modified: number | undefined;
  originSession: string | undefined;
}

export const PERSONAL_TYPE = 'user';

const TYPE_IN_NAME = /^(user|feedback|project|reference)(?:[_-]|\.md$)/i;

/** The type that a file's name suggests. */
export const typeInName = (path: string): string | undefined => TYPE_IN_NAME.exec(basename(path))?.[1]?.toLowerCase();

export function topicOf(path: string, { fields }: Document): Topic {
  const nested = Object.entries(fieldsOf(fields.metadata)).map(([key, value]) => [key.toLowerCase(), value]);
  const metadata: Fields = Object.fromEntries(nested);
  const text = (key: string): string | undefined =>
    stringOf((stringOf(fields[key]) ?? stringOf(metadata[key]))?.trim());
  const tags = text('tags')?.split(',') ?? listOf(fields.tags ?? metadata.tags);
  return {
    type: text('type')?.toLowerCase() ?? typeInName(path),
    name: text('name'),
    description: text('description'),
    tags: tags.flatMap((tag) => stringOf(tag)?.trim() || []),
    modified: timeOf(text('modified')),
    originSession: text('originsessionid'),
  };
}
