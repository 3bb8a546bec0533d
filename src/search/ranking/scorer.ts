import type { Corpus } from '../../index/corpus.ts';
import { STEPS, type Tally, toSteps } from '../../index/tally.ts';
import { TURN } from '../../index/totals.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Searcher } from '../searcher.ts';
import { contextOf } from './context.ts';
import { dampingOf, LEAST_DAMPING, rarity, type Statistics, saturated } from './statistics.ts';

/** One row, and BM25 at each width around it. Only a turn has the wider three. */
interface Candidate {
  row: number;
  isTurn: boolean;
  /** Pairs of another row and the steps that one occurrence there counts for. */
  context: number[];
  /** Its exchange's number among the candidates', and its unit's place in the corpus. */
  exchange: number;
  unit: number;
  dampings: Widths;
  scores: Widths;
}

interface Widths {
  own: number;
  context: number;
  exchange: number;
  session: number;
}

/** Adds up the scores of a shortlist, one term at a time. */
export class Scorer {
  private readonly corpus: Corpus;
  private readonly statistics: Statistics;
  private readonly open: Uint8Array;
  private readonly candidates: Candidate[];
  /** By row: the number of its exchange, if a candidate is in it. All other rows have 0. */
  private readonly exchangeByRow: Int32Array;
  private readonly exchangeLengths = [0];
  /** The steps of the term at hand. */
  private readonly byExchange: Int32Array;
  private readonly bySession: Int32Array;

  /** `open` marks the rows that the search may see, whatever its filters. */
  constructor({ corpus, statistics }: Searcher, shortlist: number[], open: Uint8Array) {
    this.corpus = corpus;
    this.statistics = statistics;
    this.open = open;
    this.exchangeByRow = new Int32Array(corpus.size);
    this.candidates = shortlist.map((row) => this.prepare(row));
    this.byExchange = new Int32Array(this.exchangeLengths.length);
    this.bySession = new Int32Array(corpus.units.length);
  }

  /** 1 for the candidates, and for the rows that lend them their words. */
  markReadRows(): Uint8Array {
    const rows = new Uint8Array(this.corpus.size);
    for (const { row, context } of this.candidates) {
      rows[row] = 1;
      for (let at = 0; at < context.length; at += 2) rows[context[at] as number] = 1;
    }
    return rows;
  }

  /** Scores a term by a tally of its occurrences by row, and empties that. `importance` is its weight before rarity. */
  take(tally: Tally, importance: number): void {
    const sessions = this.sumWidths(tally);
    const { rowCount, sessionCount } = this.statistics;
    this.addTerm(tally.counts, importance * rarity(tally.size, rowCount), importance * rarity(sessions, sessionCount));
    tally.clear();
  }

  /** The score of the row at this place of the shortlist. */
  blend(at: number): number {
    const { isTurn, scores } = this.candidates[at] as Candidate;
    if (!isTurn) return scores.own;
    const { context, exchange, session } = WEIGHTS;
    const own = 1 - context - exchange - session;
    return own * scores.own + context * scores.context + exchange * scores.exchange + session * scores.session;
  }

  // Gives the number of sessions that hold the term.
  private sumWidths({ keys, counts, size }: Tally): number {
    const { unitIndex, kindByTraits, columns } = this.corpus;
    const { traits } = columns;
    const { exchangeByRow } = this;
    const byExchange = this.byExchange.fill(0);
    const bySession = this.bySession.fill(0);
    let sessions = 0;
    for (let at = 0; at < size; at++) {
      const row = keys[at] as number;
      if (kindByTraits[traits[row] as number] !== TURN) continue;
      const unit = unitIndex[row] as number;
      if (bySession[unit] === 0) sessions++;
      (bySession[unit] as number) += counts[row] as number;
      (byExchange[exchangeByRow[row] as number] as number) += counts[row] as number;
    }
    return sessions;
  }

  private addTerm(byRow: Int32Array, weight: number, sessionWeight: number): void {
    const { candidates, byExchange, bySession } = this;
    for (let at = 0; at < candidates.length; at++) {
      const candidate = candidates[at] as Candidate;
      const own = byRow[candidate.row] as number;
      const inSession = bySession[candidate.unit] as number;
      const { context, dampings, scores } = candidate;
      if (own !== 0) scores.own += weight * saturated(own, dampings.own);
      if (!candidate.isTurn) continue;
      if (inSession !== 0) scores.session += sessionWeight * saturated(inSession, dampings.session);
      const inExchange = byExchange[candidate.exchange] as number;
      if (inExchange !== 0) scores.exchange += weight * saturated(inExchange, dampings.exchange);
      let lent = 0;
      for (let each = 0; each < context.length; each += 2) {
        lent += (byRow[context[each] as number] as number) * (context[each + 1] as number);
      }
      if (own !== 0 || lent !== 0) scores.context += weight * saturated(own + lent / STEPS, dampings.context);
    }
  }

  private prepare(row: number): Candidate {
    const { corpus, statistics } = this;
    const { length, traits } = corpus.columns;
    const isTurn = corpus.kindByTraits[traits[row] as number] === TURN;
    const context: number[] = [];
    let contextLength = length[row] as number;
    let lenders = 1;
    if (isTurn) {
      const { rows, weights } = contextOf(corpus, row, this.open);
      for (let at = 0; at < rows.length; at++) {
        const weight = weights[at] as number;
        context.push(rows[at] as number, toSteps(weight));
        contextLength += weight * (length[rows[at] as number] as number);
        lenders += weight;
      }
    }
    const exchange = isTurn ? this.numberExchange(row) : 0;
    const unit = corpus.unitIndex[row] as number;
    const dampings = {
      own: LEAST_DAMPING + (statistics.dampingByWord[traits[row] as number] as number) * (length[row] as number),
      context: dampingOf(contextLength / lenders / statistics.averageTurn, WEIGHTS.contextLengthCost),
      exchange: dampingOf(
        (this.exchangeLengths[exchange] as number) / statistics.averageExchange,
        WEIGHTS.wideLengthCost,
      ),
      session: dampingOf(
        (statistics.sessionLength[unit] as number) / statistics.averageSession,
        WEIGHTS.wideLengthCost,
      ),
    };
    return { row, isTurn, context, exchange, unit, dampings, scores: { own: 0, context: 0, exchange: 0, session: 0 } };
  }

  private numberExchange(row: number): number {
    const { exchangeByRow, exchangeLengths, open } = this;
    if (exchangeByRow[row] === 0) {
      const rows = this.corpus.exchangeRows(row);
      const { length } = this.corpus.columns;
      let words = 0;
      for (let at = 0; at < rows.length; at++) {
        const other = rows[at] as number;
        exchangeByRow[other] = exchangeLengths.length;
        if (open[other] !== 0) words += length[other] as number;
      }
      exchangeLengths.push(words);
    }
    return exchangeByRow[row] as number;
  }
}
