import { PIECE_CHARACTERS } from '../contract/limits.ts';
import { type Stretch, trimmedEnd } from './fill.ts';
import type { Block } from './outline.ts';

/** A stretch that is named after one heading. */
export interface Section extends Stretch {
  heading: Block | undefined;
}

// A section that says less than this under its heading means little alone.
const TINY_CHARACTERS = 40;

/** A text's sections. One that is too long for a piece has no heading left to be divided at. */
export function splitSections(text: string, blocks: Block[]): Section[] {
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
