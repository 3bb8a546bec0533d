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

export function markHeading(line: Line, level: number, words: string = line.text): void {
  Object.assign(line, { role: 'heading', level: Math.min(level, 6), text: words.trim() });
}

/** Whether a line is one punctuation mark, repeated. */
export const isRule = (text: string): boolean =>
  text.length >= 3 && /^[=~^"'`#*+_:./<>-]/.test(text) && text === text.charAt(0).repeat(text.length);

/** Marks the headings that are underlined, and perhaps overlined. Each new style of line is one level deeper. */
export function markUnderlinedHeadings(lines: Line[]): void {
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
