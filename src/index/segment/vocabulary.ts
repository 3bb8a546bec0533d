import { termOf } from '../../text/stem.ts';
import { isCutShort, tokenize, wordsOf } from '../../text/tokens.ts';
import { compoundKey, LONG_WORD_KEY, mayBeCompound } from '../keys.ts';
import { JOINED, POSITION_STEP } from './format.ts';
import { HashTable } from './hash-table.ts';
import { IntList } from './int-list.ts';

/** What is noted of each chunk of a text: the two halves of its hash, its start and its end. */
const CHUNK = 4;
const COMMA = 44;
const FULL_STOP = 46;

const LOW_SEED = 0x1b873593;
const HIGH_SEED = 0x2c1b3c6d;
const mixLow = (low: number, unit: number): number => Math.imul(low ^ unit, 0x01000193);
const mixHigh = (high: number, unit: number): number => Math.imul((high ^ (high >>> 13)) + unit, 0x5bd1e995);

/**
 * Numbers the terms, and remembers how each chunk (text between spaces) tokenizes, since most chunks recur.
 * That is the chunk's shape: `~id` if it is just one term, or else a positive offset in `shapes`.
 */
export class Vocabulary {
  readonly terms: string[] = [];
  /** For each chunk: the positions that it takes, its number of terms, then pairs of term id and relative code. */
  readonly shapes = new IntList();
  private readonly idsByWord = new HashTable();
  private readonly shapesByChunk = new HashTable();
  private readonly chunks = new IntList();
  private readonly sorted: number[] = [];
  private readonly openings: number[] = [];

  constructor() {
    // No shape may have the offset 0.
    this.shapes.push(0);
  }

  /** It has grown so large that a new one should take its place. */
  get isFull(): boolean {
    return this.terms.length > 350_000 || this.shapes.size > 4_000_000;
  }

  /** Puts the shape of each chunk of a text into `found`, in place of what it held. */
  findShapes(text: string, found: IntList): void {
    const { shapesByChunk } = this;
    splitChunks(text, this.chunks);
    const chunks = this.chunks.values;
    const count = this.chunks.size / CHUNK;
    found.size = 0;
    found.reserve(count);
    found.size = count;
    const { values } = found;
    // Waiting for memory is most of the cost, and a loop of `peek` alone waits for many chunks at once.
    for (let at = 0; at < count; at++) {
      values[at] = shapesByChunk.peek(chunks[at * CHUNK] as number, chunks[at * CHUNK + 1] as number);
    }
    for (let at = 0; at < count; at++) if (!values[at]) values[at] = this.findShape(text, at * CHUNK);
  }

  /** The ids in the order of their terms. Those of earlier calls are in order already, which makes the sort quick. */
  sortedIds(): readonly number[] {
    const { sorted, terms, openings } = this;
    for (let id = sorted.length; id < terms.length; id++) {
      sorted.push(id);
      openings.push(rankOpening(terms[id] as string));
    }
    return sorted.sort(
      (a, b) =>
        Math.sign((openings[a] as number) - (openings[b] as number)) ||
        ((terms[a] as string) < (terms[b] as string) ? -1 : 1),
    );
  }

  /** The number of a word's term, or of a key's. */
  idOf(word: string): number {
    let low = LOW_SEED;
    let high = HIGH_SEED;
    for (let at = 0; at < word.length; at++) {
      const unit = word.charCodeAt(at);
      low = mixLow(low, unit);
      high = mixHigh(high, unit);
    }
    const known = this.idsByWord.get(low, high);
    if (known) return ~known;
    // A slice would keep its whole message alive, so the word is copied.
    const id = this.terms.push(termOf(word.length > 12 ? Buffer.from(word).toString() : word)) - 1;
    this.idsByWord.add(low, high, ~id);
    return id;
  }

  private findShape(text: string, at: number): number {
    const chunks = this.chunks.values;
    const low = chunks[at] as number;
    const high = chunks[at + 1] as number;
    const known = this.shapesByChunk.get(low, high);
    if (known) return known;
    const shape = this.analyse(text.slice(chunks[at + 2], chunks[at + 3]));
    this.shapesByChunk.add(low, high, shape);
    return shape;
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
    const termCount = (shapes.size - offset - 2) / 2;
    shapes.values[offset + 1] = termCount;
    return termCount === 1 ? ~(shapes.values[offset + 2] as number) : offset;
  }
}

// A number that orders terms as their first seven characters do, and is quicker to compare. It stops at any that is not ASCII.
function rankOpening(term: string): number {
  let rank = 0;
  for (let at = 0, unit = 0; at < 7; at++) {
    if (unit < 127) unit = at < term.length ? Math.min(term.charCodeAt(at), 127) : 0;
    rank = rank * 128 + unit;
  }
  return rank;
}

// A comma or a full stop at the end of a chunk changes no token. Without it, there are far fewer different chunks.
function splitChunks(text: string, chunks: IntList): void {
  chunks.size = 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const start = at;
    let low = LOW_SEED;
    let high = HIGH_SEED;
    for (; at < length; at++) {
      const unit = text.charCodeAt(at);
      if (unit <= 32) break;
      if ((unit === COMMA || unit === FULL_STOP) && (at + 1 === length || text.charCodeAt(at + 1) <= 32)) break;
      low = mixLow(low, unit);
      high = mixHigh(high, unit);
    }
    if (at === start) continue;
    chunks.push(low);
    chunks.push(high);
    chunks.push(start);
    chunks.push(at);
  }
}
