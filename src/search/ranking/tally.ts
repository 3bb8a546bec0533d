import { IN_LABEL, type Occurrences } from '../../index/segment/format.ts';
import { WEIGHTS } from '../weights.ts';

/** One occurrence is this many steps. Counts are whole steps, so a sum is the same in whatever order rows are cached. */
export const STEPS = 100;

export const toSteps = (occurrences: number): number => Math.round(occurrences * STEPS);

/** Where something occurs, and what an occurrence in a row's content counts for. */
export interface Found {
  found: Occurrences;
  counts: number;
}

/** Some rows, and the steps counted for each. */
export interface Counts {
  rows: Int32Array;
  steps: Int32Array;
}

/** Counts occurrences by row, at a cost that does not depend on the number of rows that have none. */
export class Tally {
  /** Each row's place in the counts. It is never cleared: a place holds only if the counts name that row there. */
  private readonly places: Int32Array;

  constructor(rowCount: number) {
    this.places = new Int32Array(rowCount);
  }

  count(lists: Found[]): Counts {
    const { places } = this;
    const occurrences = lists.reduce((sum, { found }) => sum + found.length / 2, 0);
    const most = Math.min(places.length, occurrences);
    const [rows, steps] = [new Int32Array(most), new Int32Array(most)];
    let size = 0;
    for (const { found, counts } of lists)
      size = countList(found, toSteps(counts), toSteps(counts * WEIGHTS.label), places, rows, steps, size);
    return { rows: rows.subarray(0, size), steps: steps.subarray(0, size) };
  }
}

// Gives the number of rows that have a count now.
function countList(
  found: Occurrences,
  inContent: number,
  inLabel: number,
  places: Int32Array,
  rows: Int32Array,
  steps: Int32Array,
  before: number,
): number {
  let size = before;
  for (let at = 0; at < found.length; at += 2) {
    const row = found[at] as number;
    let place = places[row] as number;
    if (place >= size || rows[place] !== row) {
      place = size++;
      places[row] = place;
      rows[place] = row;
    }
    (steps[place] as number) += (found[at + 1] as number) & IN_LABEL ? inLabel : inContent;
  }
  return size;
}
