// BM25: how a term is counted in each row, and what its count, its rarity and a text's length make of it.

import { KINDS } from '../../contract/memory.ts';
import type { Corpus } from '../../index/corpus.ts';
import { IN_LABEL } from '../../index/segment/postings.ts';
import { countRows, EXCHANGES, type Totals, TURN, WORDS } from '../../index/totals.ts';
import { WEIGHTS } from '../weights.ts';
import { END, type Occurrences } from './occurrences.ts';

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
  const averages = KINDS.map((_, kind) => sum((totals) => totals[WORDS + kind]) / sum((totals) => totals[kind]) || 1);
  const averageByTraits = Float64Array.from(corpus.kindByTraits, (kind) => averages[kind] ?? 1);
  const { length, traits } = corpus.columns;
  const turnWords = sum((totals) => totals[WORDS + TURN]);
  const sessionCount = byUnit.filter((totals) => totals[WORDS + TURN]).length;
  return {
    rowCount: sum(countRows),
    sessionCount,
    averageTurn: averages[TURN] ?? 1,
    averageExchange:
      turnWords /
        Math.max(
          1,
          sum((totals) => totals[EXCHANGES]),
        ) || 1,
    sessionLength: (row) => (byUnit[corpus.unitNumber(row)]?.[WORDS + TURN] ?? 0) / (turnWords / sessionCount || 1),
    damping: (row) =>
      dampingOf((length[row] as number) / (averageByTraits[traits[row] as number] as number), WEIGHTS.lengthCost),
  };
}

/** Where something occurs, and what an occurrence in a row's content counts for. */
export interface Found {
  found: Occurrences;
  counts: number;
}

// Sums of such fractions are exact, and so the same in whatever order rows are cached.
const toBinaryFraction = (value: number): number => Math.round(value * 1024) / 1024;

/**
 * How often each row holds a term. It takes no room for the rows that do not. A short process runs mostly unoptimised,
 * where a call for each row costs more than the work, so the loops over all matches index typed arrays and cast what they read.
 */
export interface Counts {
  /** Ascending. */
  rows: Int32Array;
  counts: Float32Array;
}

/** The counts of a term that occurs in any of these ways. */
export const countOccurrences = (lists: Found[]): Counts => lists.map(countList).reduce(addCounts);

function countList({ found, counts: worth }: Found): Counts {
  const [inContent, inLabel] = [toBinaryFraction(worth), toBinaryFraction(worth * WEIGHTS.label)];
  const rows = new Int32Array(found.length / 2);
  const counts = new Float32Array(found.length / 2);
  let size = 0;
  for (let at = 0, last = -1; at < found.length; at += 2) {
    const row = found[at] as number;
    if (row !== last) rows[size++] = last = row;
    (counts[size - 1] as number) += (found[at + 1] as number) & IN_LABEL ? inLabel : inContent;
  }
  return { rows: rows.subarray(0, size), counts: counts.subarray(0, size) };
}

function addCounts(a: Counts, b: Counts): Counts {
  const rows = new Int32Array(a.rows.length + b.rows.length);
  const counts = new Float32Array(rows.length);
  let size = 0;
  for (let inA = 0, inB = 0; inA < a.rows.length || inB < b.rows.length; size++) {
    const rowA = a.rows[inA] ?? END;
    const rowB = b.rows[inB] ?? END;
    rows[size] = Math.min(rowA, rowB);
    counts[size] = (rowA <= rowB ? (a.counts[inA++] as number) : 0) + (rowB <= rowA ? (b.counts[inB++] as number) : 0);
  }
  return { rows: rows.subarray(0, size), counts: counts.subarray(0, size) };
}

/** The count of one row. */
export function countIn({ rows, counts }: Counts, row: number): number {
  let low = 0;
  for (let high = rows.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((rows[middle] as number) < row) low = middle + 1;
    else high = middle;
  }
  return rows[low] === row ? (counts[low] as number) : 0;
}
