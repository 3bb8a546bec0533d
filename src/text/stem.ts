import irregularVerbs from 'english-verbs-irregular/dist/verbs.json' with { type: 'json' };
import { stem as porter2 } from 'porter2';

const verbs: Record<string, (string | null)[][]> = irregularVerbs;
const infinitives = new Map<string | null, string>();
for (const verb in verbs) {
  for (const forms of verbs[verb] ?? []) for (const form of forms) infinitives.set(form, verb);
}

/** What the forms of a folded English word share: `caching` and `cache`, `chose` and `choose`. Others stay whole. */
export const stemOf = (word: string): string =>
  /^[a-z]{3,}$/.test(word) ? porter2(infinitives.get(word) ?? word) : word;

/** A word as the index keeps it. The stem comes first, so that all forms of a word stand side by side. */
export function termOf(word: string): string {
  const stem = stemOf(word);
  return `${stem} ${word === stem ? '' : word}`;
}

export function wordOf(term: string): string {
  const gap = term.indexOf(' ');
  return term.slice(gap + 1) || term.slice(0, gap);
}
