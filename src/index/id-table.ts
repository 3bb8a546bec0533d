/** Finds rows by their id's hash. It is open-addressed, since a Map of a million hashes is too slow. */
export class IdTable {
  private readonly idHash: Float64Array;
  /** Rows, plus 1. */
  private readonly slots: Int32Array;

  constructor(idHash: Float64Array, mostRows: number) {
    this.idHash = idHash;
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(mostRows * 2 + 2)));
  }

  /** The first row that claimed a row's id, or -1. */
  find(row: number): number {
    return (this.slots[this.findSlot(row)] as number) - 1;
  }

  /** Claims a row's id for it, unless another has. Gives the row that owns the id. */
  claim(row: number): number {
    const slot = this.findSlot(row);
    this.slots[slot] ||= row + 1;
    return (this.slots[slot] as number) - 1;
  }

  private findSlot(row: number): number {
    const { slots, idHash } = this;
    const hash = idHash[row] as number;
    let slot = hash & (slots.length - 1);
    while (slots[slot] !== 0 && idHash[(slots[slot] as number) - 1] !== hash) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}
