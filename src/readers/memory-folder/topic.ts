import { basename } from 'node:path';
import { normalizeType } from '../../text/type-name.ts';
import { asArray, asFields, asString, asTime, type Fields } from '../jsonl/fields.ts';
import type { Document } from '../markdown/document.ts';

/** What a memory file says of itself, in any of the three shapes of frontmatter. */
export interface TopicFile {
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

export function readTopicFile(path: string, { fields }: Document): TopicFile {
  const nested = Object.entries(asFields(fields.metadata)).map(([key, value]) => [key.toLowerCase(), value]);
  const metadata: Fields = Object.fromEntries(nested);
  const text = (key: string): string | undefined =>
    asString((asString(fields[key]) ?? asString(metadata[key]))?.trim());
  const tags = text('tags')?.split(',') ?? asArray(fields.tags ?? metadata.tags);
  const type = text('type');
  return {
    type: type ? normalizeType(type) : typeInName(path),
    name: text('name'),
    description: text('description'),
    tags: tags.flatMap((tag) => asString(tag)?.trim() || []),
    modified: asTime(text('modified')),
    originSession: text('originsessionid'),
  };
}
