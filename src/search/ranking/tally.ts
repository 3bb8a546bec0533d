/** Counts are whole multiples of this, so that a sum is the same in whatever order the cache holds its rows. */
export const TALLY_STEP = 1 / 100;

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

  clear(): void {
    for (let at = 0; at < this.size; at++) this.counts[this.keys[at] as number] = 0;
    this.size = 0;
  }
}
