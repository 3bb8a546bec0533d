import type { Batch, Entry } from '../source.ts';
import type { Fields } from './fields.ts';

/** What any format's state may say of the whole session. */
export type Marks = Pick<Batch, 'compactedAt' | 'withdrawn'>;

export interface Title {
  text: string;
  /** The last title of the highest rank is the session's. */
  rank: number;
}

/** What one tool's records mean. The state goes into the cursor: it is small, plain JSON, and holds no stored text. */
export interface Format<State extends Marks> {
  start(): State;
  /** The entries of one record, whatever its shape. It may change `state`. */
  entriesOf(record: Fields, line: number, state: State): (Entry | undefined)[];
  titleOf?(record: Fields): Title | undefined;
}

/** A title, if `text` can be one. */
export const ranked = (text: unknown, rank: number): Title | undefined =>
  typeof text === 'string' && text.trim() ? { text: text.trim(), rank } : undefined;
