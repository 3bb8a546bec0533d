// Stored words that may stand in for a word of the query, though they are not forms of it.
import { compoundKey, SHORTEST_COMPOUND_PART, withoutInflection } from '../../index/keys.ts';
import { isAscii } from '../../text/fold.ts';
import { stemOf } from '../../text/stem.ts';
import type { Lexicon } from './lexicon.ts';

const SHORTEST_ROOT = 4;
const LONGEST_ENDING = 3;
/** A shorter word that starts a stored one is more often a name of its own: `redis` and `redistribute`. */
const SHORTEST_ABBREVIATION = 6;
const LETTERS_FOR_A_SLIP = 5;
/** In a shorter word, one other letter is as likely another name: `mysql` and `mssql`. */
const LETTERS_FOR_A_WRONG_ONE = 7;
const MOST_RESPELLINGS = 5;
/** How the Germanic and Romance languages end a plural or a case. */
const INFLECTION = /^(?:[aeiou]?[ns]?|e[mr]|ern)$/;

const canVary = (word: string): boolean => word.length >= SHORTEST_ROOT && !/\d/.test(word);

// The dictionary is loaded only when a stand-in is in doubt.
async function isEnglish(word: string): Promise<boolean> {
  return isAscii(word) && (await import('../../text/english-words.ts')).isEnglish(word);
}

/** Stored words that differ from this one in a short ending, which is how most languages inflect. */
export async function otherEndings(word: string, lexicon: Lexicon): Promise<string[]> {
  if (!canVary(word)) return [];
  const stem = stemOf(word);
  const root = word.slice(0, Math.max(SHORTEST_ROOT, word.length - LONGEST_ENDING));
  const others = lexicon.wordsStarting(root, (other) => isOtherEnding(word, other) && stemOf(other) !== stem);
  // The stemmer knows an English word's forms. If none is stored, `chart` must stay missing beside `charter`.
  return others.length && !lexicon.forms(word).length && (await isEnglish(word)) ? [] : others;
}

// One word continues the other, or a longer word swaps its last letters, as `задача` and `задачи` do.
function isOtherEnding(word: string, other: string): boolean {
  let shared = 0;
  while (shared < word.length && word[shared] === other[shared]) shared++;
  const [own, its] = [word.slice(shared), other.slice(shared)];
  if (!own || !isAscii(word)) return Math.max(own.length, its.length) <= LONGEST_ENDING;
  if (!its) return INFLECTION.test(own);
  return shared > SHORTEST_ROOT && [own, its].every((ending) => /^[aeiou]s?$/.test(ending));
}

/** The compounds that end in a word, as `Datenbankmigration` does. `understand` is an English word, and no such thing. */
export async function compoundsEndingIn(word: string, lexicon: Lexicon): Promise<string[]> {
  const tail = withoutInflection(word);
  const words: string[] = [];
  for (const compound of canVary(tail) ? lexicon.keysUnder(compoundKey(word)) : []) {
    const whole = withoutInflection(compound);
    const isTail = whole.endsWith(tail) && whole.length - tail.length >= SHORTEST_COMPOUND_PART;
    if (isTail && lexicon.isStored(compound) && !(await isEnglish(compound))) words.push(compound);
  }
  return words;
}

/** For a word that matches nothing: the stored words that it starts, or else those that are one slip of the finger away. */
export async function respellings(word: string, lexicon: Lexicon): Promise<string[]> {
  if (!canVary(word)) return [];
  const longer = word.length < SHORTEST_ABBREVIATION ? [] : lexicon.wordsStarting(word, () => true);
  const others = longer.length
    ? longer.sort((a, b) => a.length - b.length)
    : (await closeSpellings(word, lexicon.wordsWithInitial(word))).filter((other) => lexicon.isStored(other));
  // A real word is no slip. That it is stored nowhere is what tells a worker to answer `empty`.
  if (!others.length || !(await isEnglish(word))) return others.slice(0, MOST_RESPELLINGS);
  return others.filter((other) => inAmericanSpelling(other) === inAmericanSpelling(word));
}

const inAmericanSpelling = (word: string): string =>
  word
    .replace(/(?<=...)our/, 'or')
    .replace(/(?<=..)ys(?=e|ing)/, 'yz')
    .replace(/(?<=...)ll(?=ed|ing)/, 'l')
    .replace(/ence(?=s?$)/, 'ense');

/** The stored words that differ from `word` by one letter too many, too few or wrong, or by two that are swapped. */
async function closeSpellings(word: string, stored: string[]): Promise<string[]> {
  if (word.length < LETTERS_FOR_A_SLIP) return [];
  const { default: SearchableMap } = await import('minisearch/SearchableMap');
  const alike = stored.filter((other) => Math.abs(other.length - word.length) <= 1);
  const words = SearchableMap.from(alike.map((other) => [other, true]));
  const edited = [...words.fuzzyGet(word, 1).keys()].filter(
    (other) => other.length !== word.length || word.length >= LETTERS_FOR_A_WRONG_ONE,
  );
  // Edit distance counts two swapped letters as two slips, though they are one.
  const swapped = [...word].map((letter, i) => word.slice(0, i) + word.charAt(i + 1) + letter + word.slice(i + 2));
  return [...new Set([...edited, ...swapped.filter((other) => words.has(other))])].sort();
}
