import type { Kind } from '../contract/memory.ts';

/** Goes up when the same stores and query can give another order. */
export const RANKING_VERSION = 2;

/** How the memories of one role are treated. */
interface Treatment {
  /** Credentials in it are masked. What someone chose to save is never altered. */
  isMasked: boolean;
  /** Its score is multiplied by this. */
  weight: number;
  /** The most places that the role takes among ten, while others remain to fill them. */
  places: number;
  /** It is part of the conversation, and so lends its words to the turns around it. */
  isTalk?: true;
}

const TREATMENTS = {
  // Kind `memory`: a note or a decision record, and a document of the repository.
  saved: { isMasked: false, weight: 1.2, places: 10 },
  document: { isMasked: false, weight: 0.9, places: 4 },
  // Kind `digest`.
  summary: { isMasked: true, weight: 0.8, places: 3 },
  // Kind `commit`.
  commit: { isMasked: true, weight: 1.1, places: 10 },
  // Kind `turn`. A paste is a long prompt, narration a short remark between steps, and a look only reads files.
  prompt: { isMasked: true, weight: 1.1, places: 10, isTalk: true },
  paste: { isMasked: true, weight: 0.8, places: 10, isTalk: true },
  answer: { isMasked: true, weight: 1.1, places: 10, isTalk: true },
  reply: { isMasked: true, weight: 1.1, places: 10, isTalk: true },
  narration: { isMasked: true, weight: 0.9, places: 10 },
  plan: { isMasked: true, weight: 0.8, places: 10, isTalk: true },
  finding: { isMasked: true, weight: 0.7, places: 10 },
  command: { isMasked: true, weight: 0.8, places: 10 },
  look: { isMasked: true, weight: 0.3, places: 10 },
  error: { isMasked: true, weight: 0.6, places: 10 },
} satisfies Record<string, Treatment>;

/** What a memory does: finer than its kind, and the same for every store. */
export type Role = keyof typeof TREATMENTS;
export const ROLES: Record<Role, Treatment> = TREATMENTS;

/** The lengths, in characters, that tell one role from another. */
export const ROLE_LENGTHS = { longestPrompt: 1500, longestNarration: 300 };

/** The role of an entry that names none. */
export const USUAL_ROLES: Record<Kind, Role> = { memory: 'saved', digest: 'summary', commit: 'commit', turn: 'reply' };

/** Every number that shapes the ranking. docs/ranking.md says what each signal is for. */
export const WEIGHTS = {
  /** BM25's k1 and b: how fast repeats stop counting, and how much length costs. */
  saturation: 1.5,
  lengthCost: 0.3,

  // What one occurrence counts for, beside the query's own word in the content.
  label: 2,
  otherEnding: 0.3,
  otherSpelling: 0.8,

  // What a part of the query counts for, beside one of its words.
  identifier: 0.6,
  identifierPart: 0.4,
  stopWord: 0.2,
  wordsNear: 0.2,
  wordsInOrder: 0.12,

  // The shares of a turn's score that come from the turns around it and from its whole session.
  window: 0.45,
  session: 0.4,
  // What an occurrence in another turn counts for in a turn's window.
  questionBefore: 1.25,
  turnBefore: 0.5,
  turnAfter: 0.25,

  // Lifts: for opening with a word of the query, for being said when the query says, for being saved on purpose.
  opening: 0.15,
  date: 2,
  saved: 0.2,
  /** The days after a named date in which its lift halves. */
  dateHalfLife: 5,

  /** The shares of the final score. One step of importance outweighs all of confidence. */
  importance: 0.09,
  confidence: 0.01,

  /** A hit under this share of the best one is dropped. */
  floor: 0.15,
  /** Further pieces of one file wait until nothing else is left. */
  piecesInFront: 3,
};
