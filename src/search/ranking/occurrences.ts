// Lists of occurrences in reading order, and how to combine them.
import { IN_LABEL, JOINED, type Occurrences, POSITION_STEP } from '../../index/segment/postings.ts';

export type { Occurrences };

const NOWHERE: Occurrences = new Int32Array(0);

/** A cursor's `row` past the end of its list. It is above every row. */
export const END = 2 ** 30 - 1;

/** Reads a list one occurrence at a time. */
export class Cursor {
  row = END;
  code = 0;
  private readonly list: Occurrences;
  private at = 0;

  constructor(list: Occurrences) {
    this.list = list;
    this.next();
  }

  next(): void {
    const hasMore = this.at < this.list.length;
    this.row = hasMore ? (this.list[this.at++] as number) : END;
    this.code = hasMore ? (this.list[this.at++] as number) : 0;
  }

  /** Moves on to the first occurrence that is not before this position of this row. */
  skipTo(row: number, position: number): void {
    if (this.row > row || (this.row === row && this.position >= position)) return;
    let low = this.at / 2;
    let high = this.list.length / 2;
    while (low < high) {
      const middle = (low + high) >> 1;
      this.at = middle * 2;
      this.next();
      if (this.row < row || (this.row === row && this.position < position)) low = middle + 1;
      else high = middle;
    }
    this.at = low * 2;
    this.next();
  }

  /** In words from the start of the row. */
  get position(): number {
    return Math.floor(this.code / POSITION_STEP);
  }

  get isInLabel(): boolean {
    return (this.code & IN_LABEL) !== 0;
  }

  get isJoined(): boolean {
    return (this.code & JOINED) !== 0;
  }
}

/** The occurrences that pass a test, which sees them in order. */
function keep(list: Occurrences, passes: (occurrence: Cursor) => boolean): Occurrences {
  const kept = new Int32Array(list.length);
  let size = 0;
  for (const each = new Cursor(list); each.row !== END; each.next()) {
    if (!passes(each)) continue;
    kept[size++] = each.row;
    kept[size++] = each.code;
  }
  return kept.subarray(0, size);
}

/** The occurrences in the rows that are not 0 in `rows`. It reads the longest lists, and so does without a cursor. */
export function within(list: Occurrences, rows: Uint8Array): Occurrences {
  const kept = new Int32Array(list.length);
  let size = 0;
  for (let at = 0; at < list.length; at += 2) {
    if (rows[list[at] as number] === 0) continue;
    kept[size++] = list[at] as number;
    kept[size++] = list[at + 1] as number;
  }
  return kept.subarray(0, size);
}

/** The distinct rows of a list. */
export function rowsIn(list: Occurrences): number[] {
  const rows: number[] = [];
  for (const each = new Cursor(list); each.row !== END; each.next()) {
    if (each.row !== rows.at(-1)) rows.push(each.row);
  }
  return rows;
}

export const union = (lists: Occurrences[]): Occurrences =>
  lists.toSorted((a, b) => a.length - b.length).reduce(mergeTwo, NOWHERE);

function mergeTwo(first: Occurrences, second: Occurrences): Occurrences {
  if (!first.length) return second;
  const merged = new Int32Array(first.length + second.length);
  const [a, b] = [new Cursor(first), new Cursor(second)];
  let size = 0;
  while (a.row !== END || b.row !== END) {
    const order = a.row - b.row || a.code - b.code;
    const earlier = order < 0 ? a : b;
    merged[size++] = earlier.row;
    merged[size++] = earlier.code;
    if (order <= 0) a.next();
    if (order >= 0) b.next();
  }
  return merged.subarray(0, size);
}

/** The occurrences in `anchors` that have one of `others` from `least` to `most` positions after them. */
export function near(anchors: Occurrences, others: Occurrences, least: number, most = least): Occurrences {
  const other = new Cursor(others);
  return keep(anchors, (anchor) => {
    other.skipTo(anchor.row, anchor.position + least);
    return other.row === anchor.row && other.position <= anchor.position + most;
  });
}

/** One word of a sequence. */
export interface Step {
  word: string;
  position: number;
  /** It must continue an identifier. */
  joined: boolean;
}

// Only text that repeats itself has many starts left in one row after this many steps. Following them all would take
// seconds, so a few are kept.
const TELLING_STEPS = 8;
const STARTS_A_ROW = 8;

/**
 * Where all the steps occur at their positions, as occurrences of the first in the list. A word is looked up only while
 * those before it still occur together, and `find` need not look beyond the rows of `soFar`.
 */
export function sequence(
  [first, ...others]: Step[],
  find: (word: string, soFar?: Occurrences) => Occurrences,
): Occurrences {
  if (!first) return NOWHERE;
  // The rows only get fewer, so the list of a word that is repeated serves again.
  const lists = new Map<string, Occurrences>();
  function listOf({ word, joined }: Step, soFar?: Occurrences): Occurrences {
    const key = `${word} ${joined}`;
    let list = lists.get(key);
    if (!list) {
      list = joined ? keep(find(word, soFar), ({ isJoined }) => isJoined) : find(word, soFar);
      lists.set(key, list);
    }
    return list;
  }
  let found = listOf(first);
  for (const [at, step] of others.entries()) {
    if (!found.length) break;
    if (at === TELLING_STEPS) found = firstInEachRow(found);
    found = near(found, listOf(step, found), step.position - first.position);
  }
  return found;
}

function firstInEachRow(list: Occurrences): Occurrences {
  let [lastRow, starts] = [-1, 0];
  return keep(list, ({ row }) => {
    starts = row === lastRow ? starts + 1 : 1;
    lastRow = row;
    return starts <= STARTS_A_ROW;
  });
}
