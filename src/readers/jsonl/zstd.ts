import { Decompress } from 'fzstd';
import { messageOf } from '../../contract/errors.ts';
import { type Chunk, readAt, type Stop } from './chunks.ts';

const MB = 1024 * 1024;
// The decoder allocates a frame's whole window. The zstd program has the same limit.
const LARGEST_WINDOW = 128 * MB;
// What a file may expand to: an allowance, and so much more for each of its bytes. Real logs stay under 30 to 1.
const FREE_BYTES = 128 * MB;
const MOST_RATIO = 200;
const FREE_LINES = 200_000;

/** The chunks of a file of any number of zstd frames. Damage ends the reading, and all before it is kept. */
export function* zstdChunks(file: number, start: number, end: number): Generator<Chunk, Stop | undefined> {
  const allowance = { bytes: FREE_BYTES + end * MOST_RATIO, lines: FREE_LINES + end };
  try {
    for (let offset = start; offset < end; ) {
      const frame = findFrame(file, offset, end);
      for (const bytes of decodeFrame(file, offset, frame)) {
        allowance.bytes -= bytes.length;
        allowance.lines -= countLines(bytes);
        if (allowance.bytes < 0 || allowance.lines < 0) return { reason: 'it expands far more than any real log' };
        yield { bytes };
      }
      if (frame.end === undefined) return { reason: 'its last zstd frame is cut short', unfinished: true };
      yield { bytes: Buffer.alloc(0), end: frame.end };
      offset = frame.end;
    }
    return undefined;
  } catch (error) {
    return { reason: `its zstd data is damaged: ${messageOf(error)}` };
  }
}

// The decoder expands all that it is given at once, so it gets one block at a time, which is at most 128 KB of text.
function* decodeFrame(file: number, start: number, { window, blockEnds, end }: Frame): Generator<Buffer> {
  if (window > LARGEST_WINDOW) throw new Error(`a frame needs a window over ${LARGEST_WINDOW / MB} MB`);
  const output: Uint8Array[] = [];
  const decoder = new Decompress((bytes) => output.push(bytes));
  let from = start;
  for (const blockEnd of blockEnds) {
    const to = blockEnd === blockEnds.at(-1) ? (end ?? blockEnd) : blockEnd;
    const bytes = readAt(file, Buffer.allocUnsafe(to - from), from);
    if (blockEnds.length === 1 && window > BLOCK_BYTES) shrinkWindow(bytes);
    decoder.push(bytes, to === end);
    yield Buffer.concat(output.splice(0));
    from = to;
  }
}

// The decoder allocates and shifts the window that a frame declares, though a frame of one block needs only 128 KB.
// DSH appends a frame for each write. With the usual 2 MB, indexing 5,000 of those took 4.3 s in place of 1.3 s.
function shrinkWindow(frame: Buffer): void {
  const declaresWindow = (frame.readUInt8(4) & 0x20) === 0;
  if (declaresWindow) frame.writeUInt8(Math.log2(BLOCK_BYTES / 1024) << 3, 5);
}

function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) count++;
  return count;
}

/** A zstd frame, found by its structure (RFC 8878): its magic number can also occur inside compressed data. */
interface Frame {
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
function findFrame(file: number, offset: number, size: number): Frame {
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
