import { parse, TomlError } from 'smol-toml';
import { isMap, isNode, parseDocument, visit } from 'yaml';
import type { Warn } from './unit.ts';

export type FrontmatterFields = Record<string, unknown>;

interface Frontmatter {
  fields: FrontmatterFields;
  /** Where the body begins. */
  end: number;
}

// This bounds the YAML parser's work, which is not linear.
export const LONGEST_FRONTMATTER = 32 * 1024;
const OPENING = /^-{3,}[ \t]*\n/;
const CLOSING = /^(?:-{3,}|\.{3})[ \t]*(?:\n|$)/m;
const CONTINUATION = /^(?:\s|-\s|[\]}]\s*$)/;
// Where nothing closes the frontmatter, these keys tell it from a body that opens with `Warning: …`.
const USUAL_KEY =
  /^(?:id|type|title|name|description|tags?|importance|confidence|paths?|when|evidence|supersede[\w -]{1,5}|status|updated(?:_at)?|date|modified|created(?:_at)?)[ \t]*:/i;

/** The frontmatter at the top of a text with LF line ends. */
export function readFrontmatter(text: string, warn: Warn): Frontmatter {
  const top = Math.max(text.search(/\S/), 0);
  const opening = OPENING.exec(text.slice(top, top + 100));
  if (!opening) return { fields: {}, end: 0 };
  const start = top + opening[0].length;
  const reach = text.slice(start, start + LONGEST_FRONTMATTER);
  const found = closedFrontmatter(reach, warn) ?? unclosedFrontmatter(reach, warn);
  return found ? { fields: found.fields, end: start + found.end } : { fields: {}, end: 0 };
}

