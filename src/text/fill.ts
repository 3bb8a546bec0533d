import { PIECE_CHARACTERS } from '../contract/limits.ts';
import type { Block } from './outline.ts';

/** A stretch of a text, with the blocks that begin in it. */
export interface Stretch {
  start: number;
  end: number;
  blocks: Block[];
}

export interface Span {
  start: number;
  end: number;
}

// A piece ends sooner than this only to keep the next block whole.
const SHORTEST = 300;
// Each finds the last break of its kind: after a paragraph, a line, a sentence, a word.
const BREAKS = [/^.*\n[ \t\r]?\n/s, /^.*\n/s, /^.*(?:[.!?]["')]?\s|[。！？])/s, /^.*\s/s];

/** Cuts a stretch into trimmed spans, each as full as the best boundary within its reach allows. */
export function fill(text: string, { start, end, blocks }: Stretch): Span[] {
  const spans: Span[] = [];
  const last = trimmedEnd(text, start, end);
  let ahead = 0;
  for (let from = trimmedStart(text, start); from < last; ) {
    while ((blocks[ahead]?.start ?? last) <= from) ahead++;
    const fits = last - from <= PIECE_CHARACTERS;
    const to = fits ? last : (blockBreak(findNearbyBlocks(blocks, ahead, from), from, last) ?? textBreak(text, from));
    spans.push({ start: from, end: trimmedEnd(text, from, to) });
    from = trimmedStart(text, to);
  }
  return spans;
}

/** Where the text ends between `start` and `end`, white space aside. */
export const trimmedEnd = (text: string, start: number, end: number): number =>
  start + text.slice(start, end).trimEnd().length;

function trimmedStart(text: string, from: number): number {
  const visible = /\S/g;
  visible.lastIndex = from;
  return visible.exec(text)?.index ?? text.length;
}

// The block in which a piece starts, and those that begin within two pieces of it.
function findNearbyBlocks(blocks: Block[], ahead: number, from: number): Block[] {
  let to = ahead;
  while ((blocks[to]?.start ?? Number.POSITIVE_INFINITY) <= from + 2 * PIECE_CHARACTERS + 4) to++;
  return blocks.slice(Math.max(ahead - 1, 0), to);
}

// Between outer blocks if possible, else between nested ones. A heading stays with what follows it where it can.
function blockBreak(blocks: Block[], from: number, last: number): number | undefined {
  const isInReach = ({ start }: Block): boolean => start > from && start <= from + PIECE_CHARACTERS;
  for (const peers of [blocks.filter((block) => !block.nested), blocks]) {
    const at = peers.findLastIndex(isInReach);
    const block = peers[at];
    if (!block) continue;
    const heading = peers[at - 1]?.kind === 'heading' ? peers[at - 1] : undefined;
    if (heading && heading.start - from >= SHORTEST) return heading.start;
    // Two line ends may lie between a block and the next.
    const blockFits = (peers[at + 1]?.start ?? last) - block.start <= PIECE_CHARACTERS + 2;
    if (blockFits || block.start - from >= SHORTEST) return block.start;
  }
  return undefined;
}

function textBreak(text: string, from: number): number {
  const reach = text.slice(from, from + PIECE_CHARACTERS);
  if (text[from + PIECE_CHARACTERS] === '\n') return from + reach.length;
  for (const pattern of BREAKS) {
    const length = pattern.exec(reach)?.[0].length ?? 0;
    if (length >= SHORTEST) return from + length;
  }
  return from + reach.length - (/[\ud800-\udbff]/.test(reach.slice(-1)) ? 1 : 0);
}
