import { readSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { messageOf, systemCodeOf } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';

/** A stretch of a file's text in UTF-8. The next chunk may overwrite its bytes. */
export interface Chunk {
  bytes: Buffer;
  /** Where the bytes stand in the file, if they stand there as they are. */
  start?: number;
  /** The offset from which a later read could go on after this chunk. */
  end?: number;
}

/** Reads an open file between two offsets. Its last word, if any, says why it stopped short. */
export type Chunker = (file: number, start: number, end: number) => Generator<Chunk, Stop | undefined>;

export interface Stop {
  reason: string;
  /** The file only lacks its end, as one does that is being written. */
  unfinished?: boolean;
}

// Small at first, since a caller may want the first line only.
const FIRST_CHUNK_BYTES = 32 * 1024;
const CHUNK_BYTES = 512 * 1024;

/** Fills `buffer` from `offset`, and gives the part that the file could fill. */
export function readAt(file: number, buffer: Buffer, offset: number): Buffer {
  let filled = 0;
  while (filled < buffer.length) {
    const count = readSync(file, buffer, filled, buffer.length - filled, offset + filled);
    if (count === 0) return buffer.subarray(0, filled);
    filled += count;
  }
  return buffer;
}

/** The chunks of a file that is not compressed. */
export function* plainChunks(file: number, start: number, end: number): Generator<Chunk, undefined> {
  let buffer = Buffer.allocUnsafe(Math.min(FIRST_CHUNK_BYTES, end - start));
  for (let offset = start; offset < end; ) {
    const bytes = readAt(file, buffer.subarray(0, end - offset), offset);
    if (bytes.length === 0) return;
    yield { bytes, start: offset };
    if (offset === start) buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - offset - bytes.length));
    offset += bytes.length;
  }
}

/** The text of a gzip file, as one chunk. */
export function* gzipChunks(file: number, start: number, end: number): Generator<Chunk, Stop | undefined> {
  const packed = readAt(file, Buffer.allocUnsafe(Math.min(end - start, LIMITS.jsonBytes)), start);
  try {
    yield { bytes: gunzipSync(packed, { maxOutputLength: LIMITS.jsonBytes }) };
    return undefined;
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
    return { reason: `its gzip data is damaged or too large: ${messageOf(error)}` };
  }
}
