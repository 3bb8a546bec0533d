import * as zlib from 'node:zlib';

let table: Int32Array | undefined;

// The same sum as `zlib.crc32`, which Node has only from 20.15.
export function crc32(bytes: Uint8Array, seed: number): number {
  table ??= Int32Array.from({ length: 256 }, (_, byte) => {
    let sum = byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
    return sum;
  });
  let sum = ~seed;
  for (let at = 0; at < bytes.length; at++) sum = (sum >>> 8) ^ (table[(sum ^ (bytes[at] as number)) & 255] as number);
  return ~sum >>> 0;
}

const fastest = (zlib.crc32 as typeof crc32 | undefined) ?? crc32;

/** The CRC-32 of some bytes. Pass an earlier checksum as `seed` to continue it. */
export const checksum = (bytes: Uint8Array, seed = 0): number => (bytes.length ? fastest(bytes, seed) : seed);
