// BM25: how a term is counted in each row, and what its count, its rarity and a text's length make of it.
import type { Kind } from '../../contract/memory.ts';
import type { Corpus } from '../../index/corpus.ts';
import { countRows, EXCHANGES, numberKind, type Totals, TURN, WORDS } from '../../index/totals.ts';
import { WEIGHTS } from '../weights.ts';
import { Cursor, END, type Occurrences } from './occurrences.ts';

/** The weight of a word that `holding` of `all` texts have. */
export const rarity = (holding: number, all: number): number =>
  Math.log(1 + (Math.max(0, all - holding) + 0.5) / (holding + 0.5));

/** How soon repeats stop counting in a text of some length relative to the average. */
export const dampingOf = (relativeLength: number, lengthCost: number): number =>
  WEIGHTS.saturation * (1 - lengthCost + lengthCost * relativeLength);

/** What a count is worth: repeats add less and less. */
export const saturated = (count: number, damping: number): number =>
  (count * (WEIGHTS.saturation + 1)) / (count + damping);

/** What scoring needs to know of all visible rows. Lengths are in words. */
export interface Statistics {
  rowCount: number;
  sessionCount: number;
  averageTurn: number;
  averageExchange: number;
  /** The length of a row's session, relative to the average. */
  sessionLength(row: number): number;
  /** A row's damping. A note is long or short beside other notes, and not beside chat. */
  damping(row: number): number;
}

/** Adds up what the cache keeps for each unit. */
export function gatherStatistics(corpus: Corpus): Statistics {
  const byUnit = corpus.units.map((unit) => corpus.sumVisible(unit));
  const sum = (count: (totals: Totals) => number | undefined): number =>
    byUnit.reduce((all, totals) => all + (count(totals) ?? 0), 0);
  const averageOf = (kind: Kind): number =>
    sum((totals) => totals[WORDS + numberKind(kind)]) / sum((totals) => totals[numberKind(kind)]) || 1;
  const averages: Record<Kind, number> = {
    memory: averageOf('memory'),
    digest: averageOf('digest'),
    commit: averageOf('commit'),
    turn: averageOf('turn'),
  };
  const turnWords = sum((totals) => totals[WORDS + TURN]);
  const sessionCount = byUnit.filter((totals) => totals[WORDS + TURN]).length;
  return {
    rowCount: sum(countRows),
    sessionCount,
    averageTurn: averages.turn,
    averageExchange:
      turnWords /
        Math.max(
          1,
          sum((totals) => totals[EXCHANGES]),
        ) || 1,
    sessionLength: (row) => (byUnit[corpus.unitNumber(row)]?.[WORDS + TURN] ?? 0) / (turnWords / sessionCount || 1),
    damping: (row) => dampingOf(corpus.wordCount(row) / averages[corpus.traits(row).kind], WEIGHTS.lengthCost),
  };
}

/** Where something occurs, and what an occurrence in a row's content counts for. */
export interface Found {
  found: Occurrences;
  counts: number;
}

interface Reader {
  each: Cursor;
  inContent: number;
  inLabel: number;
}

const earliestRow = (row: number, { each }: Reader): number => Math.min(row, each.row);

// Moves a reader past one row, and gives what its occurrences there count for.
function countRow({ each, inContent, inLabel }: Reader, row: number): number {
  let count = 0;
  for (; each.row === row; each.next()) count += each.isInLabel ? inLabel : inContent;
  return count;
}

// Sums of such fractions are exact, and so the same in whatever order rows are cached.
const toBinaryFraction = (value: number): number => Math.round(value * 1024) / 1024;

/** How often each row holds a term. It takes no room for the rows that do not. */
export class Counts {
  /** Ascending. */
  private readonly rows: Int32Array;
  private readonly counts: Float32Array;

  constructor(lists: Found[]) {
    const most = lists.reduce((sum, { found }) => sum + found.length / 2, 0);
    const [rows, counts] = [new Int32Array(most), new Float32Array(most)];
    const readers = lists.map((list) => ({
      each: new Cursor(list.found),
      inContent: toBinaryFraction(list.counts),
      inLabel: toBinaryFraction(list.counts * WEIGHTS.label),
    }));
    let size = 0;
    for (let row = readers.reduce(earliestRow, END); row !== END; row = readers.reduce(earliestRow, END)) {
      rows[size] = row;
      counts[size++] = readers.reduce((sum, reader) => sum + countRow(reader, row), 0);
    }
    this.rows = rows.subarray(0, size);
    this.counts = counts.subarray(0, size);
  }

  /** The number of rows that hold the term. */
  get size(): number {
    return this.rows.length;
  }

  get(row: number): number {
    let [low, high] = [0, this.size];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rowAt(middle) < row) low = middle + 1;
      else high = middle;
    }
    return this.rows[low] === row ? this.countAt(low) : 0;
  }

  forEach(visit: (count: number, row: number) => void): void {
    for (let at = 0; at < this.rows.length; at++) visit(this.countAt(at), this.rowAt(at));
  }

  private rowAt(at: number): number {
    return this.rows[at] as number;
  }

  private countAt(at: number): number {
    return this.counts[at] as number;
  }
}
