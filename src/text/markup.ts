import type { FoundBlock } from './outline.ts';

/** The formats other than Markdown in which a document may be written. */
export type Markup = 'rst' | 'asciidoc' | 'text';

/** One line of such a document, and the part that it plays. */
export interface Line {
  /** The offset at which it begins. */
  start: number;
  /** The line as it is written. For a heading, only its words. */
  text: string;
  /** `verbatim` is code or a comment, and `rule` is the line under or over a heading. */
  role: 'prose' | 'heading' | 'verbatim' | 'rule';
  /** From 1 to 6 for a heading, else 0. */
  level: number;
}

/**
 * Tells a document's headings, prose and code apart, line by line. The full parsers of these formats are not used:
 * only these three roles are needed, with the exact offset of each line.
 */
export const readMarkup = (text: string, markup: Markup): Line[] =>
  ({ rst: readRst, asciidoc: readAsciidoc, text: readPlainText })[markup](text);

const ITEM = /^(?:[-*+.]|\d{1,9}[.)]|#\.)[ \t]/;
// A label belongs to the heading under it: `.. _risks:`, `[[risks]]` or `[#risks]`.
const LABEL = /^(?:\.\. _.*:|\[.*\])$/;

/** Where the headings, list items and paragraphs of a document begin. Code stays with the paragraph before it. */
export function findMarkupBlocks(text: string, markup: Markup): FoundBlock[] {
  const lines = readMarkup(text, markup);
  return lines.flatMap((line, at): FoundBlock[] => {
    const { start, role, level } = line;
    if (role === 'heading') {
      return [{ start: headingStart(lines, at) ?? start, kind: 'heading', nested: false, level, text: line.text }];
    }
    if (role !== 'prose' || !line.text || LABEL.test(line.text)) return [];
    const isItem = ITEM.test(line.text);
    const above = lines[at - 1];
    if (!isItem && above?.text && above.role === 'prose') return [];
    return [{ start, kind: isItem ? 'item' : 'other', nested: /^\s/.test(line.text), level: 0, text: '' }];
  });
}

// A heading begins at its overline or its label, if it has one.
function headingStart(lines: Line[], at: number): number | undefined {
  const isOverlined = lines[at - 1]?.role === 'rule' && lines[at - 2]?.role !== 'heading';
  const top = isOverlined ? at - 1 : at;
  const above = lines[top - 1]?.text ? lines[top - 1] : lines[top - 2];
  return (above && above.role !== 'heading' && LABEL.test(above.text) ? above : lines[top])?.start;
}

// This bounds the memory that one document may cost. What lies beyond counts as part of the last block.
const MOST_LINES = 200_000;

export const LONGEST_HEADING = 500;

/** The lines of a text with LF line ends, each taken for prose. */
export function splitLines(text: string): Line[] {
  let next = 0;
  return text.split('\n', MOST_LINES).map((line) => {
    const start = next;
    next += line.length + 1;
    return { start, text: line.trimEnd(), role: 'prose', level: 0 };
  });
}

function markHeading(line: Line, level: number, words: string = line.text): void {
  Object.assign(line, { role: 'heading', level: Math.min(level, 6), text: words.trim() });
}

