// The second pass scores a shortlist again, by signals that would cost too much on every matching row.

import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import { ASKS, asksAboutWishes, DIRECTS, EXPLAINS } from '../../text/cues.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import type { Reading } from './concepts.ts';
import { extrasOf } from './extras.ts';
import type { Term } from './first-pass.ts';
import { Focus } from './focus.ts';
import type { Lexicon } from './lexicon.ts';
import type { Occurrences } from './occurrences.ts';
import { layoutsOf } from './passages.ts';
import { Scorer } from './scorer.ts';
import type { Counts } from './tally.ts';
import { withVariety } from './variety.ts';

export interface SecondPassInput {
  query: string;
  reading: Reading;
  terms: Term[];
  lexicon: Lexicon;
  shortlist: number[];
}

/** The new scores, by row, of a shortlist. */
export function secondPass(searcher: Searcher, input: SecondPassInput): Map<number, number> {
  const { corpus, tally } = searcher;
  const { reading, terms, lexicon, shortlist } = input;
  const scorer = new Scorer(searcher, shortlist, lexicon.open);
  const focus = new Focus(lexicon, scorer.readRows);
  const count = (found: Occurrences): Counts => tally.count([{ found, counts: 1 }]);
  for (const term of terms) scorer.addTerm(term, term.concept.weight);
  for (const { found, weight } of extrasOf(reading, focus)) scorer.addTerm(count(found), weight);
  for (const word of new Set(reading.stopWords)) scorer.addStopWord(count(focus.forms(word)));

  const layouts = layoutsOf(terms, shortlist, focus);
  const isAboutWishes = asksAboutWishes(input.query);
  const scores = shortlist.map((row, at) => {
    const layout = layouts[at];
    const isTurn = corpus.traits(row).kind === 'turn';
    const opening = layout?.opensWithQuery ? (isTurn ? WEIGHTS.openingOfTurn : WEIGHTS.opening) : 0;
    const score = scorer.blend(at) + WEIGHTS.passage * (layout?.densest ?? 0);
    return score * (1 + opening) * cueFactor(corpus, row, isAboutWishes);
  });
  return withVariety(corpus, shortlist, scores);
}

// A query that asks what is wanted or allowed is about wishes, which only the person can have spoken.
function cueFactor(corpus: Corpus, row: number, isAboutWishes: boolean): number {
  const cues = corpus.cues(row);
  const { role, kind } = corpus.traits(row);
  // A saved memory is there because it says something, whatever its grammar.
  if (kind === 'memory') return 1;
  const wish = isAboutWishes && ROLES[role].isPersons ? (cues & DIRECTS ? WEIGHTS.directive : WEIGHTS.ownWords) : 1;
  return wish * (cues & EXPLAINS ? WEIGHTS.explanation : 1) * (cues & ASKS ? WEIGHTS.question : 1);
}
