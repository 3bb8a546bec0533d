import { PIECE_CHARACTERS } from '../contract/limits.ts';
import { fill, type Span, type Stretch, trimmedEnd } from './fill.ts';
import { shortHash } from './hash.ts';
import type { Markup } from './markup.ts';
import { findMarkupBlocks } from './markup.ts';
import { addHeadings, type Block, outline } from './outline.ts';
import { slugify } from './spelling.ts';

/** A trimmed span of a text. Only white space lies between one piece and the next. */
export interface Piece extends Span {
  /** Its name, unique in the text: the `part` of `id#part`. */
  part: string;
  /** The headings over it, verbatim, outermost first. */
  headings: string[];
}

const LONGEST_SLUG = 32;
const OPENING = 200;

/** Cuts a long text into pieces: a note by its sections or, with `pack`, a message into as few as possible. */
export function cut(text: string, { pack, markup }: { pack: boolean; markup?: Markup | undefined }): Piece[] {
  const blocks = markup ? addHeadings(findMarkupBlocks(text, markup)) : outline(text);
  return pack ? numberedPieces(text, blocks) : namedPieces(text, blocks);
}

function numberedPieces(text: string, blocks: Block[]): Piece[] {
  let ahead = 0;
  return fill(text, { start: 0, end: text.length, blocks }).map((span, at) => {
    while ((blocks[ahead]?.start ?? text.length) <= span.start) ahead++;
    return { ...span, part: String(at + 1), headings: blocks[ahead - 1]?.headings ?? [] };
  });
}

function namedPieces(text: string, blocks: Block[]): Piece[] {
  const counts = new Map<string, number>();
  return splitSections(text, blocks).flatMap((section) => {
    const headings = section.heading?.headings ?? [];
    const stem = chooseBaseName(headings, counts);
    const spans = fill(text, section);
    // Where the heading does not tell pieces apart, their text does. A number would pass to other text after an edit.
    const nameOf = ({ start, end }: Span): string =>
      stem && spans.length === 1
        ? stem
        : [stem, shortHash(text.slice(start, Math.min(end, start + OPENING))).slice(-4)].filter(Boolean).join('-');
    if (spans.length > 1) counts.set(stem, counts.get(stem) ?? 1);
    return spans.map((span) => ({ ...span, part: nextName(nameOf(span), counts), headings }));
  });
}

// A repeated heading is told apart by the one above it, which holds better than a number when other sections grow.
function chooseBaseName(headings: string[], counts: Map<string, number>): string {
  const own = slugify(headings.at(-1) ?? '', LONGEST_SLUG);
  const parent = own && counts.has(own) ? slugify(headings.at(-2) ?? '', LONGEST_SLUG) : '';
  return parent ? `${parent}-${own}` : own;
}

// `decision`, `decision-2`, and so on. `counts` holds every name and stem in use.
function nextName(stem: string, counts: Map<string, number>): string {
  for (let count = (counts.get(stem) ?? 0) + 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (counts.has(name)) continue;
    counts.set(name, 1).set(stem, count);
    return name;
  }
}

/** A stretch that is named after one heading. */
interface Section extends Stretch {
  heading: Block | undefined;
}

// A section that says less than this under its heading means little alone.
const TINY_CHARACTERS = 40;

/** A text's sections. One that is too long for a piece has no heading left to be divided at. */
function splitSections(text: string, blocks: Block[]): Section[] {
  const heading = blocks[0]?.kind === 'heading' ? blocks[0] : undefined;
  return joinTiny(text, divideAtHeadings(text, { start: 0, end: text.length, blocks, heading }));
}

const fits = (text: string, start: number, end: number): boolean =>
  trimmedEnd(text, start, end) - start <= PIECE_CHARACTERS;

// At the highest level of heading, and again within each section that is still too long.
function divideAtHeadings(text: string, whole: Section): Section[] {
  if (fits(text, whole.start, whole.end)) return [whole];
  const inner = whole.blocks.slice(1).filter((block) => block.kind === 'heading');
  if (inner.length === 0) return [whole];
  const level = inner.reduce((highest, block) => Math.min(highest, block.level), 6);
  let section: Section = { ...whole, blocks: [] };
  const sections = [section];
  for (const block of whole.blocks) {
    if (block.level === level && section.blocks.length > 0) {
      section.end = block.start;
      section = { start: block.start, end: whole.end, blocks: [], heading: block };
      sections.push(section);
    }
    section.blocks.push(block);
  }
  return sections.flatMap((part) => divideAtHeadings(text, part));
}

function isTiny(text: string, { start, end, blocks, heading }: Section): boolean {
  const body = heading ? (blocks[1]?.start ?? start + text.slice(start, end).search(/\n|$/)) : start;
  return trimmedEnd(text, body, end) - body < TINY_CHARACTERS;
}

// Tiny sections join the one after them, or the one before if they close a chapter. The host keeps its name.
function joinTiny(text: string, sections: Section[]): Section[] {
  const joined: Section[] = [];
  let waiting: Section | undefined;
  const settle = (tiny: Section): void => {
    const before = joined.at(-1);
    if (before && canJoin(text, before, tiny)) append(before, tiny);
    else joined.push(tiny);
  };
  for (const section of sections) {
    const tiny = isTiny(text, section);
    const closesChapter = joined.length > 0 && (section.heading?.level ?? 0) < (waiting?.heading?.level ?? 0);
    if (waiting && (closesChapter || !canJoin(text, waiting, section))) {
      settle(waiting);
      waiting = undefined;
    }
    const run = waiting ? append(waiting, section) : section;
    waiting = tiny ? run : undefined;
    if (!tiny) joined.push({ ...run, heading: section.heading });
  }
  if (waiting) settle(waiting);
  return joined;
}

// Joining must not cut a section that fitted. One that is cut anyway can take a short opening.
const canJoin = (text: string, first: Section, second: Section): boolean =>
  fits(text, first.start, second.end) ||
  (first.end - first.start < PIECE_CHARACTERS / 4 && !fits(text, second.start, second.end));

function append(section: Section, next: Section): Section {
  section.end = next.end;
  for (const block of next.blocks) section.blocks.push(block);
  return section;
}
