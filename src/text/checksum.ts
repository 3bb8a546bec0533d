import * as zlib from 'node:zlib';

// Node has `zlib.crc32` only from 20.15. Before that, the same sum is taken from the end of a gzip stream.
// Used everywhere, gzip would take four times as long over a log that has grown, and the crc-32 package would add
// 10 ms to every call.
export function checksumByGzip(bytes: Uint8Array): number {
  const stream = zlib.gzipSync(bytes, { level: 0 });
  return stream.readUInt32LE(stream.length - 8);
}

/** The CRC-32 of some bytes. */
export const checksum: (bytes: Uint8Array) => number = zlib.crc32 ?? checksumByGzip;
