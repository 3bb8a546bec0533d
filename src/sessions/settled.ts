// A session that can only be read whole need not be indexed whole: its earlier exchanges seldom change.
import { type Batch, CannotResume, type Unit } from '../sources/source.ts';
import { checksum } from '../text/checksum.ts';

/** How many entries came before the last exchange, and their checksum. */
type Cursor = [count: number, sum: number];

// The index keeps these marks when a later batch leaves them out, so a change to one counts as a change to all.
const sumEntries = ({ entries, title, compactedAt, withdrawn }: Batch, count: number): number =>
  checksum(Buffer.from(JSON.stringify([title, compactedAt, withdrawn, entries.slice(0, count)])));

function dropSettled(batch: Batch, cursor: Cursor | undefined): Batch {
  const { entries } = batch;
  const start = cursor?.[0] ?? 0;
  if (cursor && (cursor[1] !== sumEntries(batch, start) || entries[start]?.continuesExchange)) throw new CannotResume();
  const lastExchange = entries.findLastIndex(({ continuesExchange }) => !continuesExchange);
  const end = Math.max(start, lastExchange);
  return {
    ...batch,
    // The index may have withheld the title for the sake of an earlier entry.
    title: cursor ? undefined : batch.title,
    entries: entries.slice(start, end),
    provisional: entries.slice(end),
    cursor: [end, sumEntries(batch, end)] satisfies Cursor,
  };
}

/** Makes a unit that gives a whole session as one batch leave out the exchanges that were indexed and are the same. */
export function skipSettledExchanges(unit: Unit): Unit {
  const readWhole = unit.read;
  return Object.assign(unit, {
    // With nothing settled there is nothing to save, and what was learned from an undone exchange must not stay.
    canResume: (cursor: unknown) => (cursor as Cursor)[0] > 0,
    async *read(cursor: unknown): AsyncGenerator<Batch> {
      let whole: Batch | undefined;
      for await (const batch of readWhole()) whole = batch;
      if (whole) yield dropSettled(whole, cursor as Cursor | undefined);
      else if (cursor) throw new CannotResume();
    },
  });
}
