/** A score for each of some rows, in lists side by side. */
export interface RowScores {
  rows: Int32Array;
  scores: Float64Array;
  /** A row's place in the lists, or -1. */
  find(row: number): number;
}

export function toRowScores(byRow: Map<number, number>): RowScores {
  const places = new Map<number, number>();
  for (const row of byRow.keys()) places.set(row, places.size);
  return {
    rows: Int32Array.from(byRow.keys()),
    scores: Float64Array.from(byRow.values()),
    find: (row) => places.get(row) ?? -1,
  };
}
