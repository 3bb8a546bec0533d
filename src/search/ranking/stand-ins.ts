// Stored words that may stand in for a word of the query, though they are not forms of it.
import { compoundKey, SHORTEST_COMPOUND_PART, withoutInflection } from '../../index/keys.ts';
import { isAscii } from '../../text/fold.ts';
import { stemOf } from '../../text/stem.ts';
import type { Lexicon } from './lexicon.ts';

const SHORTEST_ROOT = 4;
const LONGEST_ENDING = 3;
/** A shorter word that starts a stored one is more often a name of its own: `redis` and `redistribute`. */
const SHORTEST_ABBREVIATION = 6;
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
    : (await import('./spelling.ts'))
        .closeSpellings(word, lexicon.wordsWithInitial(word))
        .filter((other) => lexicon.isStored(other));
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
