import SearchableMap from 'minisearch/SearchableMap';

const LETTERS_FOR_A_SLIP = 5;
/** In a shorter word, one other letter is as likely another name: `mysql` and `mssql`. */
const LETTERS_FOR_A_WRONG_ONE = 7;

/** The stored words that differ from `word` by one letter too many, too few or wrong, or by two that are swapped. */
export function closeSpellings(word: string, stored: string[]): string[] {
  if (word.length < LETTERS_FOR_A_SLIP) return [];
  const alike = stored.filter((other) => Math.abs(other.length - word.length) <= 1);
  const words = SearchableMap.from(alike.map((other) => [other, true]));
  const edited = [...words.fuzzyGet(word, 1).keys()].filter(
    (other) => other.length !== word.length || word.length >= LETTERS_FOR_A_WRONG_ONE,
  );
  // Edit distance counts two swapped letters as two slips, though they are one.
  const swapped = [...word].map((letter, i) => word.slice(0, i) + word.charAt(i + 1) + letter + word.slice(i + 2));
  return [...new Set([...edited, ...swapped.filter((other) => words.has(other))])].sort();
}
