// Finds exact text without inflating all that is stored. Wherever a run of ASCII letters and digits stands, it is part
// of an indexed word, so the dictionary tells which rows can hold it.
import { KEY_END, LONG_WORD_KEY } from '../keys.ts';
import { IntList } from './int-list.ts';
import { decodeOccurrences } from './postings-reader.ts';
import type { Segment } from './reader.ts';

/** A shorter run could be the ending of a contraction, which is not indexed. */
const RUN = /[a-zA-Z0-9]{3,}/g;
const MOST_RUNS = 3;
/** Reading the postings of a run that stands in more of the dictionary would save nothing. */
const MOST_DICTIONARY_BLOCKS = 200;

/** The rows of a segment that may have `text` in their content or label. No other row has. */
export function findLiteral(segment: Segment, text: string): Iterable<number> {
  const runs = [...new Set(text.match(RUN)?.map((run) => run.toLowerCase()))].sort((a, b) => b.length - a.length);
  const lists = runs.length ? segment.termsHolding(runs.slice(0, MOST_RUNS), MOST_DICTIONARY_BLOCKS) : [];
  let likely: Uint8Array | undefined;
  for (const terms of lists) if (terms) likely = markRows(segment, [...terms, LONG_WORD_KEY + KEY_END], likely);
  return segment.scanStored(text, likely);
}

// 1 for each row that has any of the terms, and that `among` marks.
function markRows(segment: Segment, terms: string[], among?: Uint8Array): Uint8Array {
  const { count } = segment.footer;
  const [pairs, rows] = [new IntList(), among ?? new Uint8Array(count).fill(1)];
  for (const term of terms) {
    const bytes = segment.postings(term);
    if (bytes) decodeOccurrences({ bytes, base: 0 }, rows, pairs);
  }
  const marks = new Uint8Array(count);
  for (let at = 0; at < pairs.size; at += 2) marks[pairs.values[at] as number] = 1;
  return marks;
}
