import type { Unit } from '../source.ts';
import { type Cursor, canResume } from './cursor.ts';
import type { Format } from './format.ts';
import { readJsonl } from './read.ts';

type Details = Omit<Unit, 'read' | 'canResume'>;

/** The unit for a JSONL file. After an append it is read on from a cursor, unless `variant` has changed since. */
export function jsonlUnit(details: Details, format: () => Format | Promise<Format>, variant = ''): Unit {
  type Saved = Cursor & { variant?: string };
  return {
    ...details,
    canResume: (cursor) => ((cursor as Saved).variant ?? '') === variant && canResume(details.path, cursor as Saved),
    async *read(cursor) {
      for await (const batch of readJsonl(details.path, await format(), cursor as Saved | undefined)) {
        yield variant && batch.cursor ? { ...batch, cursor: { ...batch.cursor, variant } } : batch;
      }
    },
  };
}
