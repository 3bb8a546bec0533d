import { basename, extname } from 'node:path';
import type { Entry } from '../../sources/source.ts';
import { readDate } from './dates.ts';
import type { Document } from './document.ts';
import type { FrontmatterFields } from './frontmatter.ts';
import type { Warn } from './unit.ts';

const DATE_KEYS = [
  'updated',
  'updatedat',
  'lastupdated',
  'modified',
  'lastmodified',
  'lastmod',
  'date',
  'created',
  'createdat',
];
const LONGEST_ID = 200;

/** Fields under keys of letters alone, so that `updated_at`, `updated-at` and `updatedAt` are one key. */
export const normalizeKeys = (fields: FrontmatterFields): FrontmatterFields =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.replace(/[\s_-]/g, ''), value]));

/** A field's text, unless it is blank. YAML reads `[WIP]` as a list, so a list is joined again. */
export function readTextField(value: unknown): string | undefined {
  const text = Array.isArray(value) ? readListField(value).join(', ') : value;
  return typeof text === 'string' && text.trim() ? text.trim() : undefined;
}

/** The values of a list, written as YAML or as `a, b`. */
export function readListField(value: unknown): string[] {
  const items = typeof value === 'string' ? splitList(value) : Array.isArray(value) ? value.flat(3) : [];
  return [...new Set(items.flatMap((item) => (typeof item === 'string' && item.trim()) || []))];
}

// The brackets around a list go, but not those of a link. A comma inside a link separates nothing.
const splitList = (text: string): string[] =>
  (/\]\(|\[\[/.test(text) ? text : text.replace(/^\[|\]$/g, ''))
    .split(/(?:[,;，、\n]| (?=#))(?![^[\]\n]{0,200}\][\](])/)
    .map((item) => item.trim().replace(/^["'“]|["'”]$/g, ''));

/** What notes and decision records have in common: their text, and what their frontmatter says of it. */
export function commonFields(document: Document, path: string, warn: Warn): Partial<Entry> & { content: string } {
  const fields = normalizeKeys(document.fields);
  const tags = fields.tags ?? fields.tag;
  return {
    ...chooseContent(document),
    spansLines: true,
    title: readTextField(fields.title) ?? readTextField(fields.name),
    keywords: collectKeywords(fields, path),
    tags: readListField(tags).map((tag) => (typeof tags === 'string' ? tag.replace(/^#(?=.)/, '') : tag)),
    importance: readGrade(fields, 'importance', warn),
    confidence: readGrade(fields, 'confidence', warn),
    paths: readListField(fields.paths ?? fields.path),
  };
}

/** The id that the frontmatter gives. */
export function storedId({ fields }: Document, warn: Warn): string | undefined {
  const id = readTextField(fields.id);
  if (!id || (id.length <= LONGEST_ID && !/[#\p{Cc}]/u.test(id))) return id;
  warn('unclear_value', `the id was not used. Write one of at most ${LONGEST_ID} characters, on one line, without #.`);
  return undefined;
}

/** The date that the frontmatter gives: that of the last change, if it has one. */
export async function storedTime(document: Document, warn: Warn): Promise<number | undefined> {
  const fields = normalizeKeys(document.fields);
  for (const key of DATE_KEYS) {
    const written = readTextField(fields[key]);
    const time = written ? await readDate(written, warn) : undefined;
    if (time !== undefined) return time;
  }
  return undefined;
}

// A file of frontmatter alone still says something.
function chooseContent({ body, line, text, fields }: Document): { content: string; line: number } {
  if (body.trim() || Object.keys(fields).length === 0) return { content: body, line };
  return { content: text.trim(), line: text.slice(0, text.search(/\S/)).split('\n').length };
}

// The file's name, a description, other names for it, and any prose under a key that is not otherwise read.
function collectKeywords(
  { title, name, description, summary, aliases, keywords, ...others }: FrontmatterFields,
  path: string,
): string {
  const prose = Object.entries(others).flatMap(([key, value]) =>
    typeof value === 'string' && !DATE_KEYS.includes(key) && /\S \S+ \S/.test(value.slice(0, 200)) ? [value] : [],
  );
  const named = [description, summary, aliases, keywords, title && name].flatMap((value) => readTextField(value) ?? []);
  return [basename(path, extname(path)).replace(/[-_.]+/g, ' '), ...named, ...prose].join('\n');
}

function readGrade(fields: FrontmatterFields, key: 'importance' | 'confidence', warn: Warn): number | undefined {
  const written = readTextField(fields[key]);
  if (!written) return undefined;
  const grade = /^["'“]?([1-5])(?:[.,]0+)?["'”]?(?: ?\/ ?5)?$/.exec(written)?.[1];
  if (!grade) warn('unclear_value', `${key} "${written.slice(0, 40)}" was not used. Write a whole number from 1 to 5.`);
  return grade ? Number(grade) : undefined;
}
