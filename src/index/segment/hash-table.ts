/** A slot holds the two halves of a hash, and a value. */
const SLOT = 3;

/**
 * Maps texts to integers other than 0. It keeps only a 64-bit hash of each text, in one flat array: a `Map` of strings
 * made indexing several times slower.
 */
export class HashTable {
  private slots = new Int32Array(SLOT << 10);
  private mask = (1 << 10) - 1;
  private count = 0;

  /** The value under a hash, or 0. */
  get(low: number, high: number): number {
    return this.slots[this.findSlot(low, high) + 2] as number;
  }

  /**
   * Like `get`, but it tries one slot only, and may give 0 for a hash that is there. It has no branch, so in a loop the
   * processor fetches many slots from memory at once.
   */
  peek(low: number, high: number): number {
    const { slots } = this;
    const at = this.homeOf(low) * SLOT;
    const difference = ((slots[at] as number) ^ low) | ((slots[at + 1] as number) ^ high);
    return (slots[at + 2] as number) & ~((difference | (0 - difference)) >> 31);
  }

  /** Adds a hash that is not there yet. */
  add(low: number, high: number, value: number): void {
    this.put(low, high, value);
    if (++this.count * 2 > this.mask) this.grow();
  }

  private put(low: number, high: number, value: number): void {
    const at = this.findSlot(low, high);
    this.slots[at] = low;
    this.slots[at + 1] = high;
    this.slots[at + 2] = value;
  }

  private homeOf(low: number): number {
    return (low ^ (low >>> 15)) & this.mask;
  }

  // The slot that holds this hash, or else the free one where it belongs.
  private findSlot(low: number, high: number): number {
    const { slots } = this;
    for (let slot = this.homeOf(low); ; slot = (slot + 1) & this.mask) {
      const at = slot * SLOT;
      if (slots[at + 2] === 0 || (slots[at] === low && slots[at + 1] === high)) return at;
    }
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    this.mask = this.mask * 2 + 1;
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2]) this.put(old[at] as number, old[at + 1] as number, old[at + 2] as number);
    }
  }
}
