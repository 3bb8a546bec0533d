// BM25 for a shortlist. A turn's is a blend of four: in its own words, with its context, in its exchange and in its session.

import { TURN } from '../../index/totals.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import { type Counts, dampingOf, rarity, saturated } from './bm25.ts';
import { contextOf } from './context.ts';

/** A row, an exchange or a session, and how often it holds the term that is being scored. */
interface Text {
  count: number;
  damping: number;
}

/** What a turn is scored with, beside its own words. */
interface Surroundings {
  lenders: { text: Text; weight: number }[];
  contextDamping: number;
  exchange: Text;
  session: Text;
}

export interface Candidate {
  row: number;
  score: number;
  own: Text;
  /** Only a turn has any. */
  surroundings: Surroundings | undefined;
}

/** Adds up the scores of a shortlist, one term at a time. */
export class Scorer {
  readonly candidates: Candidate[];
  /** 1 for the candidates, and for the rows that lend them their words. */
  readonly focus: Uint8Array;
  private readonly searcher: Searcher;
  private readonly open: Uint8Array;
  private readonly rows = new Map<number, Text>();
  /** By the place at which they start. */
  private readonly exchanges = new Map<number, Text>();
  /** 1 for the rows of those exchanges. */
  private readonly inExchange: Uint8Array;
  /** Room to count a term in every unit. */
  private readonly sessionCounts: Float64Array;
  /** By the number of their unit. */
  private readonly sessions = new Map<number, Text>();
  /** The texts whose count is not 0. */
  private readonly counted: Text[] = [];

  /** `open` marks the rows that the search may see, whatever its filters. */
  constructor(searcher: Searcher, shortlist: number[], open: Uint8Array) {
    this.searcher = searcher;
    this.open = open;
    this.focus = new Uint8Array(searcher.corpus.size);
    this.inExchange = new Uint8Array(searcher.corpus.size);
    this.sessionCounts = new Float64Array(searcher.corpus.units.length);
    this.candidates = shortlist.map((row) => ({
      row,
      score: 0,
      own: this.textOf(row),
      surroundings: searcher.corpus.traits(row).kind === 'turn' ? this.surroundingsOf(row) : undefined,
    }));
  }

  /** `importance` is the term's weight before rarity. */
  addTerm(counts: Counts, importance: number): void {
    const { rowCount, sessionCount } = this.searcher.statistics;
    const weight = importance * rarity(counts.rows.length, rowCount);
    const sessionWeight = importance * rarity(this.spread(counts), sessionCount);
    this.candidates.forEach((candidate) => {
      const { own, surroundings } = candidate;
      if (!surroundings) candidate.score += weight * saturated(own.count, own.damping);
      else if (surroundings.session.count) candidate.score += blend(own, surroundings, weight, sessionWeight);
    });
    this.counted.splice(0).forEach((text) => {
      text.count = 0;
    });
  }

  // Counts a term in each text, and gives the number of sessions that hold it.
  private spread({ rows, counts }: Counts): number {
    const { unitIndex, kindByTraits, columns } = this.searcher.corpus;
    const { focus, inExchange, sessionCounts } = this;
    let sessions = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      const count = counts[at] as number;
      if (focus[row]) this.add(this.rows.get(row), count);
      if (kindByTraits[columns.traits[row] as number] !== TURN) continue;
      if (inExchange[row]) this.add(this.exchanges.get(this.searcher.corpus.exchangeStart(row)), count);
      const unit = unitIndex[row] as number;
      if (sessionCounts[unit] === 0) sessions++;
      (sessionCounts[unit] as number) += count;
    }
    for (const [unit, session] of this.sessions) session.count = sessionCounts[unit] as number;
    sessionCounts.fill(0);
    return sessions;
  }

  private add(text: Text | undefined, count: number): void {
    if (!text) return;
    if (!text.count) this.counted.push(text);
    text.count += count;
  }

  private surroundingsOf(row: number): Surroundings {
    const { corpus, statistics } = this.searcher;
    let words = corpus.wordCount(row);
    let turns = 1;
    const lenders = contextOf(corpus, row, this.open).map(({ row: lender, weight }) => {
      words += weight * corpus.wordCount(lender);
      turns += weight;
      return { text: this.textOf(lender), weight };
    });
    const contextDamping = dampingOf(words / turns / statistics.averageTurn, WEIGHTS.contextLengthCost);
    return { lenders, contextDamping, exchange: this.exchangeOf(row), session: this.sessionOf(row) };
  }

  private textOf(row: number): Text {
    this.focus[row] = 1;
    return this.rows.get(row) ?? addText(this.rows, row, this.searcher.statistics.damping(row));
  }

  private exchangeOf(row: number): Text {
    const { corpus, statistics } = this.searcher;
    const start = corpus.exchangeStart(row);
    const known = this.exchanges.get(start);
    if (known) return known;
    let words = 0;
    for (const each of corpus.exchangeRows(row)) {
      this.inExchange[each] = 1;
      if (this.open[each]) words += corpus.wordCount(each);
    }
    return addText(this.exchanges, start, dampingOf(words / statistics.averageExchange, WEIGHTS.wideLengthCost));
  }

  private sessionOf(row: number): Text {
    const { corpus, statistics } = this.searcher;
    const unit = corpus.unitNumber(row);
    return (
      this.sessions.get(unit) ??
      addText(this.sessions, unit, dampingOf(statistics.sessionLength(row), WEIGHTS.wideLengthCost))
    );
  }
}

function addText(texts: Map<number, Text>, key: number, damping: number): Text {
  const text = { count: 0, damping };
  texts.set(key, text);
  return text;
}

const addLent = (sum: number, { text, weight }: Surroundings['lenders'][number]): number => sum + weight * text.count;

function blend(own: Text, surroundings: Surroundings, weight: number, sessionWeight: number): number {
  const { lenders, contextDamping, exchange, session } = surroundings;
  const inContext = lenders.reduce(addLent, own.count);
  const ownShare = 1 - WEIGHTS.context - WEIGHTS.exchange - WEIGHTS.session;
  return (
    ownShare * weight * saturated(own.count, own.damping) +
    WEIGHTS.context * weight * saturated(inContext, contextDamping) +
    WEIGHTS.exchange * weight * saturated(exchange.count, exchange.damping) +
    WEIGHTS.session * sessionWeight * saturated(session.count, session.damping)
  );
}
