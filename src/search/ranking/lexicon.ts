import type { Corpus } from '../../index/corpus.ts';
import { areForms, stemOf, termOf, wordOf } from '../../text/stem.ts';
import { isStopWord } from '../../text/stop-words.ts';
import { type Occurrences, union } from './occurrences.ts';

const SHORTEST_STEM = 4;
const MOST_REMEMBERED = 8_000_000;

const lexicons = new WeakMap<Uint8Array, Lexicon>();

/** Finds stored words, and where they occur in the rows that a search may see. */
export class Lexicon {
  private readonly corpus: Corpus;
  private readonly open: Uint8Array;
  /** The numbers in `known`. */
  private size = 0;
  private readonly formsByStem = new Map<string, string[]>();
  private readonly known = new Map<string, Occurrences>();

  private constructor(corpus: Corpus, open: Uint8Array) {
    this.corpus = corpus;
    this.open = open;
  }

  /** The searches of one call share their look-ups, as long as they see the same rows. */
  static of(corpus: Corpus, open: Uint8Array): Lexicon {
    const known = lexicons.get(open);
    const lexicon = known && known.size < MOST_REMEMBERED ? known : new Lexicon(corpus, open);
    lexicons.set(open, lexicon);
    return lexicon;
  }

  exact(word: string): Occurrences {
    return this.remembered(word, () => this.corpus.occurrences(termOf(word), this.open));
  }

  /** A word in all its forms. */
  forms(word: string): Occurrences {
    const forms = this.formsOf(word);
    return this.remembered(`${forms.join()} `, () => this.anyOf(forms));
  }

  formsOf(word: string): string[] {
    const stem = stemOf(word);
    const words = this.formsByStem.get(stem) ?? this.corpus.terms(`${stem} `).map(wordOf);
    this.formsByStem.set(stem, words);
    return words.filter((other) => areForms(word, other));
  }

  anyOf(words: string[]): Occurrences {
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

  private remembered(key: string, find: () => Occurrences): Occurrences {
    const known = this.known.get(key);
    if (known) return known;
    const found = find();
    this.known.set(key, found);
    this.size += found.length;
    return found;
  }
}
