import { createHash } from 'node:crypto';

/** A 32-bit number that shows whether bytes were damaged or changed. `zlib.crc32` would need Node 20.15. */
export const checksum = (bytes: Uint8Array): number => createHash('sha1').update(bytes).digest().readUInt32LE();
