import { isRule, type Line, LONGEST_HEADING, markHeading, splitLines } from './line.ts';

const HEADING = /^(={1,6}|#{1,6})[ \t\u00a0]+(\S.*)/;
// The delimiters of listings, literal text, passthroughs and comments.
const VERBATIM_DELIMITER = /^(?:[-.+/]{4}|```$)/;
// In the older style, the mark under a heading gives its level.
const UNDERLINES = '=-~^+';

/** The lines of an AsciiDoc document. */
export function readAsciidoc(text: string): Line[] {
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
  const [, marks, words = ''] = HEADING.exec(line.text) ?? [];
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
