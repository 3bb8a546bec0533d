import { termOf } from '../../text/stem.ts';
import { isCutShort, tokenize, wordsOf } from '../../text/tokens.ts';
import { compoundKey, LONG_WORD_KEY, mayBeCompound } from '../keys.ts';
import { JOINED, POSITION_STEP } from './format.ts';
import { IntList } from './int-list.ts';

const SLOT = 3;

/**
 * Numbers the terms, and remembers how each chunk (text between spaces) tokenizes, since most chunks recur.
 * A chunk is found by a 64-bit hash in a flat table: a `Map` of strings made indexing several times slower.
 */
export class Vocabulary {
  readonly terms: string[] = [];
  /** For each chunk: the positions that it takes, its number of terms, then pairs of term id and relative code. */
  readonly shapes = new IntList();
  private readonly termIds = new Map<string, number>();
  /** Triples of two hashes and an offset in `shapes`, plus 1. */
  private slots = new Int32Array(SLOT * 2 ** 10);
  private chunkCount = 0;
  private readonly sorted: number[] = [];

  /** It has grown so large that a new one should take its place. */
  get isFull(): boolean {
    return this.terms.length > 350_000 || this.shapes.size > 4_000_000;
  }

  /** The offset in `shapes` for the chunk `text[start…end]`, which has these two hashes. */
  shapeOf(text: string, start: number, end: number, low: number, high: number): number {
    const at = slotFor(this.slots, low, high);
    const known = this.slots[at + 2] as number;
    if (known) return known - 1;
    const offset = this.analyse(text.slice(start, end));
    this.slots[at] = low;
    this.slots[at + 1] = high;
    this.slots[at + 2] = offset + 1;
    if (++this.chunkCount * SLOT * 2 > this.slots.length) this.grow();
    return offset;
  }

  /** The ids in the order of their terms. Those of earlier calls are in order already, which makes the sort quick. */
  sortedIds(): readonly number[] {
    const { sorted, terms } = this;
    for (let id = sorted.length; id < terms.length; id++) sorted.push(id);
    return sorted.sort((a, b) => ((terms[a] as string) < (terms[b] as string) ? -1 : 1));
  }

  private analyse(chunk: string): number {
    const { shapes } = this;
    const offset = shapes.size;
    const tokens = tokenize(chunk);
    shapes.push(tokens.length);
    shapes.push(0);
    tokens.forEach((token, at) => {
      const isCompound = !token.parts.length && mayBeCompound(token.word);
      for (const word of isCompound ? [...wordsOf(token), compoundKey(token.word) + token.word] : wordsOf(token)) {
        shapes.push(this.idOf(word));
        shapes.push(at * POSITION_STEP + (token.joined ? JOINED : 0));
      }
    });
    if (tokens.some(isCutShort)) {
      shapes.push(this.idOf(LONG_WORD_KEY));
      shapes.push(0);
    }
    shapes.values[offset + 1] = (shapes.size - offset - 2) / 2;
    return offset;
  }

  /** The number of a word's term, or of a key's. */
  idOf(word: string): number {
    let id = this.termIds.get(word);
    if (id === undefined) {
      // A slice would keep its whole message alive, so the word is copied.
      const own = word.length > 12 ? Buffer.from(word).toString() : word;
      id = this.terms.push(termOf(own)) - 1;
      this.termIds.set(own, id);
    }
    return id;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT) {
      if (!old[at + 2]) continue;
      const to = slotFor(this.slots, old[at] as number, old[at + 1] as number);
      for (let each = 0; each < SLOT; each++) this.slots[to + each] = old[at + each] as number;
    }
  }
}

// The slot that holds these hashes, or else the free one where they belong.
function slotFor(slots: Int32Array, low: number, high: number): number {
  const mask = slots.length / SLOT - 1;
  for (let slot = (low ^ (low >>> 15)) & mask; ; slot = (slot + 1) & mask) {
    const at = slot * SLOT;
    if (slots[at + 2] === 0 || (slots[at] === low && slots[at + 1] === high)) return at;
  }
}
