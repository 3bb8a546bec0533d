// From a row's score for the query to its standing: its role, its rating, and the rules that put one row above another.
import type { Kind } from '../../contract/memory.ts';
import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import type { Traits } from '../../index/row.ts';
import { createFilter, ratingOf } from '../filter.ts';
import type { Search } from '../request.ts';
import type { Searcher } from '../searcher.ts';
import type { RowTest, Score } from '../types.ts';
import { WEIGHTS } from '../weights.ts';
import { responsesTo } from './context.ts';
import type { Scores } from './first-pass.ts';
import type { Matches } from './matches.ts';

/** The margin by which a rule puts one row above another. */
const JUST_ABOVE = 1.001;
/** One score in so many says where a band of rows ends. The first band holds about `FIRST_BAND` rows. */
const SAMPLING = 16;
const FIRST_BAND = 512;

/** Below 0 if row `a` ranks before row `b`. It is never 0 for two rows. */
type Comparison = (a: number, b: number) => number;

/** The rows that pass the filters and the floor, and how they compare. */
export interface Standing {
  rows: number[];
  compare: Comparison;
  bestFirst(): Iterable<number>;
  scoreOf(row: number): Score;
}

interface Weighed {
  saved: number[];
  others: number[];
  scoreOf(row: number): number;
}

/** A rating as a share, from 0 to 1. */
export const ratingShare = (rating: number | undefined): number => (ratingOf(rating) - 1) / 4;

const ratingFactor = ({ importance, confidence }: Traits): number =>
  1 - WEIGHTS.importance * (1 - ratingShare(importance)) - WEIGHTS.confidence * (1 - ratingShare(confidence));

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

const isSaved = (corpus: Corpus, row: number): boolean => corpus.traits(row).role === 'saved';

export function standingOf(corpus: Corpus, matches: Matches, passes: RowTest): Standing {
  const final = liftSaved(corpus, matches, liftPhrases(corpus, matches, weigh(corpus, matches, passes)));
  const textOf = (row: number): number => final.scoreOf(row) / ratingFactor(corpus.traits(row));
  const bestText = final.rows.reduce((best, row) => Math.max(best, textOf(row)), 0);
  const rows = final.rows.filter((row) => textOf(row) >= bestText * matches.floor || matches.phrases.has(row));
  return {
    rows,
    compare: byScore(corpus, final.scoreOf),
    bestFirst: () => bestFirst(corpus, rows, final.scoreOf),
    scoreOf: (row) => ({
      final: rounded(final.scoreOf(row) / bestText),
      text: rounded(textOf(row) / bestText),
      importance: ratingShare(corpus.traits(row).importance),
      confidence: ratingShare(corpus.traits(row).confidence),
      query_share: rounded(matches.share(row)),
    }),
  };
}

/** Undated rows come last, and rows of one moment in reading order. */
export function newestFirst(corpus: Corpus): Comparison {
  const timeOf = (row: number): number => (Number.isNaN(corpus.time(row)) ? -Number.MAX_VALUE : corpus.time(row));
  return (a, b) => timeOf(b) - timeOf(a) || corpus.order(a) - corpus.order(b);
}

// The higher score first; of equal ones the newer, and then in reading order.
const byScore =
  (corpus: Corpus, scoreOf: Scores['scoreOf']): Comparison =>
  (a, b) =>
    scoreOf(b) - scoreOf(a) || (corpus.time(b) || 0) - (corpus.time(a) || 0) || corpus.order(a) - corpus.order(b);

/** The rows in order. Few are usually wanted, so they are sorted band by band. The order does not depend on the bands. */
export function* bestFirst(corpus: Corpus, rows: number[], scoreOf: Scores['scoreOf']): Generator<number> {
  const sample = new Float64Array(rows.filter((_, at) => at % SAMPLING === 0).map(scoreOf)).sort();
  for (let [ceiling, wanted] = [Number.POSITIVE_INFINITY, FIRST_BAND]; ceiling > 0; wanted *= 4) {
    const floor = sample.at(-wanted / SAMPLING) ?? 0;
    const isInBand = (row: number): boolean => {
      const score = scoreOf(row);
      return score > floor && score <= ceiling;
    };
    yield* rows.filter(isInBand).sort(byScore(corpus, scoreOf));
    ceiling = floor;
  }
}

