import { type Context, createContext, Script } from 'node:vm';
import { Decompress } from 'fzstd';
import { messageOf } from '../../contract/errors.ts';
import { type Chunk, readAt, type Stop } from './chunks.ts';
import { BLOCK_BYTES, type Frame, frameAt, MAGIC } from './zstd-frames.ts';

const MB = 1024 * 1024;
const LARGEST_WINDOW = 32 * MB;
// What a file may expand to: an allowance, and so much more for each of its bytes. Real logs stay under 30 to 1.
const FREE_BYTES = 128 * MB;
const MOST_RATIO = 200;
const FREE_LINES = 200_000;
// A round of blocks takes milliseconds. A corrupt block can keep the decoder copying for minutes.
const ROUND_MS = 5000;
const LARGEST_ROUND = 64;
// The decoder waits for this many bytes before it reads a frame's header, and keeps what it was given until then.
const HELD_BYTES = 18;

const CALL = new Script('work()');
let sandbox: Context | undefined;

/** The chunks of a file of any number of zstd frames. Damage ends the reading, and all before it is kept. */
export function* zstdChunks(file: number, start: number, end: number): Generator<Chunk, Stop | undefined> {
  const blocks = decodeFrames(file, start, end);
  const allowance = { bytes: FREE_BYTES + end * MOST_RATIO, lines: FREE_LINES + end };
  for (let count = 1; ; count = Math.min(count * 4, LARGEST_ROUND)) {
    const round = decodeRound(blocks, count);
    for (const chunk of round.chunks) {
      allowance.bytes -= chunk.bytes.length;
      allowance.lines -= countLines(chunk.bytes);
      if (allowance.bytes < 0 || allowance.lines < 0) return { reason: 'it expands far more than any real log' };
      yield chunk;
    }
    if (round.done) return round.stop;
  }
}

interface Round {
  chunks: Chunk[];
  done: boolean;
  stop?: Stop;
}

// Only a script's time limit can interrupt a loop that never yields.
function decodeRound(blocks: Generator<Chunk, Stop | undefined>, count: number): Round {
  const round: Round = { chunks: [], done: false };
  sandbox ??= createContext({});
  sandbox.work = (): void => {
    while (!round.done && round.chunks.length < count) {
      const next = blocks.next();
      if (next.done) Object.assign(round, { done: true, stop: next.value });
      else round.chunks.push(next.value);
    }
  };
  try {
    CALL.runInContext(sandbox, { timeout: ROUND_MS });
    return round;
  } catch (error) {
    return { ...round, done: true, stop: { reason: `its zstd data is damaged: ${messageOf(error)}` } };
  }
}

function* decodeFrames(file: number, start: number, end: number): Generator<Chunk, Stop | undefined> {
  const scratch = Buffer.allocUnsafe(BLOCK_BYTES + 3);
  for (let offset = start; offset < end; ) {
    const frame = frameAt(file, offset, end);
    yield* decodeFrame(file, frame, scratch);
    if (frame.end === undefined) return { reason: 'its last zstd frame is cut short', unfinished: true };
    offset = frame.end;
  }
  return undefined;
}

function* decodeFrame(file: number, frame: Frame, scratch: Buffer): Generator<Chunk> {
  const output: Uint8Array[] = [];
  const decoder = new Decompress((bytes) => output.push(bytes));
  decoder.push(headerFor(frame));
  if (frame.blocks.length === 0) yield { bytes: Buffer.alloc(0), end: frame.end };
  for (const [index, [from, to]] of frame.blocks.entries()) {
    const block = readAt(file, scratch.subarray(0, to - from), from);
    const isLast = index === frame.blocks.length - 1;
    // Marked as the last, it ends the frame for the decoder even where the file is cut after it.
    if (isLast) block.writeUInt8(block.readUInt8(0) | 1, 0);
    decoder.push(block.length < HELD_BYTES ? Buffer.from(block) : block, isLast);
    yield { bytes: Buffer.concat(output.splice(0)), end: isLast ? frame.end : undefined };
  }
}

// The decoder allocates the whole window and shifts it after every block, so it is told the smallest that serves.
function headerFor({ window, blocks }: Frame): Buffer {
  const needed = Math.min(window, blocks.length * BLOCK_BYTES);
  if (needed > LARGEST_WINDOW) throw new Error(`a frame needs a window over ${LARGEST_WINDOW / MB} MB`);
  const header = Buffer.alloc(6);
  header.writeUInt32LE(MAGIC, 0);
  header.writeUInt8(Math.ceil(Math.log2(Math.max(needed / 1024, 1))) << 3, 5);
  return header;
}

function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) count++;
  return count;
}
