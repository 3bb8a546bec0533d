// The second pass scores a shortlist again, by signals that would cost too much on every matching row.
import type { Corpus } from '../../index/corpus.ts';
import { ASKS, DIRECTS, EXPLAINS } from '../../text/cues.ts';
import { ROLES, WEIGHTS } from '../../tuning/weights.ts';
import type { Concept } from './concepts.ts';
import { contextOf } from './context.ts';
import { countTerm, type Term } from './first-pass.ts';
import { layoutsOf } from './passages.ts';
import { dampingOf, rarity, saturated, statisticsOf } from './statistics.ts';
import { STEPS, stepsOf, Tally } from './tally.ts';
import { withVariety } from './variety.ts';

export interface SecondPassInput {
  shortlist: number[];
  terms: Term[];
  /** The query asks what is wanted or allowed, which only the person can have said. */
  isAboutWishes: boolean;
  /** The concepts that make a match better without being one, looked for only in the rows that are not 0. */
  extrasIn(rows: Uint8Array): Concept[];
  /** The rows that the search may see, whatever its filters. */
  open: Uint8Array;
}

/** One row, and BM25 at each width around it. Only a turn has the wider three. */
interface Candidate {
  row: number;
  isTurn: boolean;
  /** Pairs of another row and the steps that one occurrence there counts for. */
  context: number[];
  exchange: number;
  dampings: { context: number; exchange: number };
  scores: { own: number; context: number; exchange: number; session: number };
}

/** The new scores, by row, of a shortlist. */
export function secondPass(corpus: Corpus, input: SecondPassInput): Map<number, number> {
  const { shortlist, terms, open } = input;
  const candidates = shortlist.map((row) => candidateFor(corpus, row, open));

  const isCandidate = new Uint8Array(corpus.size);
  for (const { row } of candidates) isCandidate[row] = 1;
  const isRead = isCandidate.slice();
  for (const { context } of candidates) {
    for (let at = 0; at < context.length; at += 2) isRead[context[at] as number] = 1;
  }
  const scorer = new Scorer(corpus, candidates);
  for (const term of terms) scorer.add(term);
  for (const extra of input.extrasIn(isRead)) scorer.addExtra(extra);

  const layouts = layoutsOf(terms, isCandidate);
  const lifted = candidates.map((each): [number, number] => {
    const { opensWithQuery = false, densest = 0 } = layouts.get(each.row) ?? {};
    const opening = opensWithQuery ? (each.isTurn ? WEIGHTS.openingOfTurn : WEIGHTS.opening) : 0;
    const score = blend(each) + WEIGHTS.passage * densest;
    return [each.row, score * (1 + opening) * cueFactor(corpus, each.row, input.isAboutWishes)];
  });
  return withVariety(corpus, lifted);
}

function cueFactor(corpus: Corpus, row: number, isAboutWishes: boolean): number {
  const cues = corpus.columns.cues[row] as number;
  const { role, kind } = corpus.facet(row);
  // A saved memory is there because it says something, whatever its grammar.
  if (kind === 'memory') return 1;
  const wish = isAboutWishes && ROLES[role].isPersons ? (cues & DIRECTS ? WEIGHTS.directive : WEIGHTS.ownWords) : 1;
  return wish * (cues & EXPLAINS ? WEIGHTS.explanation : 1) * (cues & ASKS ? WEIGHTS.question : 1);
}

function candidateFor(corpus: Corpus, row: number, open: Uint8Array): Candidate {
  const { length } = corpus.columns;
  const { averageTurn, averageExchange } = statisticsOf(corpus);
  const isTurn = corpus.facet(row).kind === 'turn';
  const context: number[] = [];
  let [contextLength, lenders, exchangeLength] = [length[row] as number, 1, 0];
  if (isTurn) {
    for (const [other, weight] of contextOf(corpus, row, open)) {
      context.push(other, stepsOf(weight));
      contextLength += weight * (length[other] as number);
      lenders += weight;
    }
    for (const other of corpus.exchangeRows(row)) if (open[other]) exchangeLength += length[other] as number;
  }
  return {
    row,
    isTurn,
    context,
    exchange: corpus.exchangeStart(row),
    dampings: {
      context: dampingOf(contextLength / lenders / averageTurn, WEIGHTS.contextLengthCost),
      exchange: dampingOf(exchangeLength / averageExchange, WEIGHTS.wideLengthCost),
    },
    scores: { own: 0, context: 0, exchange: 0, session: 0 },
  };
}

function blend({ isTurn, scores }: Candidate): number {
  if (!isTurn) return scores.own;
  const { context, exchange, session } = WEIGHTS;
  const own = 1 - context - exchange - session;
  return own * scores.own + context * scores.context + exchange * scores.exchange + session * scores.session;
}

/** Adds up the candidates' scores, one term at a time. */
class Scorer {
  private readonly corpus: Corpus;
  private readonly candidates: Candidate[];
  private readonly byRow: Tally;
  private readonly byExchange: Tally;
  private readonly bySession: Tally;

  constructor(corpus: Corpus, candidates: Candidate[]) {
    this.corpus = corpus;
    this.candidates = candidates;
    this.byRow = new Tally(corpus.size);
    this.byExchange = new Tally(corpus.size);
    this.bySession = new Tally(corpus.units.length);
  }

  addExtra(concept: Concept): void {
    this.add(countTerm(concept, this.byRow, statisticsOf(this.corpus).rowCount));
  }

  add({ concept, weight, keys, counts }: Term): void {
    const { corpus, byRow, byExchange, bySession } = this;
    const { isTurn, rowDamping, sessionDamping, sessionCount } = statisticsOf(corpus);
    for (let at = 0; at < keys.length; at++) {
      const row = keys[at] as number;
      const steps = counts[at] as number;
      byRow.add(row, steps);
      if (!isTurn[row]) continue;
      byExchange.add(corpus.exchangeStart(row), steps);
      bySession.add(corpus.unitIndex[row] as number, steps);
    }
    const sessionWeight = concept.weight * rarity(bySession.size, sessionCount);
    for (const { row, isTurn, context, exchange, dampings, scores } of this.candidates) {
      const own = byRow.counts[row] as number;
      scores.own += weight * saturated(own, rowDamping[row] as number);
      if (!isTurn) continue;
      let lent = 0;
      for (let at = 0; at < context.length; at += 2) {
        lent += (byRow.counts[context[at] as number] as number) * (context[at + 1] as number);
      }
      const session = corpus.unitIndex[row] as number;
      scores.context += weight * saturated(own + lent / STEPS, dampings.context);
      scores.exchange += weight * saturated(byExchange.counts[exchange] as number, dampings.exchange);
      scores.session +=
        sessionWeight * saturated(bySession.counts[session] as number, sessionDamping[session] as number);
    }
    for (const tally of [byRow, byExchange, bySession]) tally.clear();
  }
}
