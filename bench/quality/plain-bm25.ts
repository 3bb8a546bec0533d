import { stem } from 'porter2';
import { isStopWord } from '../../src/text/stop-words.ts';

const K1 = 1.2;
const B = 0.75;

const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !isStopWord(word)).map(stem);

/** The baseline: textbook BM25 over stemmed words, one document a text. It gives the ten best texts for a query. */
export function plainBm25(texts: string[]): (query: string) => string[] {
  const postings = new Map<string, Map<number, number>>();
  const lengths = texts.map((text, id) => {
    const stems = stemsOf(text);
    for (const each of stems) {
      const counts = postings.get(each) ?? new Map<number, number>();
      postings.set(each, counts.set(id, (counts.get(id) ?? 0) + 1));
    }
    return stems.length;
  });
  const average = lengths.reduce((sum, length) => sum + length, 0) / texts.length;
  return (query) => {
    const scores = new Map<number, number>();
    for (const counts of [...new Set(stemsOf(query))].flatMap((each) => postings.get(each) ?? [])) {
      const rarity = Math.log(1 + (texts.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [id, count] of counts) {
        const damping = K1 * (1 - B + (B * (lengths[id] as number)) / average);
        scores.set(id, (scores.get(id) ?? 0) + (rarity * count * (K1 + 1)) / (count + damping));
      }
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, 10)
      .map(([id]) => texts[id] as string);
  };
}
