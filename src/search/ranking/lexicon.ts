import type { Corpus } from '../../index/corpus.ts';
import { areForms, stemOf, termOf, wordOf } from '../../text/stem.ts';
import { isStopWord } from '../../text/stop-words.ts';
import { type Occurrences, rowsIn, union } from './occurrences.ts';

const SHORTEST_STEM = 4;
const MOST_REMEMBERED = 8_000_000;

/**
 * Finds stored words, and where they occur in the rows that a search may see. It remembers what it has found.
 * A stop word is in most rows, so it is decoded only for the rows that are asked for.
 */
export class Lexicon {
  /** 1 for each row that a search may see. */
  readonly open: Uint8Array;
  private readonly corpus: Corpus;
  /** The numbers in `known`. */
  private size = 0;
  private readonly known = new Map<string, Occurrences>();
  private readonly formsByWord = new Map<string, string[]>();

  constructor(corpus: Corpus, open: Uint8Array) {
    this.corpus = corpus;
    this.open = open;
  }

  /** A word as it is spelled. With `among`, it may leave out the rows in which that list has no occurrence. */
  exact(word: string, among?: Occurrences): Occurrences {
    if (among && isStopWord(word)) return this.corpus.occurrences(termOf(word), this.markRows(among));
    return this.remembered(word, () => this.corpus.occurrences(termOf(word), this.open));
  }

  /** A word in all its forms. */
  forms(word: string, among?: Occurrences): Occurrences {
    const forms = this.formsOf(word);
    if (among && isStopWord(word)) return union(forms.map((form) => this.exact(form, among)));
    return this.remembered(`${forms.join()} `, () => this.anyOf(forms));
  }

  formsOf(word: string): readonly string[] {
    let forms = this.formsByWord.get(word);
    if (!forms) {
      forms = this.corpus
        .terms(`${stemOf(word)} `)
        .map(wordOf)
        .filter((other) => areForms(word, other));
      this.formsByWord.set(word, forms);
    }
    return forms;
  }

  anyOf(words: readonly string[]): Occurrences {
    return union(words.map((word) => this.exact(word)));
  }

  /** The stored words that start with `prefix` and that `accept` takes. */
  wordsStarting(prefix: string, accept: (word: string) => boolean): string[] {
    // Terms are sorted by stem, and a stem may be shorter than the prefix.
    return this.corpus
      .terms(prefix.slice(0, SHORTEST_STEM))
      .map(wordOf)
      .filter((word) => word.startsWith(prefix) && accept(word) && this.isStored(word));
  }

  /** The words with the same first letter as `word`. Some may not be stored any more. */
  wordsWithInitial(word: string): string[] {
    return this.corpus.terms(word.charAt(0)).map(wordOf);
  }

  /** What follows `prefix` in the keys that start with it. */
  keysUnder(prefix: string): string[] {
    return this.corpus.keys(prefix).map((key) => key.slice(prefix.length));
  }

  /** Whether a word occurs, and is one that may stand in for another. */
  isStored(word: string): boolean {
    return !/\d/.test(word) && !isStopWord(word) && this.exact(word).length > 0;
  }

  private markRows(list: Occurrences): Uint8Array {
    const marks = new Uint8Array(this.corpus.size);
    for (const row of rowsIn(list)) marks[row] = 1;
    return marks;
  }

  private remembered(key: string, find: () => Occurrences): Occurrences {
    const known = this.known.get(key);
    if (known) return known;
    const found = find();
    if (this.size > MOST_REMEMBERED) {
      this.known.clear();
      this.size = 0;
    }
    this.known.set(key, found);
    this.size += found.length;
    return found;
  }
}