function closedFrontmatter(reach: string, warn: Warn): Frontmatter | undefined {
  const closing = CLOSING.exec(reach);
  if (!closing) return undefined;
  const block = reach.slice(0, closing.index);
  const end = closing.index + closing[0].length;
  if (block.trim() === '') return { fields: {}, end };
  // A heading between blank lines is also a YAML comment, but here the closing line is a rule in the body.
  if (/\n\n#{1,6} .*\n\n/.test(block)) return undefined;
  const fields = parseYamlFields(block);
  if (fields) return { fields, end };

  const lines = block.trimEnd().split('\n');
  if (!KEY_LINE.test(lines.find((line) => !isRemark(line)) ?? '')) return undefined;
  const stray = lines.findIndex((line) => !isRemark(line) && !KEY_LINE.test(line) && !CONTINUATION.test(line));
  if (stray < 0) return { fields: recoverFields(lines, warn), end };
  if (lines.includes('')) return undefined;
  warn('frontmatter', 'a line of the frontmatter is not `key: value`, so the text starts there. Indent it or move it.');
  return { fields: recoverFields(lines, warn), end: countCharacters(lines.slice(0, stray)) };
}

function unclosedFrontmatter(reach: string, warn: Warn): Frontmatter | undefined {
  const lines = reach.split('\n');
  if (reach.length === LONGEST_FRONTMATTER) lines.pop();
  if (!KEY_LINE.test(lines[0] ?? '')) return undefined;
  const opening = takeLinesWhile(lines, (line) => KEY_LINE.test(line) || CONTINUATION.test(line));
  const lastKey = opening.findLastIndex((line) => USUAL_KEY.test(line));
  warn('frontmatter', 'no `---` closes the frontmatter, so its end was guessed. Add that line after the last key.');
  if (lastKey < 0) return undefined;
  // A list under a key that has its value already is the start of the body.
  const isOpen = /:\s*[|>[]?[+-]?\s*$/.test(opening[lastKey] ?? '');
  const tail = isOpen ? takeLinesWhile(opening.slice(lastKey + 1), (line) => CONTINUATION.test(line)) : [];
  const own = opening.slice(0, lastKey + 1 + tail.length);
  return { fields: recoverFields(own, warn), end: Math.min(countCharacters(own), reach.length) };
}

const isRemark = (line: string): boolean => line.trim() === '' || line.startsWith('#');

const countCharacters = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);

function takeLinesWhile(lines: string[], belongs: (line: string) => boolean): string[] {
  const end = lines.findIndex((line) => !belongs(line));
  return end < 0 ? lines : lines.slice(0, end);
}

export const KEY_LINE = /^([\p{L}_][\p{L}\p{N}_.-]{0,40}(?: [\p{L}\p{N}_-]{1,20}){0,2})[ \t]{0,8}:(?!\/\/)/u;

// YAML would drop the end of `title: Fix #12`, and all of `tags: #queue`, as a comment.
const HASH_IN_TEXT = /^(?:title|name|description|tags?):(?! *["'[|>]).* #\S/im;
// Pasted text brings no-break spaces, which YAML does not take for space.
const FALSE_SPACE = /^ *-?\u00a0|^\w+:\u00a0/m;
const MOST_ALIASES = 20;
const MOST_BRACKETS = 200;

/** The fields of a block of YAML, or nothing if it is not a valid mapping that means what it seems to. */
function parseYamlFields(block: string): FrontmatterFields | undefined {
  if (HASH_IN_TEXT.test(block) || FALSE_SPACE.test(block)) return undefined;
  if (block.split(/[[{]|[-?] (?=[-?] )/).length > MOST_BRACKETS) return undefined;
  try {
    // The failsafe schema keeps `id: 007` and `title: 1.10` as they are written.
    const options = { schema: 'failsafe', prettyErrors: false, uniqueKeys: false, logLevel: 'silent' } as const;
    const document = parseDocument(block, { ...options, customTags: ['null'] });
    if (document.errors.length > 0 || document.warnings.length > 0 || !isMap(document.contents)) return undefined;
    let aliases = 0;
    visit(document, {
      Alias(_key, alias, parents) {
        const holdsItself = parents.some((parent) => isNode(parent) && parent.anchor === alias.source);
        aliases += holdsItself ? Infinity : 1;
      },
    });
    if (aliases > MOST_ALIASES) return undefined;
    const fields: FrontmatterFields = document.toJS({ maxAliasCount: MOST_ALIASES });

    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));
  } catch (error) {
    // An alias that is unknown or multiplies, or nesting deeper than the stack.
    if (error instanceof ReferenceError || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Reads each key by itself, so that one fault costs no other key. A value that is not YAML is taken as typed. */
function recoverFields(lines: string[], warn: Warn): FrontmatterFields {
  const entries: { key: string; lines: string[] }[] = [];
  for (const line of lines) {
    const [opening = '', key] = KEY_LINE.exec(line) ?? [];
    if (key) entries.push({ key: key.toLowerCase(), lines: [line.slice(opening.length).trim()] });
    else if (/^[\s\]}-]/.test(line)) entries.at(-1)?.lines.push(line.replace(/^[\t\u00a0]+/, '  '));
  }
  if (lines.some((line) => /[:[,-] ?\*\w+ ?(?:[,\]]|$)/.test(line))) {
    warn('frontmatter', 'the YAML aliases in the frontmatter were not expanded. Write their values out.');
  }
  return Object.fromEntries(entries.map((entry) => [entry.key, recoverValue(entry.key, entry.lines)]));
}

function recoverValue(key: string, lines: string[]): unknown {
  const fields = parseYamlFields(`${key}: ${lines.join('\n')}`);
  if (fields && key in fields) return fields[key];
  const [first, ...rest] = lines.map((line) => line.trim());
  if (!first && rest.every((line) => line.startsWith('-'))) return rest.map((line) => line.slice(1).trim());
  return [first, ...rest].join(' ').trim();
}

const TOML_BLOCK = /^\s*\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+[ \t]*(?:\n|$)/;
const TOML_KEY_LINE = /^([\w-]+)[ \t]*=(.*)/;
// Hugo and Zola keep a page's own keys in these tables.
const TOML_TABLES = ['taxonomies', 'extra', 'params'];

/** The TOML frontmatter between `+++` lines at the top of a text, with its values as text, like those of YAML. */
export function readTomlFrontmatter(top: string, warn: Warn): { fields: FrontmatterFields; end: number } | undefined {
  const [whole, block = ''] = TOML_BLOCK.exec(top) ?? [];
  if (whole === undefined) {
    const isUnclosed = /^\s*\+\+\+[ \t]*\n[\w-]+ *=/.test(top);
    if (isUnclosed) warn('frontmatter', 'no `+++` closes the frontmatter, so it was read as text. Add that line.');
    return undefined;
  }
  const values = parseToml(block) ?? recoverValues(block);
  const pairs = [...TOML_TABLES.map((name) => values[name]), values].flatMap((table) =>
    typeof table === 'object' && table ? Object.entries(table) : [],
  );
  if (pairs.length === 0 && block.trim()) return undefined;
  const fields = Object.fromEntries(pairs.map(([key, value]) => [key.toLowerCase(), asText(value)]));
  return { fields, end: whole.length };
}

function parseToml(block: string): FrontmatterFields | undefined {
  try {
    return parse(block);
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

// Reads each line by itself, so that one fault costs no other key. A value that is not TOML is taken as typed.
function recoverValues(block: string): FrontmatterFields {
  const pairs = block.split('\n').flatMap((line) => {
    const [, key, typed = ''] = TOML_KEY_LINE.exec(line.replaceAll('\u00a0', ' ').trim()) ?? [];
    return key ? [[key, parseToml(`value =${typed}`)?.value ?? typed.trim().replace(/^["'“](.*)["'”]$/, '$1')]] : [];
  });
  return Object.fromEntries(pairs);
}

function asText(value: unknown): unknown {
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(asText);
  return typeof value === 'object' ? value : String(value);
}
