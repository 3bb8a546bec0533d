// Lists of occurrences in reading order, and how to combine them.
import { JOINED, type Occurrences, POSITION_STEP } from '../../index/segment/format.ts';

export type { Occurrences };

const NOWHERE: Occurrences = new Int32Array(0);

/** The occurrences in the rows that are not 0 in `rows`. */
export function within(list: Occurrences, rows: Uint8Array): Occurrences {
  const kept = new Int32Array(list.length);
  return kept.subarray(0, copyWithin(list, rows, kept));
}

function copyWithin(list: Occurrences, rows: Uint8Array, kept: Int32Array): number {
  let size = 0;
  for (let at = 0; at < list.length; at += 2) {
    const row = list[at] as number;
    if (rows[row] === 0) continue;
    kept[size++] = row;
    kept[size++] = list[at + 1] as number;
  }
  return size;
}

export function union(lists: Occurrences[]): Occurrences {
  if (lists.length === 1) return lists[0] as Occurrences;
  return lists.toSorted((a, b) => a.length - b.length).reduce(mergeTwo, NOWHERE);
}

function mergeTwo(shorter: Occurrences, longer: Occurrences): Occurrences {
  if (!shorter.length || !longer.length) return shorter.length ? shorter : longer;
  const merged = new Int32Array(shorter.length + longer.length);
  let size = 0;
  let at = 0;
  for (let from = 0; from < shorter.length; from += 2) {
    const row = shorter[from] as number;
    const code = shorter[from + 1] as number;
    for (; at < longer.length; at += 2) {
      const other = longer[at] as number;
      const its = longer[at + 1] as number;
      if (other > row || (other === row && its > code)) break;
      if (other === row && its === code) continue;
      merged[size++] = other;
      merged[size++] = its;
    }
    merged[size++] = row;
    merged[size++] = code;
  }
  merged.set(longer.subarray(at), size);
  return merged.subarray(0, size + longer.length - at);
}

/** How far after an occurrence another must stand, in positions, and whether it must continue an identifier. */
export interface Distance {
  least: number;
  most: number;
  joined: boolean;
}

/** The occurrences in `anchors` that have one of `others` at the given distance. */
export function near(anchors: Occurrences, others: Occurrences, { least, most, joined }: Distance): Occurrences {
  const kept = new Int32Array(anchors.length);
  const size = copyNear(anchors, others, least * POSITION_STEP, (most + 1) * POSITION_STEP, joined ? JOINED : 0, kept);
  return kept.subarray(0, size);
}

// Another's code must lie from `start` up to `end` past the anchor's position, and have all of `flags`.
function copyNear(
  anchors: Occurrences,
  others: Occurrences,
  start: number,
  end: number,
  flags: number,
  kept: Int32Array,
): number {
  const { length } = others;
  let size = 0;
  for (let from = 0, at = 0; from < anchors.length; from += 2) {
    const row = anchors[from] as number;
    while (at < length && (others[at] as number) < row) at += 2;
    for (let each = at; each < length && others[each] === row; each += 2) {
      const code = anchors[from + 1] as number;
      const other = others[each + 1] as number;
      const gap = other - (code & -POSITION_STEP);
      if (gap >= end) break;
      if (gap < start) at = each + 2;
      else if ((other & flags) === flags) {
        kept[size++] = row;
        kept[size++] = code;
        break;
      }
    }
  }
  return size;
}

/** One word of a sequence. It is looked up only while the words before it in the list still occur together. */
export interface Step {
  word: string;
  position: number;
  joined: boolean;
  /** It need not look beyond the rows of `soFar`. */
  find(soFar?: Occurrences): Occurrences;
}

// Only text that repeats itself has many starts left in one row after this many steps. Following them all would take
// seconds, so a few are kept.
const TELLING_STEPS = 8;
const STARTS_A_ROW = 8;

/** Where all the steps occur at their positions, as occurrences of the first in the list. */
export function sequence([first, ...others]: Step[]): Occurrences {
  if (!first) return NOWHERE;
  let found = first.find();
  if (first.joined) found = near(found, found, { least: 0, most: 0, joined: true });
  // The rows only get fewer, so the list of a word that is repeated serves again.
  const lists = new Map<string, Occurrences>();
  for (const [at, { word, position, joined, find }] of others.entries()) {
    if (!found.length) break;
    if (at === TELLING_STEPS) found = firstInEachRow(found);
    const distance = position - first.position;
    const list = lists.get(word) ?? find(found);
    lists.set(word, list);
    found = near(found, list, { least: distance, most: distance, joined });
  }
  return found;
}

function firstInEachRow(list: Occurrences): Occurrences {
  const rowAt = (index: number): number | undefined => list[index - (index % 2)];
  return list.filter((_, index) => index < STARTS_A_ROW * 2 || rowAt(index - STARTS_A_ROW * 2) !== rowAt(index));
}

/** The distinct rows of a list. */
export function rowsIn(occurrences: Occurrences): number[] {
  const rows: number[] = [];
  for (let at = 0; at < occurrences.length; at += 2) {
    if (at === 0 || occurrences[at] !== occurrences[at - 2]) rows.push(occurrences[at] as number);
  }
  return rows;
}
