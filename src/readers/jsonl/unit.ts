import type { Unit } from '../source.ts';
import { type Cursor, canResume } from './cursor.ts';
import type { Format, Marks } from './format.ts';
import { readJsonl } from './read.ts';

type Details = Omit<Unit, 'read' | 'canResume'>;

/** The unit for a JSONL file. After an append, only the new lines are read. */
export function jsonlUnit<State extends Marks>(details: Details, format: () => Format<State>): Unit {
  return {
    ...details,
    canResume: (cursor) => canResume(details.path, cursor as Cursor),
    read: (cursor) => readJsonl(details.path, format(), cursor as Cursor<State> | undefined),
  };
}