/** Whether a line is one punctuation mark, repeated. */
export const isRule = (text: string): boolean =>
  text.length >= 3 && /^[=~^"'`#*+_:./<>-]/.test(text) && text === text.charAt(0).repeat(text.length);

/** Marks the headings that are underlined, and perhaps overlined. Each new style of line is one level deeper. */
function markUnderlinedHeadings(lines: Line[]): void {
  const styles: string[] = [];
  lines.forEach((line, at) => {
    const [above, below] = [lines[at - 1], lines[at + 1]];
    if (line.role !== 'prose' || below?.role !== 'prose' || !isRule(below.text)) return;
    if (!line.text || line.text.length > LONGEST_HEADING || isRule(line.text)) return;
    const isOverlined = above?.role === 'prose' && above.text === below.text;
    const opensBlock = !above?.text || above.role !== 'prose' || above.text.startsWith('.. ');
    if (!isOverlined && (!opensBlock || /^\s/.test(line.text))) return;
    const style = below.text.slice(0, isOverlined ? 2 : 1);
    if (!styles.includes(style)) styles.push(style);
    markHeading(line, styles.indexOf(style) + 1);
    below.role = 'rule';
    if (isOverlined) above.role = 'rule';
  });
}

const DIRECTIVE = /^\.\. +([\w:-]+?) ?::(?: |$)/;
const CODE_DIRECTIVE = /^(?:code|code-block|sourcecode|literalinclude|parsed-literal|raw|math|mermaid|uml|graphviz)$/;

/** The lines of a reStructuredText document. */
function readRst(text: string): Line[] {
  const lines = splitLines(text);
  // While code or a comment lasts, this is the indentation of the line that opened it.
  let opener: number | undefined;
  for (const line of lines) {
    const words = line.text.trimStart();
    const indent = line.text.length - words.length;
    if (opener !== undefined && (!words || indent > opener)) {
      line.role = 'verbatim';
    } else if (/^\.\.(?: |$)/.test(words)) {
      // Other directives, such as `note`, hold prose.
      const name = DIRECTIVE.exec(words.slice(0, 100))?.[1];
      opener = name === undefined || CODE_DIRECTIVE.test(name) ? indent : undefined;
      if (opener !== undefined) line.role = 'verbatim';
    } else {
      opener = words.endsWith('::') ? indent : undefined;
    }
  }
  markUnderlinedHeadings(lines);
  return lines;
}

const ASCIIDOC_HEADING = /^(={1,6}|#{1,6})[ \t\u00a0]+(\S.*)/;
// The delimiters of listings, literal text, passthroughs and comments.
const VERBATIM_DELIMITER = /^(?:[-.+/]{4}|```$)/;
// In the older style, the mark under a heading gives its level.
const UNDERLINES = '=-~^+';

/** The lines of an AsciiDoc document. */
function readAsciidoc(text: string): Line[] {
  const lines = splitLines(text);
  let closing: string | undefined;
  lines.forEach((line, at) => {
    if (line.role === 'rule') return;
    const delimiter = line.text.startsWith('```') ? '```' : line.text;
    if (closing !== undefined) {
      line.role = 'verbatim';
      if (line.text === closing) closing = undefined;
    } else if (VERBATIM_DELIMITER.test(delimiter) && isRule(delimiter)) {
      line.role = 'verbatim';
      closing = delimiter;
    } else if (line.text.startsWith('//')) {
      line.role = 'verbatim';
    } else if (line.text.length <= LONGEST_HEADING) {
      markIfHeading(line, lines[at + 1]);
    }
  });
  return lines;
}

function markIfHeading(line: Line, below: Line | undefined): void {
  const [, marks, words = ''] = ASCIIDOC_HEADING.exec(line.text) ?? [];
  if (marks) {
    markHeading(line, marks.length, words.replace(/ =+$/, ''));
  } else if (below && isUnderlined(line.text, below.text)) {
    markHeading(line, UNDERLINES.indexOf(below.text.charAt(0)) + 1);
    below.role = 'rule';
  }
}

// Only its length tells an underline from the start of a block.
const isUnderlined = (words: string, below: string): boolean =>
  /^[\p{L}\p{N}]/u.test(words) &&
  isRule(below) &&
  UNDERLINES.includes(below.charAt(0)) &&
  Math.abs(words.length - below.length) <= 1;

const HASH_HEADING = /^(#{1,6})[ \t\u00a0]+(\S.*)/;
// A few words with a capital and no full stop, such as `Context`, `2. DECISION` or `Options considered:`.
const BARE_HEADING = /^(?:\d{1,2}[.)] )?\p{Lu}[\p{L}/&'-]{0,30}(?: [\p{L}/&'-]{1,30}){0,4}:?$/u;
const FIELD = /^[\p{L} -]{1,30}[:：]\s*\S/u;
const LONGEST_TITLE = 120;

/** The lines of a plain text. Where it marks no section, a short line that opens a paragraph is taken for a heading. */
function readPlainText(text: string): Line[] {
  const lines = splitLines(text);
  markUnderlinedHeadings(lines);
  for (const line of lines) {
    const [, marks, words] = (line.text.length <= LONGEST_HEADING && HASH_HEADING.exec(line.text)) || [];
    if (marks) markHeading(line, marks.length, words);
  }
  markTitle(lines);
  if (!lines.slice(2).some(({ role }) => role === 'heading')) markBareHeadings(lines);
  return lines;
}

// The first line is the title if it says so, or if it is short and no sentence runs on from it.
function markTitle([first, second]: Line[]): void {
  if (first?.role !== 'prose' || first.text.length > LONGEST_TITLE) return;
  const named = /^title[ \t]*:(.+)/i.exec(first.text)?.[1];
  const standsAlone = second !== undefined && (second.text === '' || FIELD.test(second.text));
  if (named || (standsAlone && !/^(?:status|date)\b|\.$/i.test(first.text))) markHeading(first, 1, named);
}

function markBareHeadings(lines: Line[]): void {
  // The first words of a section, such as `Accepted`, are its text however short they are.
  let isSectionEmpty = false;
  lines.forEach((line, at) => {
    if (line.role !== 'prose' || !line.text) return;
    const isHeading = !isSectionEmpty && !lines[at - 1]?.text && BARE_HEADING.test(line.text.replaceAll('\u00a0', ' '));
    if (isHeading) markHeading(line, 2, line.text.replace(/:$/, ''));
    isSectionEmpty = isHeading;
  });
}
