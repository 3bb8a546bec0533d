// The second pass scores a shortlist again, by signals that would cost too much on every matching row.
import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import { ASKS, EXPLAINS } from '../../text/cues.ts';
import { isStopWord } from '../../text/stop-words.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import { countOccurrences } from './bm25.ts';
import { type Scores, scoresFrom, type Term } from './first-pass.ts';
import type { Lexicon } from './lexicon.ts';
import { Cursor, END, near, type Occurrences, within } from './occurrences.ts';
import type { Reading } from './query.ts';
import { type Candidate, Scorer } from './scorer.ts';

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
  const scorer = new Scorer(searcher, shortlist, lexicon.open);
  const { candidates } = scorer;
  const cut = createCutter(scorer.focus);
  for (const { counts, concept } of terms) scorer.addTerm(counts, concept.weight);
  for (const { found, weight } of findWordPairs(reading, lexicon, cut))
    scorer.addTerm(countOccurrences([{ found, counts: 1 }]), weight);
  const layouts = findLayouts(shortlist, terms, cut);
  candidates.forEach((candidate) => {
    const spots = layouts.get(candidate.row) ?? [];
    candidate.score += WEIGHTS.passage * weighDensestPassage(spots);
    candidate.score *= openingFactor(corpus, candidate.row, spots) * cueFactor(corpus, candidate.row);
  });
  return scoresFrom(withVariety(corpus, candidates));
}

/** Cuts a list down to the rows in focus. */
type Cutter = (list: Occurrences) => Occurrences;

// Several signals ask for the same list, so each is cut once.
function createCutter(focus: Uint8Array): Cutter {
  const known = new Map<Occurrences, Occurrences>();
  return (list) => {
    const cut = known.get(list) ?? within(list, focus);
    known.set(list, cut);
    return cut;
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
  cut: Cutter,
): { found: Occurrences; weight: number }[] {
  const nearby = neighbours(wholes)
    .filter(([a, b]) => a !== b)
    .map(([a, b]) => near(cut(a), cut(b), -WEIGHTS.nearWords, WEIGHTS.nearWords));
  const pairs = neighbours(tokens).filter(([a, b]) => !b.joined && !isStopWord(a.word) && !isStopWord(b.word));
  const distinctPairs = new Map(pairs.map(([a, b]) => [`${a.word} ${b.word}`, [a.word, b.word] as const]));
  const asTyped =
    tokens.length === 1
      ? tokens.map(({ word }) => cut(lexicon.exact(word)))
      : [...distinctPairs.values()].map(([a, b]) => near(cut(lexicon.forms(a)), cut(lexicon.forms(b)), 1));
  return [
    ...nearby.map((found) => ({ found, weight: WEIGHTS.wordsNear })),
    ...asTyped.map((found) => ({ found, weight: WEIGHTS.wordsInOrder })),
  ].filter(({ found }) => found.length > 0);
}

// Where in each row the query's terms stand, in the order of its text.
function findLayouts(rows: number[], terms: Term[], cut: Cutter): Map<number, Spot[]> {
  const layouts = new Map(rows.map((row): [number, Spot[]] => [row, []]));
  for (const term of terms) {
    for (const each = new Cursor(cut(term.concept.found)); each.row !== END; each.next())
      layouts.get(each.row)?.push({ position: each.position, term });
  }
  for (const spots of layouts.values()) spots.sort((a, b) => a.position - b.position);
  return layouts;
}

// The weight of the distinct terms in one passage. A long reply may hold them all without bringing any two together.
function weighDensestPassage(spots: Spot[]): number {
  let passage: Spot[] = [];
  let densest = 0;
  spots.forEach((spot) => {
    passage = passage.filter(
      ({ position, term }) => term !== spot.term && spot.position - position < WEIGHTS.passageWords,
    );
    passage.push(spot);
    densest = Math.max(
      densest,
      passage.reduce((sum, { term }) => sum + term.weight, 0),
    );
  });
  return densest;
}

// A note or a message says in its first words what it is about. A commit's are its title, and a summary's a formula.
function openingFactor(corpus: Corpus, row: number, [first]: Spot[]): number {
  if (!first || first.position >= WEIGHTS.openingWords) return 1;
  const { kind } = corpus.traits(row);
  return 1 + (kind === 'memory' ? WEIGHTS.opening : kind === 'turn' ? WEIGHTS.openingOfTurn : 0);
}

function cueFactor(corpus: Corpus, row: number): number {
  // A saved memory is there because it says something, whatever its grammar.
  if (corpus.traits(row).kind === 'memory') return 1;
  const cues = corpus.cues(row);
  return (cues & EXPLAINS ? WEIGHTS.explanation : 1) * (cues & ASKS ? WEIGHTS.question : 1);
}

// The turns of one exchange share most of their score and say much the same, so each is lowered for every better one.
function withVariety(corpus: Corpus, candidates: Candidate[]): Map<number, number> {
  const ranked = candidates
    .map(({ row, score }) => ({ row, score, worth: score * ROLES[corpus.traits(row).role].weight }))
    .sort((a, b) => b.worth - a.worth || corpus.order(a.row) - corpus.order(b.row));
  const factors = new Map<number, number>();
  const varied = new Map<number, number>();
  ranked.forEach(({ row, score }) => {
    const exchange = corpus.exchangeStart(row);
    const factor = factors.get(exchange) ?? 1;
    if (corpus.traits(row).kind === 'turn') factors.set(exchange, factor * WEIGHTS.sameExchange);
    varied.set(row, score * factor);
  });
  return varied;
}
