/** Goes up when the same stores and query can give another order. */
export const RANKING_VERSION = 1;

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
