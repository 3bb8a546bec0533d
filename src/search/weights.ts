/** Goes up when the same stores and query can give another order. */
export const RANKING_VERSION = 3;

/** Every number that shapes the ranking, apart from those of the roles. docs/ranking.md says what each signal is for. */
export const WEIGHTS = {
  /** BM25's k1: how fast repeats stop counting. */
  saturation: 1.4,
  // BM25's b, how much length costs: for a row, for a turn with its context, and for an exchange or a session.
  lengthCost: 0.3,
  contextLengthCost: 0.5,
  wideLengthCost: 0.7,

  // What one occurrence counts for, beside the query's own word in the content.
  label: 2,
  otherEnding: 0.3,
  compound: 0.5,
  otherSpelling: 0.8,

  // What a part of the query counts for, beside one of its words.
  identifier: 0.5,
  identifierPart: 0.4,
  hiraganaPair: 0.2,
  wordsNear: 0.15,
  wordsInOrder: 0.2,
  /** Words are near if no more than this many positions apart. */
  nearWords: 5,

  // The second pass takes this many rows, or more to fill a long list, with at most so many times a session's cap.
  shortlist: 300,
  shortlistPerPlace: 3,
  shortlistPerSession: 10,
  /** The turns that respond to this many of the best rows join them. */
  leaders: 50,

  // The shares of a turn's score that come from its context, its exchange and its session. The rest is its own words.
  context: 0.45,
  exchange: 0.2,
  session: 0.25,
  /** What the terms in a row's densest passage add, and the words of a passage. */
  passage: 0.1,
  passageWords: 40,
  // What an occurrence in another turn counts for in a turn's context.
  questionBefore: 2,
  errorBefore: 0.8,
  turnBefore: 0.4,
  secondBefore: 0.3,
  turnAfter: 0.2,

  /** The factor for the rows of a session whose prompts a program wrote. They mostly repeat what others said. */
  automated: 0.4,

  // Factors: for giving a reason, for a question, and for each better turn of the same exchange.
  explanation: 1.1,
  question: 0.95,
  sameExchange: 0.92,

  // Lifts for a word of the query among the first few of a note, and of a turn.
  openingWords: 3,
  opening: 0.15,
  openingOfTurn: 0.07,
  /** The lift for being said when the query says, and the days after that in which it halves. */
  date: 2,
  dateHalfLife: 5,

  // The shares of the final score. One step of importance outweighs all of confidence.
  importance: 0.09,
  confidence: 0.01,

  /** A hit under this share of the best one is dropped. */
  floor: 0.15,
  /** The default cap on the turns of one session. One session may hold a week's work. */
  perSession: 10,
  /** Of ten places, so many are kept for the person's own words and saved memories. Long replies would take them all. */
  keptPlaces: 3,
  /** Further pieces of one file wait until nothing else is left. */
  piecesInFront: 3,
  /** A text of this many distinct words is a copy if it shares so much of them with a better one. */
  fewestWordsOfCopy: 20,
  nearCopy: 0.7,
  /** The shorter of two copies has at least this share of the other's length. */
  lengthOfCopy: 0.6,
  /** So many rows below a full list are still checked for being a later copy. */
  rowsPastList: 10,
};

/** In a search by `error`: how closely a row is tied to an earlier failure, from 0 to 1, and what that counts for. */
export const AFTERMATH = {
  /** The first message after a failure has 1, and each further one this share of the one before. */
  nextMessage: 0.85,
  /** The command that ended it, with the remarks on either side. */
  ending: 0.7,
  /** The reply that closes its exchange, and the commits made there. The same goes for the exchange where it ended. */
  outcome: 0.7,
  least: 0.15,

  // Factors: for a test's verdict, since one test fails for many reasons; for a failure that the session met again,
  // since what followed was no cure; and for a remark between steps that gives no reason.
  ofTest: 0.7,
  cameBack: 0.7,
  remark: 0.6,
  /** An error with another signature counts for this much of its share of the query, which must reach `leastShare`. */
  otherSignature: 0.7,
  leastShare: 0.4,

  // What shared words count for without a tie, and a tie without them.
  wordsAlone: 0.6,
  tieAlone: 0.6,
  /** The share of the query that a full tie stands for. */
  shareOfTie: 0.5,
  /** Shared words count in full from this share of the failure's own score. */
  enoughWords: 0.5,
  /** The words of a text that gives a reason count for more, and those of one longer than this many for less. */
  explanation: 1.3,
  longText: 100,
  /** A factor for each better turn of the same session and role. */
  sameVoice: 0.75,
  // The likest earlier failure itself, and the others, as shares of the best score.
  failure: 0.5,
  otherFailure: 0.2,
};

/** The scores in a search by path alone. Among equal ones the newest comes first. */
export const PATH_SCORES = {
  /** A saved memory that declares the path. */
  declares: 1,
  /** A commit to it, or the closing reply of an exchange that edited it. */
  changed: 0.8,
  /** A text that names it. Its role's weight applies, so a command that only looked comes last. */
  names: 0.5,
  /** Any other turn of an exchange that edited it. */
  besideChange: 0.3,
};

/** When memory bears on a prompt enough for the prompt hook to speak. */
export const NUDGE = {
  /** A prompt must have this many words that are not routine, and a hit must hold as many. */
  fewestWords: 2,
  /** An order of at most this many such words, all everyday ones, is a chore unless a saved memory says otherwise. */
  wordsOfShortOrder: 3,
  /** A long prompt says what it wants at its start. The rest is mostly pasted. */
  mostWords: 16,
  /** So many of the best hits are judged, and as many saved memories. */
  hits: 10,
  /** The share of the prompt that a hit must hold. */
  leastShare: 0.35,
  leastShareOfSaved: 0.15,
  /** A longer prompt has more words that are beside the point. A hit in history must hold that share of only so many. */
  wordsOfSubject: 6,
};
