import SearchableMap from 'minisearch/SearchableMap';

const LETTERS_FOR_ONE_SLIP = 5;
const LETTERS_FOR_TWO_SLIPS = 9;

/** The words that are one slip of the finger away from `word`, then those that are two. The first letter must fit. */
export function closeSpellings(word: string, wordsStarting: (prefix: string) => string[]): string[][] {
  if (word.length < LETTERS_FOR_ONE_SLIP) return [];
  const slips = word.length < LETTERS_FOR_TWO_SLIPS ? 1 : 2;
  const alike = wordsStarting(word.charAt(0)).filter((other) => Math.abs(other.length - word.length) <= slips);
  const words = SearchableMap.from(alike.map((other) => [other, true]));
  const distances = [...words.fuzzyGet(word, slips)];
  const at = (wanted: number): string[] => distances.flatMap(([other, [, found]]) => (found === wanted ? other : []));
  // Edit distance counts two swapped letters as two slips, though they are one.
  const swapped = [...word].map((letter, i) => word.slice(0, i) + word.charAt(i + 1) + letter + word.slice(i + 2));
  return [[...at(1), ...swapped.filter((other) => words.has(other))], at(2)].map((group) => [...new Set(group)].sort());
}
