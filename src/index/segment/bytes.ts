import { closeSync, fstatSync, readSync } from 'node:fs';

/** Where a segment's bytes are: in a file, or in memory where nothing can be written. */
export interface Bytes {
  size: number;
  /** Fills `target` with the bytes from `offset` on, and gives how many there were. */
  readInto(target: Uint8Array, offset: number): number;
  close(): void;
}

export const bytesInMemory = (buffer: Buffer): Bytes => ({
  size: buffer.length,
  readInto: (target, offset) => buffer.copy(target, 0, offset),
  close() {},
});

/** Holds the file open, so that it stays readable after another call has merged it away. */
export const bytesInFile = (descriptor: number): Bytes => ({
  size: fstatSync(descriptor).size,
  readInto: (target, offset) => readSync(descriptor, target, 0, target.length, offset),
  close: () => closeSync(descriptor),
});
