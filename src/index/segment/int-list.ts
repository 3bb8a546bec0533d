/** A list of 32-bit integers that grows. Millions of them cost the garbage collector nothing. */
export class IntList {
  values = new Int32Array(1024);
  size = 0;

  push(value: number): void {
    if (this.size === this.values.length) this.reserve(1);
    this.values[this.size++] = value;
  }

  /** Makes room for `count` more values. */
  reserve(count: number): void {
    if (this.size + count <= this.values.length) return;
    const larger = new Int32Array(Math.max(this.size + count, this.values.length * 2));
    larger.set(this.values.subarray(0, this.size));
    this.values = larger;
  }
}
