import type { Batch, Unit } from '../../sources/source.ts';
import { type Cursor, canResume } from './cursor.ts';
import type { Format } from './format.ts';
import { readJsonl } from './read.ts';

type Details = Omit<Unit, 'read' | 'canResume'>;
type Saved = Cursor & { variant?: string };
type MakeFormat = () => Format | Promise<Format>;

/** Makes `details` the unit of a JSONL file. After an append it is read on from a cursor, unless `variant` has changed since. */
export function jsonlUnit(details: Details, format: MakeFormat, variant = ''): Unit {
  // In V8, an object that gains properties after a spread is several times slower to make, and there is one for each log.
  return Object.assign(details, {
    canResume: (cursor: unknown) =>
      ((cursor as Saved).variant ?? '') === variant && canResume(details.path, cursor as Saved),
    read: (cursor: unknown) => readLog(details.path, format, variant, cursor as Saved | undefined),
  });
}

async function* readLog(path: string, format: MakeFormat, variant: string, cursor?: Saved): AsyncGenerator<Batch> {
  for await (const batch of readJsonl(path, await format(), cursor)) {
    yield variant && batch.cursor ? { ...batch, cursor: { ...batch.cursor, variant } } : batch;
  }
}
