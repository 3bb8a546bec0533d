/** Goes up when the same stores and query can give another order. */
export const RANKING_VERSION = 1;

/** Every number that shapes the ranking. docs/ranking.md says what each signal is for. */
export const WEIGHTS = {
  /** BM25's k1 and b: how fast repeats stop counting, and how much length costs. */
  saturation: 1.2,
  lengthCost: 0.4,

  // What one occurrence counts for, beside the query's own word in the content.
  label: 2,
  otherForm: 1,
  otherEnding: 0.5,
  otherSpelling: 0.5,

  // What a part of the query counts for, beside one of its words.
  identifierPart: 0.6,
  adjacentPair: 0.3,

  // The shares of a turn's score that come from the turns around it and from its whole session.
  window: 0.4,
  session: 0.3,
  /** What an occurrence in the turn before or after counts for in the window. Two turns away it counts half that. */
  turnBefore: 0.6,
  turnAfter: 0.4,

  /** The lift for being said at a time that the query names, and the days after it in which the lift halves. */
  date: 1,
  dateHalfLife: 7,

  /** The lift for being saved on purpose, and not merely said. */
  saved: 0.2,
  /** The shares of the final score. One step of importance outweighs all of confidence. */
  importance: 0.09,
  confidence: 0.01,

  /** A hit under this share of the best one is dropped. */
  floor: 0.2,
  /** Further pieces of one file wait until nothing else is left. */
  piecesInFront: 3,
};
