/** One occurrence is this many steps. Counts are whole steps, so a sum is the same in whatever order rows are cached. */
export const STEPS = 100;

export const toSteps = (occurrences: number): number => Math.round(occurrences * STEPS);

/** Some keys, and the steps counted for each. */
export interface Counts {
  keys: Int32Array;
  counts: Int32Array;
}

/**
 * Counts for a few of many keys, which can be listed and cleared without a pass over all keys. To count, add to
 * `counts[key]`, and if that was 0, put the key at `keys[size++]`.
 */
export class Tally {
  readonly counts: Int32Array;
  readonly keys: Int32Array;
  size = 0;
  private readonly taken: Int32Array;

  constructor(keyCount: number) {
    this.counts = new Int32Array(keyCount);
    this.keys = new Int32Array(keyCount);
    this.taken = new Int32Array(keyCount);
  }

  /** Gives what was counted, and clears it. The lists hold only until the tally is used again. */
  take(): Counts {
    const taken = { keys: this.keys.subarray(0, this.size), counts: this.taken.subarray(0, this.size) };
    moveCounts(taken.keys, this.counts, taken.counts);
    this.size = 0;
    return taken;
  }
}

function moveCounts(keys: Int32Array, byKey: Int32Array, inOrder: Int32Array): void {
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at] as number;
    inOrder[at] = byKey[key] as number;
    byKey[key] = 0;
  }
}
