import type { Corpus } from '../index/corpus.ts';
import { FEWEST_WORDS, PROMPTS_TO_TRY } from './subject.ts';

/** The rows that tell a session's story. Each list is in order, and a long message is its first piece. */
export interface Outline {
  /** The first prompt that says something. */
  opening: number | undefined;
  prompts: number[];
  /** The last reply of each exchange. */
  replies: number[];
  digests: number[];
}

/** Picks the outline from rows of one session, which come in order. */
export function outlineSession(corpus: Corpus, rows: number[]): Outline {
  const prompts: number[] = [];
  const digests: number[] = [];
  const replies = new Map<number, number>();
  for (const row of rows) {
    if (corpus.piece(row) > 1) continue;
    const { kind, type, role } = corpus.facet(row);
    if (kind === 'digest') digests.push(row);
    else if (type === 'user' || (type === 'plan' && corpus.step(row) === 0)) prompts.push(row);
    else if (role === 'reply') replies.set(corpus.exchangeStart(row), row);
  }
  const telling = prompts.slice(0, PROMPTS_TO_TRY).find((row) => corpus.wordCount(row) >= FEWEST_WORDS);
  return { opening: telling ?? prompts[0], prompts, replies: [...replies.values()], digests };
}
