import { closeSync, fstatSync, openSync } from 'node:fs';
import { isAbsent, messageOf, RecallError } from '../../contract/errors.ts';
import { type Batch, CannotResume } from '../../sources/source.ts';
import { chooseChunker } from './chunker.ts';
import type { Chunker, Stop } from './chunks.ts';
import { type Checkpoint, type Cursor, type FileVersion, fileVersion } from './cursor.ts';
import { parseFields } from './fields.ts';
import type { Format, RecordReader } from './format.ts';
import { LineSplitter } from './lines.ts';
import { type LineCounts, listWarnings, requireRecords, skipLine } from './tally.ts';

const BATCH_BYTES = 8 * 1024 * 1024;

/** One pass over a file. */
interface Reading {
  path: string;
  reader: RecordReader;
  splitter: LineSplitter;
  tally: LineCounts;
  /** The lines before this one were read earlier. */
  firstLine: number;
  checkpoint: Checkpoint | undefined;
}

/** Streams a JSONL file, plain or in zstd, from its start or from a cursor. */
export async function* readJsonl(path: string, format: Format, cursor?: Cursor): AsyncGenerator<Batch> {
  const chunker = await chooseChunker(path);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    yield* readBatches(file, chunker, {
      path,
      reader: format(path, cursor?.state),
      splitter: new LineSplitter(cursor ?? { offset: 0, line: 0 }),
      tally: { read: 0, broken: 0, long: 0, ...cursor?.tally },
      firstLine: cursor?.firstLine ?? 1,
      checkpoint: cursor,
    });
  } catch (error) {
    if (error instanceof RecallError || error instanceof CannotResume) throw error;
    // Hosts delete and archive old sessions at any time.
    if (isAbsent(error)) return yield { entries: [] };
    const message = `Cannot read ${path} (${messageOf(error)}). Check its permissions, or move it away.`;
    throw new RecallError('STORE_ERROR', message, { path });
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function* readBatches(file: number, chunker: Chunker, reading: Reading): Generator<Batch> {
  const { path, reader, splitter, tally } = reading;
  const stats = fstatSync(file);
  let version: FileVersion | undefined;
  function takeBatch(isLast: boolean, stop?: Stop): Batch {
    const { checkpoint } = reading;
    if (checkpoint) version ??= fileVersion(file, stats);
    const cursor = checkpoint && { ...checkpoint, ...version };
    const batch = reader.take(isLast);
    return { ...batch, cursor, warnings: [...(batch.warnings ?? []), ...listWarnings(path, tally, stop)] };
  }

  const chunks = chunker(file, splitter.place.offset, stats.size);
  let next = chunks.next();
  for (let bytes = 0; !next.done; next = chunks.next()) {
    for (const text of splitter.split(next.value)) takeLine(reading, text);
    bytes += next.value.bytes.length;
    if (bytes < BATCH_BYTES) continue;
    yield takeBatch(false);
    bytes = 0;
  }
  requireRecords(path, takeLastLine(reading), next.value);
  yield takeBatch(true, next.value);
}

// A last line without a line feed may still be being written. Gives the tally by which to judge the whole file.
function takeLastLine(reading: Reading): LineCounts {
  const { tally } = reading;
  const before = { ...tally };
  for (const text of reading.splitter.rest()) {
    takeLine(reading, text);
    if (tally.read === before.read && text?.startsWith('{') && !/[\r\0]/.test(text)) return before;
  }
  return tally;
}

function takeLine(reading: Reading, text: string | undefined): void {
  const { reader, splitter, tally } = reading;
  if (splitter.line < reading.firstLine) return;
  const record = text === undefined ? undefined : parseFields(text);
  if (!record) {
    skipLine(tally, text, splitter.line);
    return;
  }
  const state = reader.add(record, splitter.line);
  if (state === null) reading.checkpoint = undefined;
  else if (state !== undefined) {
    reading.checkpoint = { ...splitter.place, firstLine: splitter.line, tally: { ...tally }, state };
  }
  if (!splitter.isUtf8) tally.firstNotUtf8 ??= splitter.line;
  tally.read++;
}
