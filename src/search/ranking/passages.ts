// Where in a row the query's words stand. A long reply may hold them all without bringing any two together.
import { type Occurrences, POSITION_STEP } from '../../index/segment/format.ts';
import { WEIGHTS } from '../weights.ts';
import type { Term } from './first-pass.ts';
import type { Focus } from './focus.ts';

export interface Layout {
  /** A word of the query is among its first. A text says there what it is about. */
  opensWithQuery: boolean;
  /** The weight of the distinct terms in its densest passage. */
  densest: number;
}

/** The layout of each of `rows` that holds a term. */
export function layoutsOf(terms: Term[], rows: number[], focus: Focus): (Layout | undefined)[] {
  const spots = new Map<number, number[]>();
  for (const row of rows) spots.set(row, []);
  terms.forEach(({ concept: { lists } }, term) => {
    if (lists[0]) addSpots(focus.cut(lists[0].found), term, terms.length, spots);
  });
  const held = new Int32Array(terms.length);
  return [...spots.values()].map((own) => (own.length ? layoutOf(own, terms, held.fill(0)) : undefined));
}

// Each spot is a position times the number of terms, plus the term's number, so that spots sort by position.
function addSpots(found: Occurrences, term: number, count: number, spots: Map<number, number[]>): void {
  for (let at = 0; at < found.length; at += 2) {
    spots.get(found[at] as number)?.push(Math.floor((found[at + 1] as number) / POSITION_STEP) * count + term);
  }
}

const ascending = (a: number, b: number): number => a - b;

function layoutOf(spots: number[], terms: Term[], held: Int32Array): Layout {
  const count = terms.length;
  let weight = 0;
  let densest = 0;
  spots.sort(ascending);
  for (let at = 0, first = 0; at < spots.length; at++) {
    const spot = spots[at] as number;
    if ((held[spot % count] as number)++ === 0) weight += (terms[spot % count] as Term).weight;
    for (; spot - (spots[first] as number) >= WEIGHTS.passageWords * count; first++) {
      const term = (spots[first] as number) % count;
      if (--(held[term] as number) === 0) weight -= (terms[term] as Term).weight;
    }
    if (weight > densest) densest = weight;
  }
  return { opensWithQuery: (spots[0] as number) < WEIGHTS.openingWords * count, densest };
}
