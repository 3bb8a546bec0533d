import { isStopWord } from '../../text/stop-words.ts';
import type { Token } from '../../text/tokens.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Concept } from './concepts.ts';
import type { Lexicon } from './lexicon.ts';
import { near, type Occurrences } from './occurrences.ts';

const NEAR = { least: -5, most: 5, joined: false };

// Walks the shorter list.
const adjacent = (first: Occurrences, second: Occurrences): Occurrences =>
  first.length <= second.length
    ? near(first, second, { least: 1, most: 1, joined: false })
    : near(second, first, { least: -1, most: -1, joined: false });

const extra = (weight: number, found: Occurrences): Concept => ({
  weight,
  lists: [{ found, counts: 1 }],
  words: [],
  isExtra: true,
});

const neighbours = <T>(items: T[]): [T, T][] => items.slice(1).map((item, at) => [items[at] as T, item]);

/** What makes a match better without being one: the query's words near each other or as typed, and its stop words. */
export function extrasOf(tokens: Token[], wholes: Occurrences[], stopWords: string[], lexicon: Lexicon): Concept[] {
  const pairs = neighbours(tokens).filter(([a, b]) => !b.joined && !(isStopWord(a.word) && isStopWord(b.word)));
  const inOrder = [...new Map(pairs.map((pair) => [`${pair[0].word} ${pair[1].word}`, pair])).values()];
  return [
    ...neighbours(wholes).flatMap(([a, b]) => (a === b ? [] : extra(WEIGHTS.wordsNear, near(a, b, NEAR)))),
    ...inOrder.map(([a, b]) => extra(WEIGHTS.wordsInOrder, adjacent(lexicon.forms(a.word), lexicon.forms(b.word)))),
    ...(tokens.length === 1 ? tokens.map(({ word }) => extra(WEIGHTS.wordsInOrder, lexicon.exact(word))) : []),
    ...[...new Set(stopWords)].map((word) => extra(WEIGHTS.stopWord, lexicon.forms(word))),
  ];
}
