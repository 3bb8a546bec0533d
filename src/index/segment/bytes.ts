import { closeSync, fstatSync, readSync } from 'node:fs';

/** Where a segment's bytes are: in a file, or in memory where nothing can be written. */
export interface Bytes {
  size: number;
  /** A copy that starts its own `ArrayBuffer`. */
  read(offset: number, length: number): Uint8Array;
  close(): void;
}

export const bytesInMemory = (buffer: Uint8Array): Bytes => ({
  size: buffer.length,
  read: (offset, length) => new Uint8Array(buffer.subarray(offset, offset + length)),
  close() {},
});

/** Holds the file open, so that it stays readable after another call has merged it away. */
export const bytesInFile = (descriptor: number): Bytes => ({
  size: fstatSync(descriptor).size,
  read(offset, length) {
    const buffer = new Uint8Array(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  },
  close: () => closeSync(descriptor),
});
