// The second pass scores a shortlist again, by signals that would cost too much on every matching row.
import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import { ASKS, EXPLAINS } from '../../text/cues.ts';
import { isStopWord } from '../../text/stop-words.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import { Counts, dampingOf, rarity, saturated } from './bm25.ts';
import { contextOf, type Lender } from './context.ts';
import { type Scores, scoresFrom, type Term } from './first-pass.ts';
import type { Lexicon } from './lexicon.ts';
import { Cursor, near, type Occurrences, within } from './occurrences.ts';
import type { Reading } from './query.ts';

interface Candidate {
  row: number;
  score: number;
  damping: number;
  /** Only a turn has any. */
  surroundings: Surroundings | undefined;
  /** Where in the row the query's terms stand. */
  spots: Spot[];
}

/** What a turn is scored with, beside its own words. */
interface Surroundings {
  lenders: Lender[];
  contextDamping: number;
  exchange: number;
  exchangeDamping: number;
  session: number;
  sessionDamping: number;
}

interface Spot {
  position: number;
  term: Term;
}

/** The new scores of a shortlist. */
export function secondPass(
  searcher: Searcher,
  lexicon: Lexicon,
  reading: Reading,
  terms: Term[],
  shortlist: number[],
): Scores {
  const { corpus } = searcher;
  const candidates = shortlist.map(
    (row): Candidate => ({
      row,
      score: 0,
      damping: searcher.statistics.damping(row),
      surroundings: corpus.traits(row).kind === 'turn' ? surroundingsOf(searcher, row, lexicon.open) : undefined,
      spots: [],
    }),
  );
  const focus = markFocus(corpus, candidates);
  const addTerm = createScorer(searcher, candidates, focus);
  for (const { counts, concept } of terms) addTerm(counts, concept.weight);
  for (const { found, weight } of findWordPairs(reading, lexicon, focus))
    addTerm(new Counts([{ found, counts: 1 }]), weight);
  findSpots(candidates, terms, focus);
  for (const candidate of candidates) {
    candidate.score += WEIGHTS.passage * weighDensestPassage(candidate.spots);
    candidate.score *= openingFactor(candidate) * cueFactor(corpus, candidate.row);
  }
  lowerRepeatsOfExchange(corpus, candidates);
  return scoresFrom(new Map(candidates.map(({ row, score }) => [row, score])));
}

function surroundingsOf({ corpus, statistics }: Searcher, row: number, open: Uint8Array): Surroundings {
  const lenders = contextOf(corpus, row, open);
  const lentWords = lenders.reduce((sum, lender) => sum + lender.weight * corpus.wordCount(lender.row), 0);
  const lentTurns = lenders.reduce((sum, { weight }) => sum + weight, 0);
  const contextWords = (corpus.wordCount(row) + lentWords) / (1 + lentTurns);
  const exchangeWords = corpus
    .exchangeRows(row)
    .reduce((sum, each) => sum + (open[each] ? corpus.wordCount(each) : 0), 0);
  return {
    lenders,
    contextDamping: dampingOf(contextWords / statistics.averageTurn, WEIGHTS.contextLengthCost),
    exchange: corpus.exchangeStart(row),
    exchangeDamping: dampingOf(exchangeWords / statistics.averageExchange, WEIGHTS.wideLengthCost),
    session: corpus.unitNumber(row),
    sessionDamping: dampingOf(statistics.sessionLength(row), WEIGHTS.wideLengthCost),
  };
}

// 1 for the candidates, and for the rows that lend them their words.
function markFocus(corpus: Corpus, candidates: Candidate[]): Uint8Array {
  const focus = new Uint8Array(corpus.size);
  for (const { row, surroundings } of candidates) {
    focus[row] = 1;
    for (const lender of surroundings?.lenders ?? []) focus[lender.row] = 1;
  }
  return focus;
}

const addTo = <Key>(sums: Map<Key, number>, key: Key, count: number): void =>
  void sums.set(key, (sums.get(key) ?? 0) + count);

/**
 * Gives the function that adds a term's BM25 to each candidate. A turn's is a blend of four: in its own words, with its
 * context, in its exchange and in its session. `importance` is the term's weight before rarity.
 */
