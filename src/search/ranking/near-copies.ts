import { WEIGHTS } from '../../tuning/weights.ts';

const WORD = /[\p{L}\p{N}]+/gu;

/** The texts that a list holds already. It tells a text that only repeats one of them, as a reposted summary does. */
export class NearCopies {
  private readonly listed: Set<string>[] = [];

  /** Adds a text, unless it is a near-copy of an earlier one. Says whether it was added. */
  add(text: string): boolean {
    const words = new Set(text.toLowerCase().match(WORD));
    // In a short text, one other word or number is another fact.
    if (words.size < WEIGHTS.fewestWordsOfCopy) return true;
    if (this.listed.some((other) => sharedShare(words, other) >= WEIGHTS.nearCopy)) return false;
    this.listed.push(words);
    return true;
  }
}

function sharedShare(words: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const word of words) if (other.has(word)) shared++;
  return shared / Math.max(words.size, other.size);
}
