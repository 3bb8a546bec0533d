// What a session and each part of it are about, and the rows that tell its story.
import { type Corpus, HIDDEN } from '../index/corpus.ts';
import { hideInTitle } from '../index/hider.ts';
import { isReply, subjectWords } from '../text/routine-words.ts';
import { openingWords } from '../text/snippet.ts';
import type { Searcher } from './searcher.ts';

/** A shorter prompt, such as "hi" or "continue", does not say what a session is about. */
const FEWEST_WORDS = 4;
const PROMPTS_TO_TRY = 5;
/** A session's own subject stands for this many exchanges. After them it has often moved on. */
const OPENING_EXCHANGES = 3;
/** A later prompt starts a new part if its first line has this many words that are not routine. */
const FEWEST_SUBJECT_WORDS = 3;
/** How far back the prompt that started a part is looked for. */
const LONGEST_PART = 30;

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

/** What a turn's part of its session is about: the last prompt that named a subject. Otherwise, the session's subject. */
export function partSubject(searcher: Searcher, row: number): string | undefined {
  const { corpus } = searcher;
  const prompts = corpus.facet(row).kind === 'turn' ? listPromptsBefore(corpus, row) : [];
  for (const prompt of prompts.slice(0, -OPENING_EXCHANGES)) {
    const subject = promptSubject(corpus, prompt);
    if (!isReply(subject) && subjectWords(subject).length >= FEWEST_SUBJECT_WORDS) return subject;
  }
  return sessionSubject(searcher, row);
}

// The nearest first, from that of the row's own exchange. A fork's copied turns have another visibility than its own.
function listPromptsBefore(corpus: Corpus, row: number): number[] {
  const prompts: number[] = [];
  const { first } = corpus.unit(row);
  for (let place = corpus.order(row); place >= first && prompts.length < LONGEST_PART; place--) {
    place = corpus.exchangeStart(corpus.rowAt(place));
    const start = corpus.rowAt(place);
    if (!isPromptOfSession(corpus, start, row)) continue;
    if (corpus.visibility[start] === corpus.visibility[row]) prompts.push(start);
  }
  return prompts;
}

// One file may hold many sessions, as Aider's does.
function isPromptOfSession(corpus: Corpus, prompt: number, row: number): boolean {
  const { type, session } = corpus.facet(prompt);
  const isOpening = corpus.step(prompt) === 0 && ['user', 'plan'].includes(type);
  return isOpening && corpus.visibility[prompt] !== HIDDEN && session === corpus.facet(row).session;
}

/** What the session of a row is about: its title, or else the start of its first telling prompt or plan. */
function sessionSubject({ corpus, settings }: Searcher, row: number): string | undefined {
  const found = corpus.unit(row);
  const { unit, record } = found;
  const title = (unit.title && !record.isTitlePrivate && hideInTitle(unit.title, settings.redact)) || record.title;
  if (title) return title;
  const { kind, session } = corpus.facet(row);
  if (kind === 'memory' || session === undefined) return undefined;
  let first: number | undefined;
  let tried = 0;
  for (const other of corpus.rowsOf(found)) {
    if (!isPromptOfSession(corpus, other, row)) continue;
    first ??= other;
    if (corpus.wordCount(other) >= FEWEST_WORDS) first = other;
    if (corpus.wordCount(other) >= FEWEST_WORDS || ++tried === PROMPTS_TO_TRY) break;
  }
  return first === undefined ? undefined : promptSubject(corpus, first);
}

function promptSubject(corpus: Corpus, prompt: number): string {
  const { content } = corpus.stored(prompt);
  // A plan says what it is for in its first heading. So does a document that is pasted after "Do this:".
  const pattern = corpus.facet(prompt).type === 'plan' ? /^#{1,6} +(\S.*)/m : /^.{1,80}:\s+#{1,6} +(\S.*)/;
  const heading = pattern.exec(content)?.[1];
  return openingWords(heading ?? content);
}
