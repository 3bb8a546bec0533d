import { isStopWord } from '../../text/stop-words.ts';
import type { Token } from '../../text/tokens.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Concept, Reading } from './concepts.ts';
import type { Lexicon } from './lexicon.ts';
import { near, type Occurrences, within } from './occurrences.ts';

const ADJACENT = { least: 1, most: 1, joined: false };

const extra = (weight: number, found: Occurrences): Concept[] =>
  found.length ? [{ weight, lists: [{ found, counts: 1 }], words: [] }] : [];

const neighbours = <T>(items: T[]): [T, T][] => items.slice(1).map((item, at) => [items[at] as T, item]);

/** What makes a match better without being one: the query's words near each other or as typed, in `rows`. */
export function extrasOf({ tokens, wholes }: Reading, lexicon: Lexicon, rows: Uint8Array): Concept[] {
  const found = new Map<string, Occurrences>();
  function forms({ word }: Token): Occurrences {
    if (!found.has(word)) found.set(word, lexicon.forms(word, rows));
    return found.get(word) as Occurrences;
  }
  const distance = { least: -WEIGHTS.nearWords, most: WEIGHTS.nearWords, joined: false };
  const pairs = neighbours(tokens).filter(([a, b]) => !b.joined && !(isStopWord(a.word) && isStopWord(b.word)));
  const inOrder = [...new Map(pairs.map((pair) => [`${pair[0].word} ${pair[1].word}`, pair])).values()];
  return [
    ...neighbours(wholes).flatMap(([a, b]) =>
      a === b ? [] : extra(WEIGHTS.wordsNear, near(within(a, rows), b, distance)),
    ),
    ...inOrder.flatMap(([a, b]) => extra(WEIGHTS.wordsInOrder, near(forms(a), forms(b), ADJACENT))),
    ...(tokens.length === 1
      ? tokens.flatMap(({ word }) => extra(WEIGHTS.wordsInOrder, lexicon.exact(word, rows)))
      : []),
  ];
}
