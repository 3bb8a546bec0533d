/** A score for each of some rows, in lists side by side. It takes little room where few of many rows are scored. */
export class RowScores {
  readonly rows: number[] = [];
  readonly scores: number[] = [];
  /** By row: its place in the lists, plus 1. */
  private readonly places: Int32Array;

  constructor(rowCount: number, scores: Iterable<[row: number, score: number]> = []) {
    this.places = new Int32Array(rowCount);
    for (const [row, score] of scores) this.scores[this.add(row)] = score;
  }

  /** A row's place in the lists. A new row gets one, with a score of 0. */
  add(row: number): number {
    if (this.places[row] === 0) {
      this.places[row] = this.rows.push(row);
      this.scores.push(0);
    }
    return (this.places[row] as number) - 1;
  }

  /** A row's place in the lists, or -1. */
  find(row: number): number {
    return (this.places[row] as number) - 1;
  }
}
