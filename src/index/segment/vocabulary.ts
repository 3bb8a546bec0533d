import { termOf } from '../../text/stem.ts';
import { isCutShort, tokenize, wordsOf } from '../../text/tokens.ts';
import { compoundKey, LONG_WORD_KEY, mayBeCompound } from '../keys.ts';
import { IN_LABEL, JOINED, POSITION_STEP, PostingsWriter } from './postings.ts';

/** Keeps a phrase from running on from one field or label line into the next. */
const FIELD_GAP = 8;
const LAST_CODE = 2 ** 28;
/** With more terms and chunks than this, the vocabulary starts anew after a segment. That bounds its memory. */
const MOST_REMEMBERED = 1_000_000;

/** A comma or a full stop at the end of a chunk changes no token. Without it, there are far fewer different chunks. */
const BETWEEN_CHUNKS = /[,.]?[\0- ]+/;

interface Term {
  text: string;
  number: number;
}

/** How a chunk, the text between two spaces, is indexed. Most are just one term, and stand as its number. */
type Chunk = number | { positions: number; occurrences: { term: number; code: number }[] };

/** Collects where each term occurs, for one segment after another. Most chunks recur, so each is analysed only once. */
export class Vocabulary {
  private readonly numbersByWord = new Map<string, number>();
  private readonly chunks = new Map<string, Chunk>();
  /** Those of earlier segments are in order already, which makes the next sort quick. */
  private terms: Term[] = [];
  private postings = new PostingsWriter();

  /** Adds the next row's text and keys, and gives the number of words in its content. */
  add(content: string, label: string | undefined, keys: string[]): number {
    const end = this.addText(content, 0);
    let code = end + IN_LABEL;
    for (const line of label?.split('\n') ?? []) code = this.addText(line, code + FIELD_GAP * POSITION_STEP);
    for (const key of new Set(keys)) this.postings.add(this.numberOf(key), 0);
    this.postings.endRow();
    return end / POSITION_STEP;
  }

  /** Ends a segment. Gives each of its terms, in order, with its postings. */
  *takePostings(): Generator<[term: string, postings: Uint8Array]> {
    const postingsOf = this.postings.finish(this.terms.length);
    this.postings = new PostingsWriter();
    for (const { text, number } of this.terms.sort((a, b) => (a.text < b.text ? -1 : 1))) {
      const postings = postingsOf(number);
      if (postings.length > 0) yield [text, postings];
    }
    if (this.terms.length + this.chunks.size <= MOST_REMEMBERED) return;
    this.numbersByWord.clear();
    this.chunks.clear();
    this.terms = [];
  }

  // Gives the code that follows the text.
  private addText(text: string, firstCode: number): number {
    const { postings, chunks } = this;
    let start = firstCode;
    for (const written of text.split(BETWEEN_CHUNKS)) {
      const chunk = chunks.get(written) ?? this.analyse(detach(written));
      if (typeof chunk === 'number') {
        postings.add(chunk, Math.min(start, LAST_CODE));
        start += POSITION_STEP;
      } else {
        for (const { term, code } of chunk.occurrences) postings.add(term, Math.min(start + code, LAST_CODE));
        start += chunk.positions * POSITION_STEP;
      }
    }
    return start;
  }

  private analyse(written: string): Chunk {
    const tokens = tokenize(written);
    const occurrences: { term: number; code: number }[] = [];
    for (const [position, token] of tokens.entries()) {
      const isCompound = !token.parts.length && mayBeCompound(token.word);
      const code = position * POSITION_STEP + (token.joined ? JOINED : 0);
      for (const word of isCompound ? [...wordsOf(token), compoundKey(token.word) + token.word] : wordsOf(token)) {
        occurrences.push({ term: this.numberOf(word), code });
      }
    }
    if (tokens.some(isCutShort)) occurrences.push({ term: this.numberOf(LONG_WORD_KEY), code: 0 });
    const only = occurrences.length === 1 ? occurrences[0] : undefined;
    // The copy has no spare room, which over all chunks would take more memory than they do.
    const chunk = only?.term ?? { positions: tokens.length, occurrences: occurrences.slice() };
    this.chunks.set(written, chunk);
    return chunk;
  }

  private numberOf(word: string): number {
    let number = this.numbersByWord.get(word);
    if (number === undefined) {
      number = this.terms.length;
      this.terms.push({ text: termOf(word), number });
      this.numbersByWord.set(word, number);
    }
    return number;
  }
}

// V8 keeps a long slice as a view of its whole message, which would then stay in memory.
const detach = (slice: string): string => (slice.length > 12 ? JSON.parse(JSON.stringify(slice)) : slice);
