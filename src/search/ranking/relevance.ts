import type { Corpus } from '../../index/corpus.ts';
import { IN_LABEL, POSITION_STEP } from '../../index/segment/format.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Concept } from './concepts.ts';
import { countOf } from './occurrences.ts';
import { type Statistics, statisticsOf, TURN } from './statistics.ts';
import { STEPS, stepsOf, Tally } from './tally.ts';

/** How well the rows match a query's words. */
export interface Relevance {
  /** The rows that hold any concept. */
  rows: number[];
  /** By row. */
  score: Float64Array;
  /** By row: the weight of the concepts that it holds, however often. */
  covered: Float64Array;
  /** The stored words that matched, each with its concept. */
  words: Map<string, { key: string; weight: number }>;
}

/** A text says in its first words what it is about. */
const OPENING_WORDS = 3;
const MATCHES = 1;
const OPENS = 2;

/** BM25 at three widths: the row itself and, for a turn, the turns around it and its whole session. */
export function relevanceOf(corpus: Corpus, concepts: Concept[]): Relevance {
  const scorer = new Scorer(corpus);
  const commonplace = Math.max(2000, statisticsOf(corpus).rowCount / 10);
  // An extra that is found all over a large corpus adds next to nothing, and would take most of the time.
  const isIdle = ({ isExtra, lists }: Concept): boolean =>
    !!isExtra && lists.some(({ found }) => countOf(found) > commonplace);
  for (const concept of concepts) if (!concept.isExtra) scorer.mark(concept);
  for (const concept of concepts) if (!isIdle(concept)) scorer.add(concept);
  return scorer.finish();
}

const rarity = (holding: number, all: number): number =>
  Math.log(1 + (Math.max(0, all - holding) + 0.5) / (holding + 0.5));

// Adds a concept's BM25 weight to the score of each key that was counted.
function credit({ keys, counts, size }: Tally, scores: Float64Array, dampings: Float64Array, weight: number): void {
  const most = weight * (WEIGHTS.saturation + 1);
  for (let at = 0; at < size; at++) {
    const key = keys[at] as number;
    const steps = counts[key] as number;
    (scores[key] as number) += (most * steps) / (steps + (dampings[key] as number));
  }
}

function cover({ keys, size }: Tally, covered: Float64Array, weight: number): void {
  for (let at = 0; at < size; at++) (covered[keys[at] as number] as number) += weight;
}

/** The counts of one concept at one width, and the scores that all concepts have added up to there. */
interface Width {
  tally: Tally;
  scores: Float64Array;
  dampings: Float64Array;
}

const tallies = new WeakMap<Float64Array, Tally>();

// The searches of one call share their tallies, which are empty between concepts: fresh memory is slow to touch.
function tallyFor(dampings: Float64Array): Tally {
  const tally = tallies.get(dampings) ?? new Tally(dampings.length);
  tallies.set(dampings, tally);
  return tally;
}

const widthOf = (dampings: Float64Array): Width => ({
  tally: tallyFor(dampings),
  scores: new Float64Array(dampings.length),
  dampings,
});

class Scorer {
  private readonly corpus: Corpus;
  private readonly statistics: Statistics;
  private readonly rows: number[] = [];
  private readonly marks: Uint8Array;
  private readonly covered: Float64Array;
  private readonly words: Relevance['words'] = new Map();
  private readonly own: Width;
  private readonly window: Width;
  private readonly session: Width;

  constructor(corpus: Corpus) {
    this.corpus = corpus;
    this.statistics = statisticsOf(corpus);
    this.marks = new Uint8Array(corpus.size);
    this.covered = new Float64Array(corpus.size);
    this.own = widthOf(this.statistics.rowDamping);
    this.window = widthOf(this.statistics.windowDamping);
    this.session = widthOf(this.statistics.sessionDamping);
  }

  /** Makes the rows that hold a concept matches. All are marked before any is added. */
  mark({ lists }: Concept): void {
    const { marks, rows } = this;
    for (const { found } of lists) {
      for (let at = 0; at < found.length; at += 2) {
        const row = found[at] as number;
        if (!marks[row]) rows.push(row);
        (marks[row] as number) |= (found[at + 1] as number) < OPENING_WORDS * POSITION_STEP ? OPENS : MATCHES;
      }
    }
  }

  add(concept: Concept): void {
    const { own, window, session, words, covered } = this;
    this.count(concept);
    this.spread();
    const weight = concept.weight * rarity(own.tally.size, this.statistics.rowCount);
    const shown = { key: concept.words.join(), weight };
    for (const word of concept.words) if (weight > (words.get(word)?.weight ?? 0)) words.set(word, shown);
    if (!concept.isExtra) cover(own.tally, covered, weight);
    for (const width of [own, window, session]) {
      const there =
        width === session ? concept.weight * rarity(session.tally.size, this.statistics.sessionCount) : weight;
      credit(width.tally, width.scores, width.dampings, there);
      width.tally.clear();
    }
  }

  finish(): Relevance {
    return { rows: this.rows, score: this.blend(), covered: this.covered, words: this.words };
  }

  private blend(): Float64Array {
    const { rows, marks } = this;
    const { window, session, opening } = WEIGHTS;
    const { kind } = this.statistics;
    const { unitIndex, size } = this.corpus;
    const [ofRow, ofWindow, ofSession] = [this.own.scores, this.window.scores, this.session.scores];
    const ownShare = 1 - window - session;
    const score = new Float64Array(size);
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      let sum = ofRow[row] as number;
      if (kind[row] === TURN) {
        sum =
          ownShare * sum +
          window * (ofWindow[row] as number) +
          session * (ofSession[unitIndex[row] as number] as number);
      }
      score[row] = (marks[row] as number) & OPENS ? sum * (1 + opening) : sum;
    }
    return score;
  }

  private count({ lists }: Concept): void {
    const { tally } = this.own;
    for (const { found, counts } of lists) {
      const [inContent, inLabel] = [stepsOf(counts), stepsOf(counts * WEIGHTS.label)];
      for (let at = 0; at < found.length; at += 2) {
        tally.add(found[at] as number, (found[at + 1] as number) & IN_LABEL ? inLabel : inContent);
      }
    }
  }

  // Counts each turn's occurrences for its session too, and for the windows of the matching turns around it.
  private spread(): void {
    const { keys, counts, size } = this.own.tally;
    const { sequence, order, unitIndex, columns } = this.corpus;
    const { marks, statistics, window, session } = this;
    const { questionBefore, turnBefore, turnAfter } = WEIGHTS;
    const ofStatement = Int32Array.from([turnAfter, turnAfter, 1, turnBefore, turnBefore], stepsOf);
    const ofQuestion = ofStatement.with(3, stepsOf(questionBefore));
    for (let at = 0; at < size; at++) {
      const row = keys[at] as number;
      if (statistics.kind[row] !== TURN) continue;
      const unit = unitIndex[row] as number;
      const steps = counts[row] as number;
      const first = (order[row] as number) - 2;
      const shares = columns.asks[row] ? ofQuestion : ofStatement;
      session.tally.add(unit, steps);
      for (let place = Math.max(first, 0); place < first + 5 && place < sequence.length; place++) {
        const other = sequence[place] as number;
        if (marks[other] && unitIndex[other] === unit) {
          window.tally.add(other, ((steps * (shares[place - first] as number)) / STEPS) | 0);
        }
      }
    }
  }
}
