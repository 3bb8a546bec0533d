import type { Corpus } from '../../index/corpus.ts';
import { TURN } from '../../index/totals.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import { contextOf } from './context.ts';
import { dampingOf, LEAST_DAMPING, rarity, type Statistics, saturated } from './statistics.ts';
import { type Counts, STEPS, toSteps } from './tally.ts';

// A candidate has a BM25 score and a damping at each width around it. Only a turn has the wider three.
const OWN = 0;
const CONTEXT = 1;
const EXCHANGE = 2;
const SESSION = 3;
const WIDTHS = 4;

/** The steps of one term. Each row that bears on a candidate has a slot, and all other rows share slot 0. */
interface TermSteps {
  bySlot: Int32Array;
  /** By the number of a candidate's exchange, and by a unit's place in the corpus. */
  byExchange: Int32Array;
  bySession: Int32Array;
}

interface Candidate {
  isTurn: boolean;
  slot: number;
  /** Pairs of another row's slot and the steps that one occurrence there counts for. */
  context: number[];
  exchange: number;
  unit: number;
}

/** Adds up the scores of a shortlist, one term at a time. */
export class Scorer {
  /** 1 for the candidates, and for the rows that lend them their words. */
  readonly readRows: Uint8Array;
  private readonly corpus: Corpus;
  private readonly statistics: Statistics;
  private readonly open: Uint8Array;
  private readonly candidates: Candidate[];
  private readonly dampings: Float64Array;
  private readonly scores: Float64Array;
  private readonly slotByRow: Int32Array;
  /** Exchanges are numbered from 1, and one that has no candidate is 0. */
  private readonly exchangeBySlot = [0];
  private readonly exchangeLengths = [0];
  private readonly steps: TermSteps;
  private readCount = 0;

  /** `open` marks the rows that the search may see, whatever its filters. */
  constructor({ corpus, statistics, slots }: Searcher, shortlist: number[], open: Uint8Array) {
    this.corpus = corpus;
    this.statistics = statistics;
    this.open = open;
    this.readRows = new Uint8Array(corpus.size);
    this.slotByRow = slots.fill(0);
    this.dampings = new Float64Array(shortlist.length * WIDTHS);
    this.scores = new Float64Array(shortlist.length * WIDTHS);
    this.candidates = [];
    for (const row of shortlist) this.candidates.push(this.prepare(row, this.candidates.length * WIDTHS));
    this.steps = {
      bySlot: new Int32Array(this.exchangeBySlot.length),
      byExchange: new Int32Array(this.exchangeLengths.length),
      bySession: new Int32Array(corpus.units.length),
    };
  }

  /** Scores a term by its occurrences in each row. `importance` is its weight before rarity. */
  addTerm(counts: Counts, importance: number): void {
    const { rowCount, sessionCount } = this.statistics;
    const sessions = this.spread(counts);
    const [weight, sessionWeight] = [rarity(counts.rows.length, rowCount), rarity(sessions, sessionCount)];
    addScores(this.candidates, this.steps, importance * weight, importance * sessionWeight, this.dampings, this.scores);
  }

  /** A stop word is in too many rows to count them all. So its rarity is that among `readRows`, and its session adds nothing. */
  addStopWord(counts: Counts): void {
    this.spread(counts);
    const weight = WEIGHTS.stopWord * rarity(counts.rows.length, this.readCount);
    addScores(this.candidates, this.steps, weight, 0, this.dampings, this.scores);
  }

  /** The score of the row at this place of the shortlist. */
  blend(place: number): number {
    const { scores } = this;
    const at = place * WIDTHS;
    if (!this.candidates[place]?.isTurn) return scores[at + OWN] as number;
    const { context, exchange, session } = WEIGHTS;
    return (
      (1 - context - exchange - session) * (scores[at + OWN] as number) +
      context * (scores[at + CONTEXT] as number) +
      exchange * (scores[at + EXCHANGE] as number) +
      session * (scores[at + SESSION] as number)
    );
  }

