import MarkdownIt, { type Token } from 'markdown-it';
import { countLines } from './lines.ts';

/** Where a Markdown block begins. It lasts until the next block that is nested no deeper. */
export interface Block {
  /** The offset of its first line. */
  start: number;
  kind: 'heading' | 'item' | 'other';
  /** It lies inside a list item. */
  nested: boolean;
  /** From 1 to 6 for a heading, else 0. */
  level: number;
  /** The headings over it, outermost first. A heading is the last of its own. */
  headings: string[];
}

// The parser's memory grows with its input, so it is given one window at a time.
const WINDOW_CHARACTERS = 256 * 1024;
// The lines and tokens that one text may cost. What lies beyond counts as part of the last block.
const BUDGET = 600_000;
const LONGEST_HEADING = 500;

// Quotes and link definitions read as paragraphs: nothing is cut inside them, and their rules look far ahead.
const parser = new MarkdownIt('commonmark', { html: false }).disable(['blockquote', 'reference']);

/** A block before the headings over it are known. `text` is the words of a heading. */
export type FoundBlock = Omit<Block, 'headings'> & { text: string };

/** The blocks of a text, in order. A list appears as its items. */
export function outline(text: string): Block[] {
  return addHeadings(findBlocks(text));
}

/** Gives each block the headings over it. */
export function addHeadings(blocks: FoundBlock[]): Block[] {
  let trail: FoundBlock[] = [];
  let headings: string[] = [];
  return blocks.map((found) => {
    const { start, kind, nested, level } = found;
    if (kind === 'heading') {
      trail = [...trail.filter((over) => over.level < level), found];
      headings = trail.map((over) => over.text);
    }
    return { start, kind, nested, level, headings };
  });
}

function findBlocks(text: string): FoundBlock[] {
  const blocks: FoundBlock[] = [];
  for (let from = 0, spent = 0; from < text.length && spent < BUDGET; ) {
    const window = text.slice(from, from + WINDOW_CHARACTERS);
    const { found, cost } = parseWindow(window, from);
    spent += cost;
    from = from + window.length < text.length ? resumePoint(window, from, found) : text.length;
    for (const block of found) if (block.start < from) blocks.push(block);
  }
  return blocks;
}

// A window's last block may be cut short, so the next window starts with it, unless that would gain too little.
function resumePoint(window: string, from: number, found: FoundBlock[]): number {
  const lastBlock = (found.findLast((block) => !block.nested)?.start ?? from) - from;
  const points = [lastBlock, window.lastIndexOf('\n') + 1];
  return from + (points.find((point) => point > window.length / 2) ?? window.length);
}

function parseWindow(window: string, offset: number): { found: FoundBlock[]; cost: number } {
  const tokens: Token[] = [];
  // A space stands in for each carriage return, so that offsets hold.
  parser.block.parse(window.replaceAll('\r', ' '), parser, {}, tokens);
  const starts = lineStarts(window);
  const found: FoundBlock[] = [];
  tokens.forEach((token, at) => {
    if (!token.map || token.type === 'inline' || token.type.endsWith('_list_open')) return;
    const start = offset + (starts[token.map[0]] ?? 0);
    if (found.at(-1)?.start !== start) found.push(toBlock(token, tokens[at + 1]?.content ?? '', start));
  });
  return { found, cost: tokens.length + starts.length };
}

function toBlock({ type, tag, level: depth }: Token, text: string, start: number): FoundBlock {
  if (type === 'heading_open' && depth === 0 && text.length <= LONGEST_HEADING && !text.includes('\n')) {
    return { start, kind: 'heading', nested: false, level: Number(tag.slice(1)), text };
  }
  return { start, kind: type === 'list_item_open' ? 'item' : 'other', nested: depth > 1, level: 0, text: '' };
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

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
