import { closeSync, fstatSync, openSync } from 'node:fs';
import { isAbsent, isSystemError, messageOf, RecallError } from '../../contract/errors.ts';
import type { Batch, Unit } from '../../sources/source.ts';
import type { Stop } from './chunks.ts';
import { type Checkpoint, type Cursor, canResume, type FileVersion, fileVersion } from './cursor.ts';
import { type Fields, parseFields } from './fields.ts';
import { chooseChunker, LineSplitter } from './lines.ts';
import { type LineCounts, listWarnings, requireRecords, skipLine } from './tally.ts';

/** Makes entries of the records of one file, in order. */
export interface RecordReader<State = unknown> {
  /**
   * Takes one record, whatever its shape. If the entries before it are now final, it gives the state with which a
   * later read can start at this record, or `null` if no read can. The state is plain JSON and holds no stored text.
   */
  add(record: Fields, line: number): State | null | undefined;
  /** The final entries since the last call. After the last record, also the others, as `provisional`. */
  take(isLast: boolean): Batch;
}

/** What the records of one kind of file mean. It starts a reader at the top of a file, or with a state that `add` gave. */
export type Format<State = never> = (path: string, earlier?: State) => RecordReader<State>;

/** Reading can stop only between batches, so one must take far less time than a hook has. */
const BATCH_BYTES = 512 * 1024;

/** One pass over a file. */
interface Reading<State> {
  path: string;
  reader: RecordReader<State>;
  splitter: LineSplitter;
  tally: LineCounts;
  /** The lines before this one were read earlier. */
  firstLine: number;
  checkpoint: Checkpoint<State> | undefined;
}

/** Streams a JSONL file, plain or compressed, from its start or from a cursor. */
export function* readJsonl<State>(
  path: string,
  format: Format<State>,
  cursor?: Cursor<State>,
): Generator<Batch<Cursor<State>>> {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    yield* readBatches(file, {
      path,
      reader: format(path, cursor?.state),
      splitter: new LineSplitter(cursor ?? { offset: 0, line: 0 }),
      tally: { read: 0, broken: 0, long: 0, ...cursor?.tally },
      firstLine: cursor?.firstLine ?? 1,
      checkpoint: cursor,
    });
  } catch (error) {
    if (!isSystemError(error)) throw error;
    // Agents delete and archive old sessions at any time.
    if (isAbsent(error)) return yield { entries: [] };
    const message = `Cannot read ${path} (${messageOf(error)}). Check its permissions, or move it away.`;
    throw new RecallError('STORE_ERROR', message, { path });
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function* readBatches<State>(file: number, reading: Reading<State>): Generator<Batch<Cursor<State>>> {
  const { path, reader, splitter, tally } = reading;
  const stats = fstatSync(file);
  let version: FileVersion | undefined;
  function takeBatch(isLast: boolean, stop?: Stop): Batch<Cursor<State>> {
    const { checkpoint } = reading;
    if (checkpoint) version ??= fileVersion(file, stats);
    const cursor = checkpoint && version && { ...checkpoint, ...version };
    const batch = reader.take(isLast);
    return { ...batch, cursor, warnings: [...(batch.warnings ?? []), ...listWarnings(path, tally, stop)] };
  }

  const chunks = chooseChunker(path)(file, splitter.place.offset, stats.size);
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
function takeLastLine<State>(reading: Reading<State>): LineCounts {
  const { tally } = reading;
  const before = { ...tally };
  for (const text of reading.splitter.rest()) {
    takeLine(reading, text);
    if (tally.read === before.read && text?.startsWith('{') && !/[\r\0]/.test(text)) return before;
  }
  return tally;
}

function takeLine<State>(reading: Reading<State>, text: string | undefined): void {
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

/** The unit of a JSONL file. After an append it is read on from a cursor, unless `variant` has changed since. */
export const jsonlUnit = <State>(
  details: Omit<Unit, 'read' | 'canResume'>,
  makeFormat: () => Format<State> | Promise<Format<State>>,
  variant = '',
): Unit<Cursor<State>> => ({
  canResume: (cursor) => cursor.variant === variant && canResume(details.path, cursor),
  async *read(from) {
    for (const { cursor, ...batch } of readJsonl(details.path, await makeFormat(), from))
      yield { ...batch, cursor: cursor && { ...cursor, variant } };
  },
  ...details,
});
