import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import { WEIGHTS } from '../weights.ts';

// All but white space, punctuation and symbols. A pattern of Unicode's letters would take milliseconds to compile.
const WORD = /[0-9a-z\u00c0-\u1fff\u2c00-\u2fff\u3040-\ufdff\uff21-\uffdc]+/g;

/** A place in the list. `row` is shown; `scored` earned the place, and is a copy of it if that matched better. */
export interface ListPlace {
  row: number;
  scored: number;
}

interface Text {
  place: ListPlace;
  /** The row that first held the place. */
  row: number;
  share: number;
  /** They are read only when another text has the same share and a like length. */
  words?: Set<string>;
}

/**
 * Gives texts that are nearly the same one place, as a reposted summary or the revisions of a plan are. The latest is
 * shown, since it may correct the others. Texts that hold different shares of the query differ where it matters.
 */
export class NearCopies {
  private readonly corpus: Corpus;
  private readonly shareOf: (row: number) => number;
  private readonly listed: Text[] = [];

  constructor(corpus: Corpus, shareOf: (row: number) => number) {
    this.corpus = corpus;
    this.shareOf = shareOf;
  }

  /** Says whether a text is new to the list, has taken over the place of its copy, or only repeats one. */
  add(place: ListPlace): 'new' | 'revision' | 'repeat' {
    const text = { place, row: place.row, share: this.shareOf(place.scored) };
    const copy = this.listed.find((other) => this.areAlike(text, other));
    if (!copy) {
      this.listed.push(text);
      return 'new';
    }
    if (!this.revises(place.row, copy.place.row)) return 'repeat';
    copy.place.row = place.row;
    return 'revision';
  }

  private areAlike(text: Text, other: Text): boolean {
    const lengths = [this.corpus.wordCount(text.row), this.corpus.wordCount(other.row)];
    if (text.share !== other.share || Math.min(...lengths) < Math.max(...lengths) * WEIGHTS.lengthOfCopy) return false;
    const [words, others] = [this.readWords(text), this.readWords(other)];
    // In a short text, one other word or number is another fact.
    return (
      Math.min(words.size, others.size) >= WEIGHTS.fewestWordsOfCopy && sharedShare(words, others) >= WEIGHTS.nearCopy
    );
  }

  private readWords(text: Text): Set<string> {
    text.words ??= new Set(this.corpus.stored(text.row).content.toLowerCase().match(WORD));
    return text.words;
  }

  // A text of a lesser role only passes the other on, as the command that posts a reply does.
  private revises(row: number, other: number): boolean {
    if (this.corpus.textHash(row) === this.corpus.textHash(other)) return false;
    const later = this.corpus.time(row) - this.corpus.time(other) || this.corpus.order(row) - this.corpus.order(other);
    return later > 0 && ROLES[this.corpus.traits(row).role].weight >= ROLES[this.corpus.traits(other).role].weight;
  }
}

function sharedShare(words: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const word of words) if (other.has(word)) shared++;
  return shared / Math.max(words.size, other.size);
}
