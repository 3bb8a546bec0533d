import type { Line, Markup } from '../../text/markup.ts';
import { readMarkup } from '../../text/markup.ts';

// A status, a date or a link to a successor is looked for this far into a record, and into each of its lines.
const REACH_CHARACTERS = 200_000;
const LONGEST_LINE = 2000;

type Rewrite = [pattern: RegExp, markdown: string];

// `:Status: Accepted` is a field in reStructuredText and an attribute in AsciiDoc.
const FIELD: Rewrite = [/^\s*:([^:`]{1,40}):(?=\s|$)/, '$1:'];

const REWRITES: Record<Markup, Rewrite[]> = {
  rst: [
    FIELD,
    [/^\s*\.\. [\w-]+::/, ''],
    [/(?::[\w:]{1,20}:)?`([^`<]{0,200})<([^`>]{1,400})>`_{0,2}/g, '[$1]($2)'],
    [/:(?:doc|ref|any):`([^`]{1,400})`/g, '[$1]($1)'],
    [/`([^`]{1,200})`_{1,2}/g, '$1'],
    [/^\s*\+[-=+]+$/, ''],
  ],
  asciidoc: [
    FIELD,
    [/^([^:]{1,40})::(?=\s|$)/, '$1:'],
    [/^\.(?=\p{L})/u, '###### '],
    [/^v\d[\w.]*, (\d{4}-\d\d-\d\d).*/, 'Date: $1'],
    [/\b(?:(?:xref|link):|(?=https?:))([^\s[]{1,400})\[\[?([^\]]{0,200})\]{1,2}/g, '[$2]($1)'],
    [/<<([^,<>]{1,400})(?:,([^<>]{0,200}))?>>/g, '[$2]($1)'],
    [/\[\.?line-through\][#*]([^#*]{1,400})[#*]/g, '~~$1~~'],
    [/^\[[^\]]*\]\]?$|^={4,}$/, ''],
    [/^(?:\d+[+*])?[ahs]\|/, '|'],
  ],
  text: [],
};

/**
 * A record's lines, spelled as Markdown whatever its format, so that one set of rules finds its status and date.
 * Code and comments are left out, because that is where templates keep their examples of `Superseded by`.
 */
export function readProse(body: string, markup: Markup | undefined): string[] {
  const reach = body.slice(0, REACH_CHARACTERS);
  if (!markup) return markdownProse(reach).map(tidyLine);
  const lines = readMarkup(reach, markup).flatMap((line) => asMarkdown(line, markup));
  return markup === 'asciidoc' ? rewriteAsciidocTables(lines) : lines;
}

const tidyLine = (line: string): string => line.slice(0, LONGEST_LINE).replaceAll('\u00a0', ' ').trimEnd();

function markdownProse(text: string): string[] {
  let fence: string | undefined;
  const visible = removeComments(removeComments(text, '<!--', '-->'), '{/*', '*/}');
  return visible.split('\n').filter((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line.slice(0, 100))?.[1];
    const isCode = fence !== undefined || mark !== undefined;
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    return !isCode;
  });
}

function removeComments(text: string, opening: string, closing: string): string {
  const [first = '', ...commented] = text.split(opening);
  const afterClosing = (part: string): string =>
    part.includes(closing) ? part.slice(part.indexOf(closing) + closing.length) : part;
  return first + commented.map(afterClosing).join('');
}

function asMarkdown({ role, level, text }: Line, markup: Markup): string[] {
  if (role === 'heading') return [`${'#'.repeat(level)} ${tidyLine(text)}`];
  if (role !== 'prose') return [];
  return [REWRITES[markup].reduce((line, [pattern, markdown]) => line.replace(pattern, markdown), tidyLine(text))];
}

// An AsciiDoc table may give each cell a line of its own, with blank lines between its rows.
function rewriteAsciidocTables(lines: string[]): string[] {
  const stretches = lines.join('\n').split(/^\|={3,}$/m);
  return stretches.flatMap((stretch, at) => (at % 2 === 0 ? stretch.split('\n') : tableRows(stretch.trim())));
}

function tableRows(table: string): string[] {
  const hasRowPerLine = (group: string): boolean => /^\|.*\|/.test(group);
  const [header = '', ...rows] = table
    .split(/\n{2,}/)
    .flatMap((group) => (hasRowPerLine(group) ? group.split('\n') : tidyLine(group.replaceAll('\n', ' '))));
  return [header, '|---|', ...rows];
}

const HEADER_LINES = 40;
const COLUMN_NAME = /^(?:date|status|deciders|authors?|owners?)$/i;

/** What a record gives under a label such as `Status`: in a section of that name, or in a line or table at its top. */
export function findLabelledValues(lines: string[], label: RegExp): string[] {
  const pattern = new RegExp(String.raw`^(?:${label.source})[ \t*]*(?:$|[:：|](.*))`, 'i');
  for (const [at, line] of lines.entries()) {
    const isHeading = line.startsWith('#') || isUnderline(lines[at + 1]);
    const match = isHeading || at < HEADER_LINES ? pattern.exec(stripLineMarkup(line)) : null;
    if (!match) continue;
    const value = (match[1] ?? '').replace(/\|.*/, '').trim();
    if (COLUMN_NAME.test(value)) break;
    return value ? [value] : sectionAfter(lines, at);
  }
  return cellUnder(lines.slice(0, HEADER_LINES), pattern);
}

const stripLineMarkup = (line: string): string => line.replace(/^[\s>#|*+-]+/, '').replace(/\*\*|__/g, '');

const isUnderline = (line: string | undefined): boolean => /^(?:={3,}|-{3,})\s*$/.test(line ?? '');

function sectionAfter(lines: string[], heading: number): string[] {
  const rest = lines.slice(heading + (isUnderline(lines[heading + 1]) ? 2 : 1));
  const end = rest.findIndex((line, at) => /^#{1,6} /.test(line) || (line.trim() && isUnderline(rest[at + 1])));
  return rest.slice(0, end < 0 ? undefined : end).filter((line) => line.trim());
}

// The cell under a label in a table's first row.
function cellUnder(lines: string[], pattern: RegExp): string[] {
  const rule = lines.findIndex((line) => /^\|[\s|:-]+$/.test(line));
  const column = lines[rule - 1]?.split('|').findIndex((cell) => pattern.test(stripLineMarkup(cell))) ?? -1;
  const value = lines[rule + 1]?.split('|')[column]?.trim();
  return value ? [value] : [];
}
