import { type Block, outline } from '../../text/outline.ts';
import { countLines } from './lines.ts';

/** A list item, or a run of prose between items and headings. */
export interface TextBlock {
  /** A trimmed span of the text. An item comes with its nested lines and without its bullet. */
  content: string;
  /** The line of the text on which `content` starts, from 1. */
  line: number;
  /** The headings over it, outermost first. */
  headings: string[];
  isItem: boolean;
}

const BULLET = /^\s*(?:[-*+]|\d{1,9}[.)])/;

/** Each top-level list item of a text, and each other run of prose. Headings are in neither. */
export function splitIntoBlocks(text: string): TextBlock[] {
  const starts = outline(text)
    .filter((block) => !block.nested)
    .filter((block, at, all) => block.kind !== 'other' || all[at - 1]?.kind !== 'other');
  let line = 1;
  let counted = 0;
  return starts.flatMap(({ start, kind, headings }: Block, at) => {
    if (kind === 'heading') return [];
    const end = starts[at + 1]?.start ?? text.length;
    const whole = text.slice(start, end);
    const rest = (kind === 'item' ? whole.replace(BULLET, '') : whole).trimStart();
    line += countLines(text, counted, end - rest.length);
    counted = end - rest.length;
    return rest ? [{ content: rest.trimEnd(), line, headings, isItem: kind === 'item' }] : [];
  });
}
