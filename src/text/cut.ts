import { fill, type Span } from './fill.ts';
import { shortHash } from './hash.ts';
import { findMarkupBlocks } from './markup/blocks.ts';
import type { Markup } from './markup/line.ts';
import { addHeadings, type Block, outline } from './outline.ts';
import { splitSections } from './sections.ts';
import { slugify } from './slug.ts';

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
