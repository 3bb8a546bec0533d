import type { Batch } from '../../sources/source.ts';
import type { Fields } from './fields.ts';

/** Makes entries of the records of one file, in order. */
export interface RecordReader {
  /**
   * Takes one record, whatever its shape. If the entries before it are now final, it gives the state with which a
   * later read can start at this record, or `null` if no read can. The state is plain JSON and holds no stored text.
   */
  add(record: Fields, line: number): unknown;
  /** The final entries since the last call. After the last record, also the others, as `provisional`. */
  take(isLast: boolean): Batch;
}

/** What the records of one kind of file mean. It starts a reader at the top of a file, or with a state that `add` gave. */
export type Format = (path: string, earlier?: unknown) => RecordReader;
