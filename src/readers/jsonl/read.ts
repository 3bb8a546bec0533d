import { closeSync, fstatSync, openSync } from 'node:fs';
import { isAbsent, messageOf, RecallError } from '../../contract/errors.ts';
import type { Batch, Entry } from '../source.ts';
import { type Chunker, chunkerFor, type Stop } from './chunks.ts';
import { type Cursor, cursorAt, type Progress } from './cursor.ts';
import { type Fields, isFields, parseFields } from './fields.ts';
import type { Format, Marks } from './format.ts';
import { LineSplitter } from './lines.ts';
import { requireRecords, skipLine, warningsOf } from './tally.ts';

const BATCH_BYTES = 8 * 1024 * 1024;
const LONGEST_MENDED = 1024 * 1024;

/** One pass over a file. */
interface Reading<State extends Marks> {
  path: string;
  format: Format<State>;
  splitter: LineSplitter;
  progress: Progress<State>;
  entries: Entry[];
  title?: string;
}

/** Streams a JSONL file, plain or in zstd, from its start or from a cursor. */
export async function* readJsonl<State extends Marks>(
  path: string,
  format: Format<State>,
  cursor?: Cursor<State>,
): AsyncGenerator<Batch> {
  const chunker = await chunkerFor(path);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    yield* batchesOf(file, chunker, startReading(path, format, cursor));
  } catch (error) {
    if (error instanceof RecallError) throw error;
    // Hosts delete and archive old sessions at any time.
    if (isAbsent(error)) return yield { entries: [] };
    const message = `Cannot read ${path} (${messageOf(error)}). Check its permissions, or move it away.`;
    throw new RecallError('STORE_ERROR', message, { path });
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function startReading<State extends Marks>(path: string, format: Format<State>, from?: Cursor<State>): Reading<State> {
  const progress = from
    ? structuredClone({ state: from.state, tally: from.tally, titleRank: from.titleRank })
    : { state: format.start(), tally: { read: 0, broken: 0, long: 0 }, titleRank: 0 };
  return { path, format, progress, splitter: new LineSplitter(from ?? { offset: 0, line: 0 }), entries: [] };
}

function* batchesOf<State extends Marks>(file: number, chunker: Chunker, reading: Reading<State>): Generator<Batch> {
  const { splitter, progress } = reading;
  const stats = fstatSync(file);
  const canPause = (): boolean => splitter.place.line === splitter.line;
  const cursor = (): unknown => (canPause() ? cursorAt(file, stats, splitter.place, progress) : undefined);

  const chunks = chunker(file, splitter.place.offset, stats.size);
  let next = chunks.next();
  for (let bytes = 0; !next.done; next = chunks.next()) {
    for (const text of splitter.split(next.value)) takeLine(reading, text);
    bytes += next.value.bytes.length;
    // Inside a compressed frame there is no cursor, so its end is worth a short wait.
    if (bytes < (canPause() ? BATCH_BYTES : 2 * BATCH_BYTES)) continue;
    yield takeBatch(reading, cursor());
    bytes = 0;
  }
  yield lastBatch(reading, cursor(), next.value);
}

// A last line without a line feed may still grow. If it is cut, the cursor stays before it; if whole, there is none.
function lastBatch<State extends Marks>(reading: Reading<State>, cursor: unknown, stop: Stop | undefined): Batch {
  const { tally } = reading.progress;
  const before = { ...tally };
  let isBeingWritten = false;
  for (const text of reading.splitter.rest()) {
    takeLine(reading, text);
    isBeingWritten = tally.read === before.read && text?.startsWith('{') === true && !text.includes('\r');
  }
  requireRecords(reading.path, isBeingWritten ? before : tally, stop);
  return takeBatch(reading, tally.read === before.read ? cursor : undefined, stop);
}

function takeLine<State extends Marks>(reading: Reading<State>, text: string | undefined): void {
  const record = text === undefined ? undefined : parseFields(text);
  if (record) takeRecord(reading, record);
  else if (!takeMended(reading, text ?? '')) skipLine(reading.progress.tally, text, reading.splitter.line);
}

// Hand edits leave a comma after a record or its last field, and some editors end lines with a carriage return alone.
function takeMended<State extends Marks>(reading: Reading<State>, text: string): boolean {
  if (text.length > LONGEST_MENDED) return false;
  const parts = text.trim().split('\r').filter(Boolean);
  const records = parts.map((part) => parseFields(part.replace(/, ?\}$|\},$/, '}')));
  if (records.length === 0 || !records.every(isFields)) return false;
  for (const record of records) takeRecord(reading, record);
  return true;
}

function takeRecord<State extends Marks>(reading: Reading<State>, record: Fields): void {
  const { format, progress, splitter } = reading;
  progress.tally.read++;
  for (const entry of format.entriesOf(record, splitter.line, progress.state)) if (entry) reading.entries.push(entry);
  const title = format.titleOf?.(record);
  if (!title || title.rank < progress.titleRank) return;
  reading.title = title.text;
  progress.titleRank = title.rank;
}

function takeBatch<State extends Marks>(reading: Reading<State>, cursor: unknown, stop?: Stop): Batch {
  const { path, entries, title, progress } = reading;
  const { compactedAt, withdrawn } = progress.state;
  reading.entries = [];
  const warnings = warningsOf(path, progress.tally, stop);
  return { entries, warnings, title, compactedAt, withdrawn: withdrawn?.slice(), cursor };
}
