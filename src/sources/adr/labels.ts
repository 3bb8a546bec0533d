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
