// Sorted lists of occurrences, each `row * ROW_STEP + position * POSITION_STEP + flags`, and how to combine them.
import { JOINED, POSITION_STEP, ROW_STEP } from '../../index/segment/format.ts';

export type Occurrences = Float64Array;

export const NOWHERE: Occurrences = new Float64Array(0);

export const rowOf = (occurrence: number): number => Math.floor(occurrence / ROW_STEP);

const placeOf = (occurrence: number): number => Math.floor(occurrence / POSITION_STEP);

export function union(lists: Occurrences[]): Occurrences {
  return lists.toSorted((a, b) => a.length - b.length).reduce(mergeTwo, NOWHERE);
}

function mergeTwo(left: Occurrences, right: Occurrences): Occurrences {
  if (!left.length) return right;
  const merged = new Float64Array(left.length + right.length);
  let size = 0;
  let at = 0;
  for (let from = 0; from < left.length; from++) {
    const next = left[from] as number;
    while (at < right.length && (right[at] as number) < next) merged[size++] = right[at++] as number;
    if (right[at] !== next) merged[size++] = next;
  }
  merged.set(right.subarray(at), size);
  return merged.subarray(0, size + right.length - at);
}

/** How far after an occurrence another must stand, in positions, and whether it must continue an identifier. */
export interface Distance {
  least: number;
  most: number;
  joined?: boolean;
}

/** The occurrences in `anchors` that have one of `others` at the given distance. */
export function near(anchors: Occurrences, others: Occurrences, { least, most, joined }: Distance): Occurrences {
  const kept = new Float64Array(Math.min(anchors.length, others.length * (most - least + 1) * 2));
  let size = 0;
  let at = 0;
  for (let from = 0; from < anchors.length && at < others.length; from++) {
    const anchor = anchors[from] as number;
    const place = placeOf(anchor);
    const first = (place + least) * POSITION_STEP;
    const end = (place + most + 1) * POSITION_STEP;
    if ((others[at] as number) < first) at = firstFrom(others, at, first);
    for (let each = at; each < others.length && (others[each] as number) < end; each++) {
      if (joined && !((others[each] as number) & JOINED)) continue;
      kept[size++] = anchor;
      break;
    }
  }
  return kept.subarray(0, size);
}

// The first index after `start` whose occurrence is at least `least`. It gallops, for a list that is far the longer.
function firstFrom(list: Occurrences, start: number, least: number): number {
  let low = start;
  let step = 1;
  for (; low + step < list.length && (list[low + step] as number) < least; step *= 2) low += step;
  for (step >>>= 1; step > 0; step >>>= 1) {
    if (low + step < list.length && (list[low + step] as number) < least) low += step;
  }
  return low + 1;
}

/** One word of a sequence. It is looked up only while the words before it in the list still occur together. */
export interface Step {
  position: number;
  joined: boolean;
  find(): Occurrences;
}

// Only text that repeats itself has many starts left in one row after this many steps. Following them all would take
// seconds, so a few are kept.
const TELLING_STEPS = 8;
const STARTS_A_ROW = 8;

/** Where all the steps occur at their positions, as occurrences of the first in the list. */
export function sequence([first, ...others]: Step[]): Occurrences {
  if (!first) return NOWHERE;
  let found = first.find();
  if (first.joined) found = found.filter((occurrence) => occurrence & JOINED);
  for (const [at, { position, joined, find }] of others.entries()) {
    if (!found.length) break;
    if (at === TELLING_STEPS)
      found = found.filter((each, place, all) => rowOf(all[place - STARTS_A_ROW] ?? -1) !== rowOf(each));
    const distance = position - first.position;
    found = near(found, find(), { least: distance, most: distance, joined });
  }
  return found;
}

/** The distinct rows of a list. */
export function rowsIn(occurrences: Occurrences): number[] {
  const rows: number[] = [];
  for (let at = 0; at < occurrences.length; at++) {
    const row = rowOf(occurrences[at] as number);
    if (rows[rows.length - 1] !== row) rows.push(row);
  }
  return rows;
}
