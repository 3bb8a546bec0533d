import { isStopWord } from '../../text/stop-words.ts';
import { WEIGHTS } from '../weights.ts';
import type { Reading } from './concepts.ts';
import type { Focus } from './focus.ts';
import { near, type Occurrences } from './occurrences.ts';

const ADJACENT = { least: 1, most: 1, joined: false };

export interface Extra {
  weight: number;
  found: Occurrences;
}

const neighbours = <T>(items: T[]): [T, T][] => items.slice(1).map((item, at) => [items[at] as T, item]);

/** What makes a match better without being one: the query's words near each other or as typed. */
export function extrasOf({ tokens, wholes }: Reading, focus: Focus): Extra[] {
  const distance = { least: -WEIGHTS.nearWords, most: WEIGHTS.nearWords, joined: false };
  const pairs = neighbours(tokens).filter(([a, b]) => !b.joined && !(isStopWord(a.word) && isStopWord(b.word)));
  const inOrder = [...new Map(pairs.map((pair) => [`${pair[0].word} ${pair[1].word}`, pair])).values()];
  const nearby = neighbours(wholes).flatMap(([a, b]) => (a === b ? [] : [near(focus.cut(a), focus.cut(b), distance)]));
  const asTyped = [
    ...inOrder.map(([a, b]) => near(focus.forms(a.word), focus.forms(b.word), ADJACENT)),
    ...(tokens.length === 1 ? tokens.map(({ word }) => focus.exact(word)) : []),
  ];
  return [
    ...nearby.map((found) => ({ weight: WEIGHTS.wordsNear, found })),
    ...asTyped.map((found) => ({ weight: WEIGHTS.wordsInOrder, found })),
  ].filter(({ found }) => found.length > 0);
}
