import { termOf } from '../../text/stem.ts';
import { isCutShort, tokenize, wordsOf } from '../../text/tokens.ts';
import { compoundKey, LONG_WORD_KEY, mayBeCompound } from '../keys.ts';
import { IN_LABEL, JOINED, POSITION_STEP, PostingsBuffer } from './postings.ts';

/** Keeps a phrase from running on from one field or label line into the next. */
const FIELD_GAP = 8;
const LAST_CODE = 2 ** 28;
/** With more terms and chunks than this, the vocabulary starts anew after a segment. That bounds its memory. */
const MOST_REMEMBERED = 700_000;

/** A comma or a full stop at the end of a chunk changes no token. Without it, there are far fewer different chunks. */
const BETWEEN_CHUNKS = /[,.]?[\0- ]+/;

interface Term {
  text: string;
  postings: PostingsBuffer;
}

/** How a chunk, the text between two spaces, is indexed. Codes count from the chunk's start. */
interface Chunk {
  positions: number;
  occurrences: { postings: PostingsBuffer; code: number }[];
}

/** Collects where each term occurs, for one segment after another. Most chunks recur, so each is analysed only once. */
export class Vocabulary {
  private readonly termsByWord = new Map<string, Term>();
  private readonly chunks = new Map<string, Chunk>();
  /** Those of earlier segments are in order already, which makes the next sort quick. */
  private terms: Term[] = [];

  /** Adds a row's text and keys, and gives the number of words in its content. */
  add(row: number, content: string, label: string | undefined, keys: string[]): number {
    const end = this.addText(row, content, 0);
    let code = end + IN_LABEL;
    for (const line of label?.split('\n') ?? []) code = this.addText(row, line, code + FIELD_GAP * POSITION_STEP);
    for (const key of new Set(keys)) this.postingsOf(key).add(row, 0);
    return end / POSITION_STEP;
  }

  /** Ends a segment. Gives each of its terms, in order, with its postings. */
  *takePostings(): Generator<[term: string, postings: Uint8Array]> {
    for (const { text, postings } of this.terms.sort((a, b) => (a.text < b.text ? -1 : 1))) {
      if (!postings.isEmpty) yield [text, postings.take()];
    }
    if (this.terms.length + this.chunks.size <= MOST_REMEMBERED) return;
    this.termsByWord.clear();
    this.chunks.clear();
    this.terms = [];
  }

  // Gives the code that follows the text.
  private addText(row: number, text: string, firstCode: number): number {
    let start = firstCode;
    for (const written of text.split(BETWEEN_CHUNKS)) {
      const { positions, occurrences } = this.chunks.get(written) ?? this.analyse(detach(written));
      for (const { postings, code } of occurrences) postings.add(row, Math.min(start + code, LAST_CODE));
      start += positions * POSITION_STEP;
    }
    return start;
  }

  private analyse(written: string): Chunk {
    const tokens = tokenize(written);
    const occurrences = tokens.flatMap((token, position) => {
      const isCompound = !token.parts.length && mayBeCompound(token.word);
      const words = isCompound ? [...wordsOf(token), compoundKey(token.word) + token.word] : wordsOf(token);
      const code = position * POSITION_STEP + (token.joined ? JOINED : 0);
      return words.map((word) => ({ postings: this.postingsOf(word), code }));
    });
    if (tokens.some(isCutShort)) occurrences.push({ postings: this.postingsOf(LONG_WORD_KEY), code: 0 });
    // The copy has no spare room, which over all chunks would take more memory than they do.
    const chunk = { positions: tokens.length, occurrences: occurrences.slice() };
    this.chunks.set(written, chunk);
    return chunk;
  }

  private postingsOf(word: string): PostingsBuffer {
    let term = this.termsByWord.get(word);
    if (!term) {
      term = { text: termOf(word), postings: new PostingsBuffer() };
      this.termsByWord.set(word, term);
      this.terms.push(term);
    }
    return term.postings;
  }
}

// V8 keeps a long slice as a view of its whole message, which would then stay in memory.
const detach = (slice: string): string => (slice.length > 12 ? JSON.parse(JSON.stringify(slice)) : slice);
