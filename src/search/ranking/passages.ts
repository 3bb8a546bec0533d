// Where in a row the query's words stand. A long reply may hold them all without bringing any two together.
import { POSITION_STEP } from '../../index/segment/format.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import type { Term } from './first-pass.ts';
import { within } from './occurrences.ts';

export interface Layout {
  /** A word of the query is among its first. A text says there what it is about. */
  opensWithQuery: boolean;
  /** The weight of the distinct terms in its densest passage. */
  densest: number;
}

/** The layout of each row that is not 0 in `rows` and holds a term. */
export function layoutsOf(terms: Term[], rows: Uint8Array): Map<number, Layout> {
  // Each spot is a position times the number of terms, plus the term's number, so that spots sort by position.
  const spots = new Map<number, number[]>();
  terms.forEach(({ concept }, term) => {
    const found = within(concept.lists[0]?.found ?? new Int32Array(0), rows);
    for (let at = 0; at < found.length; at += 2) {
      const spot = Math.floor((found[at + 1] as number) / POSITION_STEP) * terms.length + term;
      if (!spots.get(found[at] as number)?.push(spot)) spots.set(found[at] as number, [spot]);
    }
  });
  return new Map([...spots].map(([row, own]) => [row, layoutOf(Float64Array.from(own).sort(), terms)]));
}

function layoutOf(spots: Float64Array, terms: Term[]): Layout {
  const count = terms.length;
  const held = new Int32Array(count);
  let [weight, densest, first] = [0, 0, 0];
  for (const spot of spots) {
    if ((held[spot % count] as number)++ === 0) weight += (terms[spot % count] as Term).weight;
    for (; spot - (spots[first] as number) >= WEIGHTS.passageWords * count; first++) {
      const term = (spots[first] as number) % count;
      if (--(held[term] as number) === 0) weight -= (terms[term] as Term).weight;
    }
    densest = Math.max(densest, weight);
  }
  return { opensWithQuery: (spots[0] as number) < WEIGHTS.openingWords * count, densest };
}