/** The rows that pass, each weighed by its role and rating. Saved memories are listed apart from the others. */
export function weigh(corpus: Corpus, { rows, scoreOf }: Scores, passes: RowTest): Weighed {
  const worths = corpus.allTraits.map((traits) => ratingFactor(traits) * ROLES[traits.role].weight);
  const weighed = new Float64Array(corpus.size);
  const saved: number[] = [];
  const others: number[] = [];
  const { traits: traitsByRow } = corpus.columns;
  const areSaved = corpus.allTraits.map(({ role }) => role === 'saved');
  rows.forEach((row) => {
    const traits = traitsByRow[row] as number;
    const score = passes(row) ? scoreOf(row) * (worths[traits] as number) : 0;
    if (score === 0) return;
    weighed[row] = corpus.unit(row).isAutomated ? score * WEIGHTS.automated : score;
    (areSaved[traits] ? saved : others).push(row);
  });
  return { saved, others, scoreOf: (row) => weighed[row] as number };
}

// Rows that are lifted over the same mark keep their order among themselves.
const liftOver = (score: number, mark: number): number =>
  score && Math.max(score, mark * JUST_ABOVE + Math.min(score, mark * 2) * (JUST_ABOVE - 1));

// Within a kind, each row that holds the query as a phrase goes just above the best row that does not. A program that
// quotes the phrase gains nothing by it.
function liftPhrases(corpus: Corpus, { phrases }: Matches, weighed: Weighed): Weighed {
  if (!phrases.size) return weighed;
  const { saved, others, scoreOf } = weighed;
  const bestOther: Record<Kind, number> = { memory: 0, digest: 0, commit: 0, turn: 0 };
  saved.concat(others).forEach((row) => {
    const { kind } = corpus.traits(row);
    if (scoreOf(row) > bestOther[kind] && !phrases.has(row)) bestOther[kind] = scoreOf(row);
  });
  const lifted = (row: number): number => liftOver(scoreOf(row), bestOther[corpus.traits(row).kind]);
  return {
    saved,
    others,
    scoreOf: (row) => (phrases.has(row) && !corpus.unit(row).isAutomated ? lifted(row) : scoreOf(row)),
  };
}

// Talk that only repeats a saved memory's words does not outrank it: the best memory that holds as much of the
// query as the best other row goes above that row, and takes the memories that were above it along.
function liftSaved(corpus: Corpus, { share }: Matches, { saved, others, scoreOf }: Weighed): Scores {
  const rows = saved.concat(others);
  const bestOf = (some: number[]): number => some.reduce((most, row) => Math.max(most, scoreOf(row)), 0);
  const bestOther = bestOf(others);
  const itsShare = others.reduce((most, row) => (scoreOf(row) === bestOther ? Math.max(most, share(row)) : most), 0);
  const mark = bestOf(saved.filter((row) => share(row) >= itsShare / JUST_ABOVE));
  if (!mark || mark > bestOther) return { rows, scoreOf };
  const isLifted = (row: number): boolean => isSaved(corpus, row) && scoreOf(row) >= mark;
  return { rows, scoreOf: (row) => (isLifted(row) ? liftOver(scoreOf(row), bestOther) : scoreOf(row)) };
}

/** The rows for the second pass: the best of the first that pass the filters, and the turns that respond to the very best. */
export function shortlistFor(searcher: Searcher, search: Search, first: Matches, passes: RowTest): number[] {
  const { corpus } = searcher;
  const { filters } = search;
  const weighWith = (test: RowTest): Weighed => liftPhrases(corpus, first, weigh(corpus, first, test));
  const best = (weighed: Weighed, list: 'saved' | 'others'): number[] =>
    takeEnough(corpus, bestFirst(corpus, weighed[list], weighed.scoreOf), search);
  const weighed = weighWith(passes);
  // Saved memories have a shortlist of their own, so that a long history cannot crowd them out.
  const [saved, others] = [best(weighed, 'saved'), best(weighed, 'others')];
  // A search for replies alone still finds a reply by its question.
  const ofAnyType = filters.type.length
    ? best(weighWith(createFilter(searcher, { ...filters, type: [] })), 'others')
    : others;
  const open = searcher.openRows(filters.session);
  const responses = ofAnyType.slice(0, WEIGHTS.leaders).flatMap((row) => responsesTo(corpus, row, open));
  return [...new Set([...others, ...saved, ...responses.filter(passes)])];
}

// A few hundred rows, or more where that is needed to fill a long list within its cap on each session.
function takeEnough(corpus: Corpus, rows: Iterable<number>, { limit, perSession }: Search): number[] {
  const chosen: number[] = [];
  const bySession = new Map<string | undefined, number>();
  let showable = 0;
  for (const row of rows) {
    const { session } = corpus.provenance(row);
    const count = corpus.traits(row).kind === 'turn' ? (bySession.get(session) ?? 0) + 1 : 0;
    if (count) bySession.set(session, count);
    if (count > perSession * WEIGHTS.shortlistPerSession) continue;
    if (count <= perSession) showable++;
    if (chosen.push(row) >= WEIGHTS.shortlist && showable >= limit * WEIGHTS.shortlistPerPlace) break;
  }
  return chosen;
}
