// What a database's write-ahead log says has been written. The layout is in https://sqlite.org/fileformat2.html and
// https://sqlite.org/walformat.html. A log lasts while its owner runs, and starts over after about 1,000 pages.
import { fstatSync, statSync } from 'node:fs';
import { endianness } from 'node:os';
import { withFile } from '../files.ts';
import { readAt } from '../jsonl/chunks.ts';
import { leafRowIds } from './page.ts';

/** A commit in the log. */
export interface LogMark {
  /** The number of its last frame, and that frame's header in hexadecimal. */
  frame: number;
  header: string;
  /** Of the database. */
  inode: number;
}

interface Log {
  descriptor: number;
  header: Buffer;
  frameBytes: number;
}

const INDEX_HEADER = { bytes: 48, lastFrameAt: 16, saltAt: 32 };
const LOG_HEADER = { bytes: 32, pageSizeAt: 8, saltAt: 16 };
const FRAME_HEADER = { bytes: 24, saltAt: 8 };
const SALT_BYTES = 8;
/** On a smaller page, even the first columns of a row may lie outside its leaf. */
const SMALLEST_PAGE = 4096;
/** More than this is an import or a migration, which is quicker to read from the database. */
const MOST_FRAMES = 4000;

const readBytes = (descriptor: number, position: number, length: number): Buffer =>
  readAt(descriptor, Buffer.allocUnsafe(length), position);

// Each round of the log has its own salt, which all its frames repeat.
const readSalt = (header: Buffer, { saltAt }: { saltAt: number }): Buffer =>
  header.subarray(saltAt, saltAt + SALT_BYTES);

const readFrame = ({ descriptor, frameBytes }: Log, frame: number, length = frameBytes): Buffer =>
  readBytes(descriptor, LOG_HEADER.bytes + (frame - 1) * frameBytes, length);

// A log that is missing or cannot be understood says nothing. The query that follows reports any real fault.
function withLog<T>(file: string, use: (log: Log) => T | undefined): T | undefined {
  try {
    if (!['-wal', '-shm'].every((suffix) => statSync(file + suffix).isFile())) return undefined;
    return withFile(`${file}-wal`, (descriptor) => {
      const header = readBytes(descriptor, 0, LOG_HEADER.bytes);
      const pageSize = header.readUInt32BE(LOG_HEADER.pageSizeAt);
      if (pageSize < SMALLEST_PAGE) return undefined;
      const result = use({ descriptor, header, frameBytes: FRAME_HEADER.bytes + pageSize });
      return readBytes(descriptor, 0, LOG_HEADER.bytes).equals(header) ? result : undefined;
    });
  } catch {
    return undefined;
  }
}

/** The latest commit, which every query from now on will see. There is none unless the database has a log. */
export function markLog(file: string): LogMark | undefined {
  return withLog(file, (log) => {
    // Readers see a commit only once the log's index names it. That header is kept twice, so that a torn read shows.
    const copies = withFile(`${file}-shm`, (descriptor) => readBytes(descriptor, 0, 2 * INDEX_HEADER.bytes));
    const index = copies.subarray(0, INDEX_HEADER.bytes);
    const frame = index[`readUInt32${endianness()}`](INDEX_HEADER.lastFrameAt);
    if (frame === 0 || !index.equals(copies.subarray(INDEX_HEADER.bytes))) return undefined;
    const header = readFrame(log, frame, FRAME_HEADER.bytes);
    const salts = [readSalt(index, INDEX_HEADER), readSalt(header, FRAME_HEADER)];
    if (!salts.every((salt) => salt.equals(readSalt(log.header, LOG_HEADER)))) return undefined;
    return { frame, header: header.toString('hex'), inode: statSync(file).ino };
  });
}

function* readPages(log: Log, firstFrame: number, salt: Buffer): Generator<Buffer> {
  for (let frame = firstFrame; ; frame++) {
    const bytes = readFrame(log, frame);
    if (bytes.length < log.frameBytes || !readSalt(bytes, FRAME_HEADER).equals(salt)) return;
    if (frame - firstFrame > MOST_FRAMES) throw new Error('The log is too long');
    yield bytes.subarray(FRAME_HEADER.bytes);
  }
}

// A new round adds one to the salt and overwrites the log from its start, so the end of the last round is there for a
// while, unless the owner has cut the file to a size limit.
const followsRound = ({ descriptor, header, frameBytes }: Log, salt: Buffer): boolean =>
  readSalt(header, LOG_HEADER).readUInt32BE() === (salt.readUInt32BE() + 1) >>> 0 &&
  (fstatSync(descriptor).size - LOG_HEADER.bytes) % frameBytes === 0;

/**
 * The ids of all rows that were added, or changed in their size or first columns, between two marks. The ids of their
 * neighbours come too, those of all tables are mixed, and a deleted row may leave no trace. Gives nothing if the log
 * no longer reaches back to `from`.
 */
export function readWrittenRowIds(file: string, from: LogMark, to: LogMark): number[] | undefined {
  const oldSalt = readSalt(Buffer.from(from.header, 'hex'), FRAME_HEADER);
  const newSalt = readSalt(Buffer.from(to.header, 'hex'), FRAME_HEADER);
  return withLog(file, (log) => {
    if (from.inode !== to.inode || !newSalt.equals(readSalt(log.header, LOG_HEADER))) return undefined;
    const isSameRound = oldSalt.equals(newSalt);
    if (isSameRound ? to.frame < from.frame : !followsRound(log, oldSalt)) return undefined;
    const rounds = [readPages(log, from.frame + 1, oldSalt), isSameRound ? [] : readPages(log, 1, newSalt)];
    const ids = new Set<number>();
    for (const pages of rounds) for (const page of pages) for (const id of leafRowIds(page)) ids.add(id);
    // This comes last, because a writer overwrites the marked frame before any that follows it.
    return readFrame(log, from.frame, FRAME_HEADER.bytes).toString('hex') === from.header ? [...ids] : undefined;
  });
}
