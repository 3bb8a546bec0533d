import type { Corpus } from '../../index/corpus.ts';
import { isAscii } from '../../text/fold.ts';
import { stemOf, termOf, wordOf } from '../../text/stem.ts';
import { isStopWord } from '../../text/stop-words.ts';
import { type Occurrences, union } from './occurrences.ts';

const SHORTEST_ROOT = 4;
const LONGEST_ENDING = 3;
const MOST_RESPELLINGS = 5;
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
    return this.remembered(`${stemOf(word)} `, () => this.anyOf(this.formsOf(word)));
  }

  formsOf(word: string): string[] {
    const stem = stemOf(word);
    const words = this.formsByStem.get(stem) ?? this.corpus.terms(`${stem} `).map(wordOf);
    this.formsByStem.set(stem, words);
    return words;
  }

  anyOf(words: string[]): Occurrences {
    return union(words.map((word) => this.exact(word)));
  }

  /** Stored words that differ from this one in a short ending, which is how most languages inflect. */
  otherEndings(word: string): string[] {
    if (word.length < SHORTEST_ROOT || /\d/.test(word)) return [];
    const stem = stemOf(word);
    const root = word.slice(0, Math.max(SHORTEST_ROOT, word.length - LONGEST_ENDING));
    return this.wordsStarting(root, (other) => isOtherEnding(word, other) && stemOf(other) !== stem);
  }

  /** For a word that matches nothing: the stored words that it starts, or else those spelled nearly like it. */
  async respellings(word: string): Promise<string[]> {
    if (word.length < SHORTEST_ROOT || /\d/.test(word)) return [];
    const longer = this.wordsStarting(word, () => true).sort((a, b) => a.length - b.length);
    if (longer.length) return longer.slice(0, MOST_RESPELLINGS);
    const { closeSpellings } = await import('./spelling.ts');
    const groups = closeSpellings(word, (prefix) => this.corpus.terms(prefix).map(wordOf));
    const stored = groups.map((group) => group.filter((other) => this.isStored(other)));
    return stored.find((group) => group.length)?.slice(0, MOST_RESPELLINGS) ?? [];
  }

  // Terms are sorted by stem, and a stem may be shorter than the prefix.
  private wordsStarting(prefix: string, accept: (word: string) => boolean): string[] {
    return this.corpus
      .terms(prefix.slice(0, SHORTEST_ROOT))
      .map(wordOf)
      .filter((word) => word.startsWith(prefix) && accept(word) && this.isStored(word));
  }

  private isStored(word: string): boolean {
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

// One word continues the other, or a longer word swaps its last letters, as `задача` and `задачи` do.
function isOtherEnding(word: string, other: string): boolean {
  let shared = 0;
  while (shared < word.length && word[shared] === other[shared]) shared++;
  const [shorter, longer] = [word.length - shared, other.length - shared].sort((a, b) => a - b) as [number, number];
  if (shorter === 0) return longer <= LONGEST_ENDING;
  if (!isAscii(word)) return longer <= LONGEST_ENDING;
  return shared > SHORTEST_ROOT && [word, other].every((each) => /^[aeiou]s?$/.test(each.slice(shared)));
}
