import { flatten } from './display.ts';
import { tokenize, wordsOf } from './tokens.ts';

/** What a search looked for: an exact string, or stored words. The forms of one word share a key. */
export interface Sought {
  words: ReadonlyMap<string, { key: string; weight: number }>;
  literal?: string | undefined;
}

export interface Spot {
  start: number;
  end: number;
  key: string;
  weight: number;
}

const MOST_SPOTS = 2000;

/** Gives the places in a text that some searches matched, in order. An identifier is there once for each part that did. */
export type SpotFinder = (text: string) => Spot[];

export function createSpotFinder(searches: Sought[]): SpotFinder {
  const byWords = searches.filter(({ literal }) => !literal);
  // Spares most of a text the tokenizer: a chunk of plain ASCII can only match a word whose letters it holds.
  const starts = byWords.flatMap(({ words }) =>
    [...words.keys()].flatMap((word) => /[a-z0-9]{1,5}/.exec(word)?.[0] ?? []),
  );
  const sieve = new RegExp([...new Set(starts), "'t", '[^\\0-~]'].join('|'), 'gi');
  const known = new Map<string, Spot[]>();

  function findWords(text: string): Spot[] {
    const spots: Spot[] = [];
    sieve.lastIndex = 0;
    for (let hit = sieve.exec(text); hit && spots.length < MOST_SPOTS * byWords.length; hit = sieve.exec(text)) {
      let from = hit.index;
      let to = from + 1;
      while (from > 0 && text.charCodeAt(from - 1) > 32) from--;
      while (to < text.length && text.charCodeAt(to) > 32) to++;
      sieve.lastIndex = to;
      const chunk = text.slice(from, to);
      const inChunk = known.get(chunk) ?? findInChunk(chunk, byWords);
      known.set(chunk, inChunk);
      for (const { start, end, key, weight } of inChunk)
        spots.push({ start: from + start, end: from + end, key, weight });
    }
    return spots.slice(0, MOST_SPOTS * byWords.length);
  }
  if (byWords.length === searches.length) return findWords;
  return (text) =>
    [...findWords(text), ...searches.flatMap(({ literal }) => (literal ? findLiteral(text, literal) : []))].sort(
      (a, b) => a.start - b.start,
    );
}

function findInChunk(chunk: string, searches: Sought[]): Spot[] {
  const spots: Spot[] = [];
  for (const token of tokenize(chunk)) {
    const own = wordsOf(token);
    for (const { words } of searches) {
      for (const word of own) {
        const found = words.get(word);
        if (found) spots.push({ start: token.start, end: token.end, key: found.key, weight: found.weight });
      }
    }
  }
  return spots;
}

function findLiteral(text: string, literal: string): Spot[] {
  const spots: Spot[] = [];
  for (
    let at = text.indexOf(literal);
    at >= 0 && spots.length < MOST_SPOTS;
    at = text.indexOf(literal, at + literal.length)
  ) {
    spots.push({ start: at, end: at + literal.length, key: literal, weight: 1 });
  }
  return spots;
}

/** About `size` characters of a text on one line, from the place that holds the most of what was sought. */
export function snippetOf(text: string, spots: Spot[], size: number): string {
  if (size <= 0) return '';
  if (text.length <= size) return flatten(text);
  const [first, last] = bestStretch(spots, size * 0.8);
  const lead = Math.max(0, Math.floor((size - (last - first)) / 3));
  let start = Math.max(0, Math.min(first - lead, text.length - size));
  let end = start + size;
  if (start > 0) start += text.slice(start, first).search(/\s/) + 1;
  if (end < text.length) end = Math.max(last, end - 20, text.lastIndexOf(' ', end));
  end = Math.min(end, start + size);
  return `${start > 0 ? '…' : ''}${flatten(sliceWhole(text, start, end))}${end < text.length ? '…' : ''}`;
}

/** The stretch of at most `size` characters whose distinct matches weigh most; of equal ones, the tightest. */
export function bestStretch(spots: Spot[], size: number): [number, number] {
  let best = { weight: 0, start: 0, end: 0 };
  const lastByKey = new Map<string, number>();
  const previous = spots.map(({ key }, at) => {
    const last = lastByKey.get(key) ?? -1;
    lastByKey.set(key, at);
    return last;
  });
  spots.forEach(({ start }, from) => {
    let weight = 0;
    for (let at = from; at < spots.length; at++) {
      const spot = spots[at] as Spot;
      if (at > from && spot.end - start > size) break;
      const isRepeat = (previous[at] as number) >= from;
      if (isRepeat) continue;
      weight += spot.weight;
      const gain = weight - best.weight;
      if (gain > 1e-9 || (gain > -1e-9 && spot.end - start < best.end - best.start))
        best = { weight, start, end: spot.end };
    }
  });
  return [best.start, best.end];
}

/** A slice that splits no surrogate pair. */
export const sliceWhole = (text: string, start: number, end: number): string =>
  text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');

/** A text of at most `size` characters, with an ellipsis if it was cut. */
export const clip = (text: string, size: number): string =>
  text.length <= size ? text : size <= 0 ? '' : `${sliceWhole(text, 0, size - 1)}…`;

/** The start of a text's first line, verbatim, to stand in for a title. */
export function openingWords(text: string, size = 80): string {
  const line = /\S.*/.exec(text)?.[0].trimEnd() ?? '';
  if (line.length <= size) return line;
  const space = line.lastIndexOf(' ', size);
  return sliceWhole(line, 0, space > size / 2 ? space : size);
}

/** The words of the Markdown heading that opens a text. */
export const openingHeading = (text: string): string | undefined => /^#{1,6}[ \t]+(\S.*)/.exec(text)?.[1]?.trimEnd();
