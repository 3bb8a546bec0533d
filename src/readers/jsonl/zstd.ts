import { Decompress } from 'fzstd';
import { messageOf } from '../../contract/errors.ts';
import { type Chunk, readAt, type Stop } from './chunks.ts';
import { BLOCK_BYTES, type Frame, findFrame } from './zstd-frames.ts';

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
