import { type Line, LONGEST_HEADING, markHeading, markUnderlinedHeadings, splitLines } from './line.ts';

const HASH_HEADING = /^(#{1,6})[ \t\u00a0]+(\S.*)/;
// A few words with a capital and no full stop, such as `Context`, `2. DECISION` or `Options considered:`.
const BARE_HEADING = /^(?:\d{1,2}[.)] )?\p{Lu}[\p{L}/&'-]{0,30}(?: [\p{L}/&'-]{1,30}){0,4}:?$/u;
const FIELD = /^[\p{L} -]{1,30}[:：]\s*\S/u;
const LONGEST_TITLE = 120;

/** The lines of a plain text. Where it marks no section, a short line that opens a paragraph is taken for a heading. */
export function readPlainText(text: string): Line[] {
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
