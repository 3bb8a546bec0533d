import irregularVerbs from 'english-verbs-irregular/dist/verbs.json' with { type: 'json' };
import { stem as porter2 } from 'porter2';

const verbs: Record<string, (string | null)[][]> = irregularVerbs;
const infinitives = new Map<string | null, string>();
for (const verb in verbs) {
  for (const forms of verbs[verb] ?? []) for (const form of forms) infinitives.set(form, verb);
}

// Porter2 takes `-ize` off, though `localize` is not `local`. It is kept here, in one spelling.
const MAKES_A_VERB = /^([a-z]{3,}?(?:(?<=al|ar|er|or|im|om|an|on|it|il|gn)i[sz]|iz))(?:e[drs]?|ers|ing|ations?|able)$/;
// The article, with the conjunction or preposition that is written before it.
const ARABIC_ARTICLE = /^(?:[وفبك]?ال|لل)(?=..)/;
/** A word that needs more letters than these beyond another is built on it, and means something else. */
const LONGEST_ENDING = 'ation'.length;

/** What the forms of a folded word share: `caching` and `cache`, `chose` and `choose`, `النشر` and `نشر`. */
export function stemOf(word: string): string {
  if (!/^[a-z]{3,}$/.test(word)) return word.replace(ARABIC_ARTICLE, '');
  return MAKES_A_VERB.exec(word)?.[1]?.replace(/s$/, 'z') ?? porter2(infinitives.get(word) ?? word);
}

/** Whether two words with one stem are forms of one word, as `access` and `accessibility` are not. */
export function areForms(word: string, other: string): boolean {
  const [a, b] = [word, other].map((each) => each.replace(/s$/, '').length) as [number, number];
  return Math.abs(a - b) <= LONGEST_ENDING;
}

/** A word as the index keeps it. The stem comes first, so that all forms of a word stand side by side. */
export function termOf(word: string): string {
  const stem = stemOf(word);
  return `${stem} ${word === stem ? '' : word}`;
}

export function wordOf(term: string): string {
  const gap = term.indexOf(' ');
  return term.slice(gap + 1) || term.slice(0, gap);
}