function createScorer(
  { corpus, statistics }: Searcher,
  candidates: Candidate[],
  focus: Uint8Array,
): (counts: Counts, importance: number) => void {
  const exchanges = new Set(candidates.map(({ surroundings }) => surroundings?.exchange));
  const ownShare = 1 - WEIGHTS.context - WEIGHTS.exchange - WEIGHTS.session;
  return (counts, importance) => {
    const byRow = new Map<number, number>();
    const byExchange = new Map<number, number>();
    const bySession = new Map<number, number>();
    counts.forEach((count, row) => {
      if (focus[row]) byRow.set(row, count);
      if (corpus.traits(row).kind !== 'turn') return;
      addTo(bySession, corpus.unitNumber(row), count);
      if (exchanges.has(corpus.exchangeStart(row))) addTo(byExchange, corpus.exchangeStart(row), count);
    });
    const weight = importance * rarity(counts.size, statistics.rowCount);
    const sessionWeight = importance * rarity(bySession.size, statistics.sessionCount);
    for (const candidate of candidates) {
      const { row, damping, surroundings: around } = candidate;
      const own = byRow.get(row) ?? 0;
      candidate.score += (around ? ownShare : 1) * weight * saturated(own, damping);
      if (!around || !bySession.has(around.session)) continue;
      const inContext = around.lenders.reduce((sum, lender) => sum + lender.weight * (byRow.get(lender.row) ?? 0), own);
      candidate.score +=
        WEIGHTS.context * weight * saturated(inContext, around.contextDamping) +
        WEIGHTS.exchange * weight * saturated(byExchange.get(around.exchange) ?? 0, around.exchangeDamping) +
        WEIGHTS.session * sessionWeight * saturated(bySession.get(around.session) ?? 0, around.sessionDamping);
    }
  };
}

function neighbours<T>(items: T[]): [T, T][] {
  return items.flatMap((item, at): [T, T][] => {
    const next = items[at + 1];
    return next === undefined ? [] : [[item, next]];
  });
}

// What makes a match better without being one: the query's words near each other, or as typed.
function findWordPairs(
  { tokens, wholes }: Reading,
  lexicon: Lexicon,
  focus: Uint8Array,
): { found: Occurrences; weight: number }[] {
  const nearby = neighbours(wholes)
    .filter(([a, b]) => a !== b)
    .map(([a, b]) => near(within(a, focus), b, -WEIGHTS.nearWords, WEIGHTS.nearWords));
  const pairs = neighbours(tokens).filter(([a, b]) => !b.joined && !isStopWord(a.word) && !isStopWord(b.word));
  const distinctPairs = new Map(pairs.map(([a, b]) => [`${a.word} ${b.word}`, [a.word, b.word] as const]));
  const asTyped =
    tokens.length === 1
      ? tokens.map(({ word }) => within(lexicon.exact(word), focus))
      : [...distinctPairs.values()].map(([a, b]) => near(within(lexicon.forms(a), focus), lexicon.forms(b), 1));
  return [
    ...nearby.map((found) => ({ found, weight: WEIGHTS.wordsNear })),
    ...asTyped.map((found) => ({ found, weight: WEIGHTS.wordsInOrder })),
  ].filter(({ found }) => found.length > 0);
}

// Fills each candidate's spots, in the order of its text.
function findSpots(candidates: Candidate[], terms: Term[], focus: Uint8Array): void {
  const spotsByRow = new Map(candidates.map(({ row, spots }) => [row, spots]));
  for (const term of terms) {
    for (const each = new Cursor(within(term.concept.found, focus)); each.row !== Cursor.END; each.next())
      spotsByRow.get(each.row)?.push({ position: each.position, term });
  }
  for (const { spots } of candidates) spots.sort((a, b) => a.position - b.position);
}

// The weight of the distinct terms in one passage. A long reply may hold them all without bringing any two together.
function weighDensestPassage(spots: Spot[]): number {
  const lastPositions = new Map<Term, number>();
  let densest = 0;
  for (const { position, term } of spots) {
    lastPositions.set(term, position);
    let weight = 0;
    lastPositions.forEach((last, each) => {
      if (position - last < WEIGHTS.passageWords) weight += each.weight;
    });
    densest = Math.max(densest, weight);
  }
  return densest;
}

// A note, a commit or a summary says in its first words what it is about. Talk does not.
const openingFactor = ({ spots: [first], surroundings }: Candidate): number =>
  !surroundings && first && first.position < WEIGHTS.openingWords ? 1 + WEIGHTS.opening : 1;

function cueFactor(corpus: Corpus, row: number): number {
  // A saved memory is there because it says something, whatever its grammar.
  if (corpus.traits(row).kind === 'memory') return 1;
  const cues = corpus.cues(row);
  return (cues & EXPLAINS ? WEIGHTS.explanation : 1) * (cues & ASKS ? WEIGHTS.question : 1);
}

// The turns of one exchange share most of their score and say much the same, so each is lowered for every better one.
function lowerRepeatsOfExchange(corpus: Corpus, candidates: Candidate[]): void {
  const worth = ({ row, score }: Candidate): number => score * ROLES[corpus.traits(row).role].weight;
  const factors = new Map<number, number>();
  for (const candidate of candidates.toSorted(
    (a, b) => worth(b) - worth(a) || corpus.order(a.row) - corpus.order(b.row),
  )) {
    if (!candidate.surroundings) continue;
    const { exchange } = candidate.surroundings;
    const factor = factors.get(exchange) ?? 1;
    candidate.score *= factor;
    factors.set(exchange, factor * WEIGHTS.sameExchange);
  }
}
