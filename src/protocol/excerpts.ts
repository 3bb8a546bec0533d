// Which sentences of the candidates a worker is shown. They all compete for the room in one reply.
import type { Span } from '../text/fill.ts';
import { bestPassage, formatExcerpt, splitSentences } from '../text/passage.ts';
import type { Spot } from '../text/snippet.ts';
import { fusedRank } from './replay.ts';
import type { SearchMatch } from './types.ts';

/** A candidate's text, with where the searches' words stand in it. */
export interface Excerpted {
  content: string;
  spots: Spot[];
  matches: SearchMatch[];
  /** It was found by something other than its words, such as its session, or the failure that it ended. */
  isWordless: boolean;
}

interface Sentence extends Span {
  /** The candidate's place in the list. */
  place: number;
  worth: number;
}

/** A text of at most this many characters is shown whole or not at all. */
export const SHORT_TEXT = 250;
const LONGEST_SENTENCE = 400;
const LONGEST_EXCERPT = 1000;

/** A sentence beside a match often explains it. */
const NEIGHBOUR = 0.3;
/** A message tends to open with its point. The lift is halved after this many characters. */
const OPENING = { lift: 0.3, halvedAt: 150 };
/** A candidate's rank counts for little: the sentence that answers is often far down the list. */
const RANK_POWER = 0.3;

/** The sentences that may be shown, the most telling first. Each search's best hit has one before any other does. */
export function rankSentences(candidates: Excerpted[]): Sentence[] {
  const split = candidates.map(weighSentences);
  const heaviest = split.flat().reduce((most, { weight }) => Math.max(most, weight), 0) || 1;
  const ranked = candidates.flatMap(({ content, matches, isWordless }, place) => {
    const own = split[place] ?? [];
    const share = (at: number): number => (own[at]?.weight ?? 0) / heaviest;
    const sentences = own.map(({ start, end }, at): Sentence => {
      const opening = (isWordless ? 1 : OPENING.lift) / (1 + start / OPENING.halvedAt);
      const bearing = share(at) + NEIGHBOUR * Math.max(share(at - 1), share(at + 1)) + opening;
      const worth = bearing * proseShare(content.slice(start, end)) ** 2 * fusedRank(matches) ** RANK_POWER;
      return { start, end, place, worth };
    });
    const [best] = sentences.sort(byWorth);
    if (best && matches.some(({ rank }) => rank === 1)) best.worth = Number.MAX_VALUE;
    return takeUpTo(sentences, LONGEST_EXCERPT);
  });
  return ranked.sort(byWorth);
}

const byWorth = (a: Sentence, b: Sentence): number => b.worth - a.worth;

// A sentence weighs as much as the different words of the searches in it.
function weighSentences({ content, spots }: Excerpted): (Span & { weight: number })[] {
  const sentences = content.length <= SHORT_TEXT ? [{ start: 0, end: content.length }] : splitSentences(content);
  return sentences.map(({ start, end }) => {
    const inside = spots.filter((spot) => spot.start >= start && spot.start < end);
    const weights = new Map<string, number>();
    for (const { key, weight } of inside) weights.set(key, Math.max(weight, weights.get(key) ?? 0));
    const weight = [...weights.values()].reduce((sum, each) => sum + each, 0);
    return { ...shorten(content, { start, end }, inside), weight };
  });
}

function shorten(text: string, { start, end }: Span, spots: Spot[]): Span {
  const moved = spots.map((spot) => ({ ...spot, start: spot.start - start, end: spot.end - start }));
  const kept = bestPassage(text.slice(start, end), moved, LONGEST_SENTENCE, []);
  return { start: start + kept.start, end: start + kept.end };
}

// Code, tables and lists of paths hold many of a search's words, and seldom say why.
const proseShare = (text: string): number => 1 - text.replace(/[\p{L}\p{M}\s]+/gu, '').length / (text.length || 1);

function takeUpTo(sentences: Sentence[], characters: number): Sentence[] {
  let used = 0;
  return sentences.filter(({ start, end }) => {
    used += end - start;
    return used <= characters;
  });
}

/** Some sentences of a text, in its order and on one line, with an ellipsis wherever text is left out. */
export function joinSentences(text: string, sentences: Span[]): string {
  const runs: Span[] = [];
  for (const { start, end } of sentences.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && !text.slice(last.end, start).trim()) last.end = end;
    else runs.push({ start, end });
  }
  const parts = runs.map((run) => formatExcerpt(text, run));
  return parts.map((part, at) => (at ? part.replace(/^…/, '') : part)).join(' ');
}
