// Lists of occurrences in reading order, and how to combine them.
import { JOINED, type Occurrences, POSITION_STEP } from '../../index/segment/format.ts';

export type { Occurrences };

const NOWHERE: Occurrences = new Int32Array(0);

/** The occurrences in the rows that are not 0 in `rows`. */
export function within(list: Occurrences, rows: Uint8Array): Occurrences {
  const kept = new Int32Array(list.length);
  return kept.slice(0, copyWithin(list, rows, kept));
}

function copyWithin(list: Occurrences, rows: Uint8Array, kept: Int32Array): number {
  let size = 0;
  for (let at = 0; at < list.length; at += 2) {
    const row = list[at] as number;
    kept[size] = row;
    kept[size + 1] = list[at + 1] as number;
    size += rows[row] === 0 ? 0 : 2;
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
    for (const end = seek(longer, at, row, code); at < end; ) merged[size++] = longer[at++] as number;
    if (longer[at] === row && longer[at + 1] === code) continue;
    merged[size++] = row;
    merged[size++] = code;
  }
  merged.set(longer.subarray(at), size);
  return merged.subarray(0, size + longer.length - at);
}

// The first index from `start` whose occurrence is not before this row and code. It gallops over a long list.
function seek(list: Occurrences, start: number, row: number, code: number): number {
  let at = start;
  let step = 2;
  for (let isGrowing = true; step >= 2; step = isGrowing ? step * 2 : step >> 1) {
    const probe = at + step - 2;
    const other = probe < list.length ? (list[probe] as number) : row + 1;
    if (other < row || (other === row && (list[probe + 1] as number) < code)) at += step;
    else isGrowing = false;
  }
  return at;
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
  let size = 0;
  let at = 0;
  for (let from = 0; from < anchors.length && at < others.length; from += 2) {
    const row = anchors[from] as number;
    if ((others[at] as number) > row) continue;
    const code = anchors[from + 1] as number;
    const place = code - (code % POSITION_STEP);
    const end = place + (most + 1) * POSITION_STEP;
    at = seek(others, at, row, place + least * POSITION_STEP);
    for (let each = at; each < others.length && others[each] === row && (others[each + 1] as number) < end; each += 2) {
      if (joined && !((others[each + 1] as number) & JOINED)) continue;
      kept[size++] = row;
      kept[size++] = code;
      break;
    }
  }
  return kept.subarray(0, size);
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
