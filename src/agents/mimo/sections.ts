import type { Document } from '../../readers/markdown/document.ts';
import { countLines } from '../../text/lines.ts';
import { outline } from '../../text/outline.ts';

/** What stands under one heading, less the template's filler. */
export interface HeadedText {
  /** Outermost first. */
  headings: string[];
  /** An unbroken span, empty where nothing was filled in. */
  content: string;
  line: number;
  hadFiller: boolean;
}

const PLACEHOLDER = /^(?:[-*] )?_?\(none(?: yet)?\)_?$/i;
const ITALIC = /^_[^_].*_$/;
const LONGEST_UNKNOWN_INSTRUCTION = 160;
// How the instructions of MiMo's templates begin.
const INSTRUCTION = new RegExp(
  `^_(?:${[
    'Cross-task facts',
    'Decisions reached through',
    'Description of what',
    'Errors encountered this',
    'Facts learned during',
    'Files actively being',
    'Hard constraints from',
    'Hierarchical view',
    'Major design choices',
    'Runtime state: branch, uncommitted',
    'The single next',
    "This session's specific",
    "User's most recent",
    'What is this project',
    'Writer-curated',
  ].join('|')})`,
);

// A model sometimes writes a section's content in place of its instruction, italics and all. So a line in other
// words than the template's is an instruction only under the title, over a placeholder, or if short and over more text.
function isInstruction(line: string, next: string | undefined, level: number): boolean {
  if (!ITALIC.test(line) || level === 0) return false;
  if (level === 1 || INSTRUCTION.test(line)) return true;
  return next !== undefined && (line.length <= LONGEST_UNKNOWN_INSTRUCTION || PLACEHOLDER.test(next));
}

function withoutFiller(text: string, firstLine: number, level: number): Omit<HeadedText, 'headings'> {
  const lines = text.split('\n');
  const filled = lines.map((line, at) => ({ text: line.trim(), at })).filter((line) => line.text);
  const said = filled.slice(isInstruction(filled[0]?.text ?? '', filled[1]?.text, level) ? 1 : 0);
  const isContent = (line: { text: string }): boolean => !PLACEHOLDER.test(line.text);
  const from = said.find(isContent)?.at ?? lines.length;
  const to = said.findLast(isContent)?.at ?? -1;
  const content = lines.slice(from, to + 1).join('\n');
  return { content: content.trim(), line: firstLine + from, hadFiller: filled.some(({ at }) => at < from || at > to) };
}

// A heading is one line, or two if it is underlined.
const HEADING = /^ {0,3}#.*\n?|^.*\n.*\n?/;

/** The text before the first heading, and the text under each. */
export function splitAtHeadings({ body, line }: Document): HeadedText[] {
  const heads = [{ start: 0, level: 0, headings: [] }, ...outline(body).filter(({ kind }) => kind === 'heading')];
  let nextLine = line;
  return heads.map(({ start, level, headings }, at) => {
    const whole = body.slice(start, heads[at + 1]?.start);
    const text = level === 0 ? whole : whole.replace(HEADING, '');
    const firstLine = nextLine + countLines(whole, 0, whole.length - text.length);
    nextLine += countLines(whole, 0, whole.length);
    return { headings, ...withoutFiller(text, firstLine, level) };
  });
}

export const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);