  private prepare(row: number, at: number): Candidate {
    const { corpus, statistics, dampings } = this;
    const { length, traits } = corpus.columns;
    const isTurn = corpus.kindByTraits[traits[row] as number] === TURN;
    const slot = this.assignSlot(row);
    const unit = corpus.unitNumber(row);
    const context: number[] = [];
    let words = length[row] as number;
    this.markRead(row);
    dampings[at + OWN] = LEAST_DAMPING + (statistics.dampingByWord[traits[row] as number] as number) * words;
    if (!isTurn) return { isTurn, slot, context, exchange: 0, unit };

    const { rows, weights } = contextOf(corpus, row, this.open);
    let lenders = 1;
    for (let each = 0; each < rows.length; each++) {
      const other = rows[each] as number;
      const weight = weights[each] as number;
      this.markRead(other);
      context.push(this.assignSlot(other), toSteps(weight));
      words += weight * (length[other] as number);
      lenders += weight;
    }
    const exchange = this.exchangeBySlot[slot] || this.numberExchange(row);
    const exchangeLength = (this.exchangeLengths[exchange] as number) / statistics.averageExchange;
    const sessionLength = (statistics.sessionLength[unit] as number) / statistics.averageSession;
    dampings[at + CONTEXT] = dampingOf(words / lenders / statistics.averageTurn, WEIGHTS.contextLengthCost);
    dampings[at + EXCHANGE] = dampingOf(exchangeLength, WEIGHTS.wideLengthCost);
    dampings[at + SESSION] = dampingOf(sessionLength, WEIGHTS.wideLengthCost);
    return { isTurn, slot, context, exchange, unit };
  }

  // Gives the number of sessions that hold the term.
  private spread({ rows, steps: counts }: Counts): number {
    const { steps } = this;
    for (const list of Object.values(steps)) list.fill(0);
    return sumSteps(rows, counts, this.corpus, this.slotByRow, this.exchangeBySlot, steps);
  }

  private markRead(row: number): void {
    this.readCount += 1 - (this.readRows[row] as number);
    this.readRows[row] = 1;
  }

  private assignSlot(row: number): number {
    this.slotByRow[row] ||= this.exchangeBySlot.push(0) - 1;
    return this.slotByRow[row] as number;
  }

  private numberExchange(row: number): number {
    const { exchangeBySlot, exchangeLengths, open } = this;
    const rows = this.corpus.exchangeRows(row);
    const { length } = this.corpus.columns;
    let words = 0;
    for (let at = 0; at < rows.length; at++) {
      const other = rows[at] as number;
      exchangeBySlot[this.assignSlot(other)] = exchangeLengths.length;
      if (open[other] !== 0) words += length[other] as number;
    }
    return exchangeLengths.push(words) - 1;
  }
}

function sumSteps(
  rows: Int32Array,
  counts: Int32Array,
  { unitIndex, kindByTraits, columns: { traits } }: Corpus,
  slotByRow: Int32Array,
  exchangeBySlot: number[],
  { bySlot, byExchange, bySession }: TermSteps,
): number {
  let sessions = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const count = counts[at] as number;
    const slot = slotByRow[row] as number;
    bySlot[slot] = count;
    if (kindByTraits[traits[row] as number] !== TURN) continue;
    const unit = unitIndex[row] as number;
    if (bySession[unit] === 0) sessions++;
    (bySession[unit] as number) += count;
    (byExchange[exchangeBySlot[slot] as number] as number) += count;
  }
  return sessions;
}

function addScores(
  candidates: Candidate[],
  { bySlot, byExchange, bySession }: TermSteps,
  weight: number,
  sessionWeight: number,
  dampings: Float64Array,
  scores: Float64Array,
): void {
  for (let place = 0, at = 0; place < candidates.length; place++, at += WIDTHS) {
    const { isTurn, slot, context, exchange, unit } = candidates[place] as Candidate;
    const own = bySlot[slot] as number;
    if (own !== 0) (scores[at + OWN] as number) += weight * saturated(own, dampings[at + OWN] as number);
    const inSession = bySession[unit] as number;
    if (!isTurn || inSession === 0) continue;
    const inExchange = byExchange[exchange] as number;
    let lent = 0;
    for (let each = 0; each < context.length; each += 2) {
      lent += (bySlot[context[each] as number] as number) * (context[each + 1] as number);
    }
    (scores[at + SESSION] as number) += sessionWeight * saturated(inSession, dampings[at + SESSION] as number);
    if (inExchange !== 0)
      (scores[at + EXCHANGE] as number) += weight * saturated(inExchange, dampings[at + EXCHANGE] as number);
    if (own !== 0 || lent !== 0)
      (scores[at + CONTEXT] as number) += weight * saturated(own + lent / STEPS, dampings[at + CONTEXT] as number);
  }
}
