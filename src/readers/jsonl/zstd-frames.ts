import { readAt } from './chunks.ts';

/** A zstd frame, found by its structure (RFC 8878): its magic number can also occur inside compressed data. */
export interface Frame {
  /** How far back its matches may reach. */
  window: number;
  /** Where each whole block that holds text ends. */
  blockEnds: number[];
  /** Where the next frame starts. Missing if the file ends inside this one. */
  end?: number;
}

const MAGIC = 0xfd2fb528;
export const BLOCK_BYTES = 128 * 1024;
const SKIPPABLE = 0x184d2a5;
const LONGEST_HEADER = 18;
const MOST_BLOCKS = 2 ** 20;
const RUN_BLOCK = 1;
const RESERVED_BLOCK = 3;

/** The frame that starts at `offset` in a file of `size` bytes. Throws if what stands there is no frame. */
export function findFrame(file: number, offset: number, size: number): Frame {
  const header = Buffer.alloc(LONGEST_HEADER);
  const known = Math.min(readAt(file, header, offset).length, size - offset);
  if (known < 4 && header[0] === (MAGIC & 0xff)) return { window: 0, blockEnds: [] };
  if (header.readUInt32LE(0) >>> 4 === SKIPPABLE) {
    const end = offset + 8 + header.readUInt32LE(4);
    return { window: 0, blockEnds: [], end: end <= size ? end : undefined };
  }
  if (header.readUInt32LE(0) !== MAGIC) throw new Error('no frame starts there');
  const { length, window, checksumBytes } = parseHeader(header);
  const { blockEnds, end } = findBlocks(file, offset + length, size);
  const isWhole = end !== undefined && end + checksumBytes <= size;
  return { window, blockEnds, end: isWhole ? end + checksumBytes : undefined };
}

function parseHeader(header: Buffer): { length: number; window: number; checksumBytes: number } {
  const descriptor = header.readUInt8(4);
  const isOneSegment = (descriptor & 0x20) !== 0;
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
  const sizeBytes = descriptor >> 6 === 0 ? Number(isOneSegment) : 1 << (descriptor >> 6);
  const sizeAt = (isOneSegment ? 5 : 6) + dictionaryBytes;
  if (dictionaryBytes > 0 && header.readUIntLE(sizeAt - dictionaryBytes, dictionaryBytes) !== 0) {
    throw new Error('the frame needs a dictionary');
  }
  const window = isOneSegment
    ? header.readUIntLE(sizeAt, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0)
    : 2 ** (10 + (header.readUInt8(5) >> 3)) * (1 + (header.readUInt8(5) & 7) / 8);
  return { length: sizeAt + sizeBytes, window, checksumBytes: descriptor & 4 };
}

function findBlocks(file: number, start: number, size: number): Omit<Frame, 'window'> {
  const blockEnds: number[] = [];
  const buffer = Buffer.alloc(3);
  for (let at = start; at + 3 <= size; ) {
    const header = readAt(file, buffer, at).readUIntLE(0, 3);
    const type = (header >> 1) & 3;
    if (type === RESERVED_BLOCK || header >> 3 > BLOCK_BYTES) throw new Error('a block header is invalid');
    if (blockEnds.length === MOST_BLOCKS) throw new Error('the frame has too many blocks');
    const end = at + 3 + (type === RUN_BLOCK ? 1 : header >> 3);
    if (end > size) break;
    // An empty block says nothing, and zeros left by a crash read as any number of them.
    if (header >> 3 > 0) blockEnds.push(end);
    else if (header === 0 && at > start && blockEnds.at(-1) !== at) throw new Error('the frame is filled with zeros');
    if (header & 1) return { blockEnds, end };
    at = end;
  }
  return { blockEnds };
}
