// Cuts whole sentences out of a text: those that best match a search, or those that a reader points to.

import { flatten } from './display.ts';
import type { Span } from './fill.ts';
import { bestStretch, type Spot, sliceWhole } from './snippet.ts';

// A sentence ends at its mark or at a blank line. A list item, a heading or a table row starts a new one.
const BOUNDARY = /(?<=[^\d\s][.!?]["')*`]{0,2})\s+|(?<=[。！？])|\n\s*\n\s*|\n(?=\s*(?:[-*+#|>]|\d+[.)] ))\s*/g;
/** A longer sentence is a log or code, and is divided at its lines. */
const LONGEST_SENTENCE = 400;
/** What explains a match more often follows it, so a passage grows this much faster forwards. */
const FORWARD_LEAD = 2;

/** The sentences of a text, in order, without the white space between them. */
export function splitSentences(text: string): Span[] {
  return spansBetween(text, { start: 0, end: text.length }, BOUNDARY).flatMap((span) =>
    span.end - span.start > LONGEST_SENTENCE ? spansBetween(text, span, /\s*\n\s*/g) : span,
  );
}

function spansBetween(text: string, { start, end }: Span, gap: RegExp): Span[] {
  const spans: Span[] = [];
  let from = start;
  for (const match of text.slice(start, end).matchAll(gap)) {
    if (start + match.index > from) spans.push({ start: from, end: start + match.index });
    from = start + match.index + match[0].length;
  }
  return from < end ? [...spans, { start: from, end }] : spans;
}

/** Whole sentences of at most `size` characters around the densest match. A sentence that is longer is cut at words. */
export function bestPassage(text: string, spots: Spot[], size: number, sentences = splitSentences(text)): Span {
  if (text.length <= size) return { start: 0, end: text.length };
  const [from, to] = bestStretch(spots, size * 0.7);
  let first = Math.max(
    0,
    sentences.findLastIndex(({ start }) => start <= from),
  );
  let last = first;
  const lengthOf = (a: number, b: number): number =>
    (sentences[b]?.end ?? Number.NaN) - (sentences[a]?.start ?? Number.NaN);
  if (!(lengthOf(first, last) <= size)) return wordsAround(text, from, size);
  const startOfMatch = first;
  while ((sentences[last] as Span).end < to && lengthOf(first, last + 1) <= size) last++;
  const endOfMatch = last;
  for (;;) {
    const [canLead, canFollow] = [lengthOf(first - 1, last) <= size, lengthOf(first, last + 1) <= size];
    const isBehind = lengthOf(first, startOfMatch) * FORWARD_LEAD < lengthOf(endOfMatch, last);
    if (canLead && (isBehind || !canFollow)) first--;
    else if (canFollow) last++;
    else return { start: (sentences[first] as Span).start, end: (sentences[last] as Span).end };
  }
}

function wordsAround(text: string, from: number, size: number): Span {
  let start = Math.max(0, Math.min(from - Math.floor(size / 4), text.length - size));
  let end = start + size;
  if (start > 0) start += text.slice(start, from).search(/\s/) + 1;
  if (end < text.length) end = Math.max(end - 20, text.lastIndexOf(' ', end), start);
  return { start, end };
}

/** A span of a text on one line, with an ellipsis where the text goes on. */
export function formatExcerpt(text: string, { start, end }: Span): string {
  const words = flatten(sliceWhole(text, start, end));
  return words && `${start > 0 ? '…' : ''}${words}${end < text.trimEnd().length ? '…' : ''}`;
}

const LETTER = /[\p{L}\p{N}]/gu;

/**
 * The sentences that a quotation points to, or nothing if it is not in the text. "first words … last words" stands for
 * all that lies between. Only letters and digits are compared, since an excerpt is flattened and a model retypes it.
 */
export function findPassage(text: string, quotation: string): Span | undefined {
  const offsets: number[] = [];
  let letters = '';
  for (const { 0: letter, index } of text.matchAll(LETTER)) {
    letters += letter.toLowerCase();
    while (offsets.length < letters.length) offsets.push(index);
  }
  const parts = quotation.split(/…|\.{3}/).flatMap(
    (part) =>
      part
        .match(LETTER)
        ?.map((each) => each.toLowerCase())
        .join('') ?? [],
  );
  const span = findShortest(letters, parts);
  if (!span) return undefined;
  const sentences = splitSentences(text);
  const [first, last] = [span.start, span.end - 1].map((at) =>
    sentences.findLast((each) => each.start <= (offsets[at] ?? -1)),
  );
  return first && last && { start: first.start, end: last.end };
}

// The shortest span that holds the parts in order. A few first words often stand in a text more than once.
function findShortest(letters: string, [opening, ...others]: string[]): Span | undefined {
  if (!opening) return undefined;
  let shortest: Span | undefined;
  for (let start = letters.indexOf(opening); start >= 0; start = letters.indexOf(opening, start + 1)) {
    let end = start + opening.length;
    for (const part of others) {
      const at = letters.indexOf(part, end);
      if (at < 0) return shortest;
      end = at + part.length;
    }
    if (!shortest || end - start < shortest.end - shortest.start) shortest = { start, end };
  }
  return shortest;
}
