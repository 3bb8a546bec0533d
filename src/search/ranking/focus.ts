import { isStopWord } from '../../text/stop-words.ts';
import type { Lexicon } from './lexicon.ts';
import { type Occurrences, within } from './occurrences.ts';

/** Occurrences in the few rows that the second pass reads. Several signals ask for the same, so each list is cut once. */
export class Focus {
  private readonly lexicon: Lexicon;
  private readonly rows: Uint8Array;
  private readonly known = new Map<Occurrences | string, Occurrences>();

  /** `rows` is 1 for each of those rows. */
  constructor(lexicon: Lexicon, rows: Uint8Array) {
    this.lexicon = lexicon;
    this.rows = rows;
  }

  cut(list: Occurrences): Occurrences {
    return this.remembered(list, () => within(list, this.rows));
  }

  /** A word in all its forms. */
  forms(word: string): Occurrences {
    const { lexicon, rows } = this;
    return isStopWord(word) ? this.remembered(word, () => lexicon.forms(word, rows)) : this.cut(lexicon.forms(word));
  }

  /** A word as it is spelled. */
  exact(word: string): Occurrences {
    return this.cut(this.lexicon.exact(word));
  }

  private remembered(key: Occurrences | string, find: () => Occurrences): Occurrences {
    const found = this.known.get(key) ?? find();
    this.known.set(key, found);
    return found;
  }
}
