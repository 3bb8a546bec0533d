import type { Warn } from './warn.ts';
import { type FrontmatterFields, KEY_LINE, parseYamlFields, recoverFields } from './yaml-fields.ts';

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
  /^(?:id|type|title|name|description|tags?|importance|confidence|paths?|supersede[\w -]{1,5}|status|updated(?:_at)?|date|modified|created(?:_at)?)[ \t]*:/i;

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
