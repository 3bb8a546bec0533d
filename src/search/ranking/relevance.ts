import type { Corpus } from '../../index/corpus.ts';
import { IN_LABEL, POSITION_STEP, ROW_STEP } from '../../index/segment/format.ts';
import type { Concept } from './concepts.ts';
import { rowOf } from './occurrences.ts';
import { type Statistics, statisticsOf, TURN } from './statistics.ts';
import { TALLY_STEP, Tally } from './tally.ts';
import { WEIGHTS } from './weights.ts';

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

const rarity = (holding: number, all: number): number =>
  Math.log(1 + (Math.max(0, all - holding) + 0.5) / (holding + 0.5));

// BM25's weight for a count in a text of some length, relative to the average length.
function saturate(steps: number, relativeLength: number): number {
  const { saturation, lengthCost } = WEIGHTS;
  const count = steps * TALLY_STEP;
  return (count * (saturation + 1)) / (count + saturation * (1 - lengthCost + lengthCost * relativeLength));
}

/** BM25 at three widths: the row itself and, for a turn, the turns around it and its whole session. */
export function relevanceOf(corpus: Corpus, concepts: Concept[]): Relevance {
  const scorer = new Scorer(corpus);
  const commonplace = Math.max(2000, statisticsOf(corpus).rowCount / 10);
  // An extra that is found all over a large corpus adds next to nothing, and would take most of the time.
  const isIdle = ({ isExtra, lists }: Concept): boolean =>
    !!isExtra && lists.some(({ found }) => found.length > commonplace);
  for (const concept of concepts) if (!isIdle(concept)) scorer.add(concept);
  return scorer.finish();
}

class Scorer {
  private readonly corpus: Corpus;
  private readonly statistics: Statistics;
  private readonly result: Relevance;
  private readonly windowScore: Float64Array;
  private readonly sessionScore: Float64Array;
  private readonly opens: Uint8Array;
  private readonly inRow: Tally;
  private readonly inWindow: Tally;
  private readonly inSession: Tally;

  constructor(corpus: Corpus) {
    const { size, units } = corpus;
    this.corpus = corpus;
    this.statistics = statisticsOf(corpus);
    this.result = { rows: [], score: new Float64Array(size), covered: new Float64Array(size), words: new Map() };
    this.windowScore = new Float64Array(size);
    this.sessionScore = new Float64Array(units.length);
    this.opens = new Uint8Array(size);
    this.inRow = new Tally(size);
    this.inWindow = new Tally(size);
    this.inSession = new Tally(units.length);
  }

  add(concept: Concept): void {
    this.count(concept);
    const weight = concept.weight * rarity(this.inRow.size, this.statistics.rowCount);
    const { words } = this.result;
    const shown = { key: concept.words.join(), weight };
    for (const word of concept.words) if (weight > (words.get(word)?.weight ?? 0)) words.set(word, shown);
    this.scoreRows(weight, concept.isExtra ? 0 : weight);
    this.spread();
    this.scoreWindows(weight);
    this.scoreSessions(concept.weight);
    for (const tally of [this.inRow, this.inWindow, this.inSession]) tally.clear();
  }

  finish(): Relevance {
    const { rows, score } = this.result;
    const { window, session, opening } = WEIGHTS;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      const lift = this.opens[row] ? 1 + opening : 1;
      const ofSession = this.sessionScore[this.corpus.unitIndex[row] as number] as number;
      const ofWindow = this.windowScore[row] as number;
      const own = score[row] as number;
      const isTurn = this.statistics.kind[row] === TURN;
      score[row] = lift * (isTurn ? (1 - window - session) * own + window * ofWindow + session * ofSession : own);
    }
    return this.result;
  }

  private count({ lists, isExtra }: Concept): void {
    for (const { found, counts } of lists) {
      const inContent = Math.round(counts / TALLY_STEP);
      const inLabel = Math.round((counts * WEIGHTS.label) / TALLY_STEP);
      for (let at = 0; at < found.length; at++) {
        const occurrence = found[at] as number;
        const row = rowOf(occurrence);
        const code = occurrence - row * ROW_STEP;
        this.inRow.add(row, code & IN_LABEL ? inLabel : inContent);
        if (code < OPENING_WORDS * POSITION_STEP && !isExtra) this.opens[row] = 1;
      }
    }
  }

  private scoreRows(weight: number, covers: number): void {
    const { keys, counts, size } = this.inRow;
    const { rows, score, covered } = this.result;
    const { kind, averageLength } = this.statistics;
    const { length } = this.corpus.columns;
    for (let at = 0; at < size; at++) {
      const row = keys[at] as number;
      if (score[row] === 0 && !covers) continue;
      if (score[row] === 0) rows.push(row);
      const relativeLength = (length[row] as number) / (averageLength[kind[row] as number] as number);
      (score[row] as number) += weight * saturate(counts[row] as number, relativeLength);
      (covered[row] as number) += covers;
    }
  }

  // Credits each turn's count to its session and to the windows of the turns around it.
  private spread(): void {
    const { keys, counts, size } = this.inRow;
    const { sequence, order, unitIndex } = this.corpus;
    const { asks } = this.corpus.columns;
    const { questionBefore, turnBefore, turnAfter } = WEIGHTS;
    const ofStatement = Float64Array.of(turnAfter, turnAfter, 1, turnBefore, turnBefore);
    const ofQuestion = ofStatement.with(3, questionBefore);
    for (let at = 0; at < size; at++) {
      const row = keys[at] as number;
      if (this.statistics.kind[row] !== TURN) continue;
      const unit = unitIndex[row] as number;
      const steps = counts[row] as number;
      const first = (order[row] as number) - 2;
      const shares = asks[row] ? ofQuestion : ofStatement;
      this.inSession.add(unit, steps);
      for (let place = Math.max(0, first); place < first + 5 && place < sequence.length; place++) {
        const other = sequence[place] as number;
        if (unitIndex[other] === unit) this.inWindow.add(other, Math.ceil(steps * (shares[place - first] as number)));
      }
    }
  }

  private scoreWindows(weight: number): void {
    const { keys, counts, size } = this.inWindow;
    for (let at = 0; at < size; at++) {
      const row = keys[at] as number;
      (this.windowScore[row] as number) += weight * saturate(counts[row] as number, 1);
    }
  }

  private scoreSessions(conceptWeight: number): void {
    const { keys, counts, size } = this.inSession;
    const { sessionLength, sessionCount, averageSessionLength } = this.statistics;
    const weight = conceptWeight * rarity(size, sessionCount);
    for (const unit of keys.subarray(0, size)) {
      const relativeLength = (sessionLength[unit] as number) / averageSessionLength;
      (this.sessionScore[unit] as number) += weight * saturate(counts[unit] as number, relativeLength);
    }
  }
}
