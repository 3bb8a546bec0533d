/** One occurrence is this many steps. Counts are whole steps, so a sum is the same in whatever order rows are cached. */
export const STEPS = 100;

export const toSteps = (occurrences: number): number => Math.round(occurrences * STEPS);

/** Some keys, and the steps counted for each. */
export interface Counts {
  keys: Int32Array;
  counts: Int32Array;
}

/** Counts for a few of many keys, which can be listed and cleared without a pass over all keys. */
export class Tally {
  readonly counts: Int32Array;
  readonly keys: Int32Array;
  size = 0;

  constructor(keyCount: number) {
    this.counts = new Int32Array(keyCount);
    this.keys = new Int32Array(keyCount);
  }

  /** `steps` is a whole number above 0. */
  add(key: number, steps: number): void {
    if (this.counts[key] === 0) this.keys[this.size++] = key;
    (this.counts[key] as number) += steps;
  }

  /** Gives what was counted, and clears it. */
  take(): Counts {
    const keys = this.keys.slice(0, this.size);
    const counts = new Int32Array(this.size);
    for (let at = 0; at < keys.length; at++) counts[at] = this.counts[keys[at] as number] as number;
    this.clear();
    return { keys, counts };
  }

  clear(): void {
    while (this.size > 0) this.counts[this.keys[--this.size] as number] = 0;
  }
}
