// What a session is about, and the rows that tell its story.
import type { Corpus } from '../index/corpus.ts';
import { mask } from '../text/mask.ts';
import { openingWords } from '../text/snippet.ts';
import type { Searcher } from './searcher.ts';

/** A shorter prompt, such as "hi" or "continue", does not say what a session is about. */
const FEWEST_WORDS = 4;
const PROMPTS_TO_TRY = 5;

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

/** What the session of a row is about: its title, or else the start of its first telling prompt or plan. */
export function sessionSubject({ corpus, settings }: Searcher, row: number): string | undefined {
  const found = corpus.unit(row);
  const { unit, record } = found;
  const title = (unit.title && settings.redact ? mask(unit.title) : unit.title) || record.title;
  if (title) return title;
  const { kind, session } = corpus.facet(row);
  if (kind === 'memory' || session === undefined) return undefined;
  let first: number | undefined;
  let tried = 0;
  for (const other of corpus.rowsOf(found)) {
    const isOpening = corpus.step(other) === 0 && ['user', 'plan'].includes(corpus.facet(other).type);
    // One file may hold many sessions, as Aider's does.
    if (!isOpening || !corpus.visibility[other] || corpus.facet(other).session !== session) continue;
    first ??= other;
    if (corpus.wordCount(other) >= FEWEST_WORDS) first = other;
    if (corpus.wordCount(other) >= FEWEST_WORDS || ++tried === PROMPTS_TO_TRY) break;
  }
  if (first === undefined) return undefined;
  const { content } = corpus.stored(first);
  // A plan says what it is for in its first heading. So does a document that is pasted after "Do this:".
  const pattern = corpus.facet(first).type === 'plan' ? /^#{1,6} +(\S.*)/m : /^.{1,80}:\s+#{1,6} +(\S.*)/;
  const heading = pattern.exec(content)?.[1];
  return openingWords(heading ?? content);
}
