import type { FoundBlock } from '../outline.ts';
import type { Line, Markup } from './line.ts';
import { readMarkup } from './read.ts';

const ITEM = /^(?:[-*+.]|\d{1,9}[.)]|#\.)[ \t]/;
// A label belongs to the heading under it: `.. _risks:`, `[[risks]]` or `[#risks]`.
const LABEL = /^(?:\.\. _.*:|\[.*\])$/;

/** Where the headings, list items and paragraphs of a document begin. Code stays with the paragraph before it. */
export function findMarkupBlocks(text: string, markup: Markup): FoundBlock[] {
  const lines = readMarkup(text, markup);
  return lines.flatMap((line, at): FoundBlock[] => {
    const { start, role, level } = line;
    if (role === 'heading') {
      return [{ start: headingStart(lines, at), kind: 'heading', nested: false, level, text: line.text }];
    }
    if (role !== 'prose' || !line.text || LABEL.test(line.text)) return [];
    const isItem = ITEM.test(line.text);
    const above = lines[at - 1];
    if (!isItem && above?.text && above.role === 'prose') return [];
    return [{ start, kind: isItem ? 'item' : 'other', nested: /^\s/.test(line.text), level: 0, text: '' }];
  });
}

// A heading begins at its overline or its label, if it has one.
function headingStart(lines: Line[], at: number): number {
  const isOverlined = lines[at - 1]?.role === 'rule' && lines[at - 2]?.role !== 'heading';
  const top = isOverlined ? at - 1 : at;
  const above = lines[top - 1]?.text ? lines[top - 1] : lines[top - 2];
  return (above && above.role !== 'heading' && LABEL.test(above.text) ? above : (lines[top] as Line)).start;
}
