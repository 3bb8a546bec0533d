import { setImmediate } from 'node:timers/promises';
import { type Openings, Sketcher } from '../sessions/authorship.ts';
import { type Batch, CannotResume, type Entry, type Unit } from '../sources/source.ts';
import { mask } from '../text/mask.ts';
import type { Appender } from './appender.ts';
import { countRecordRows, type Span, type UnitRecord } from './cache/manifest.ts';
import { makeRows } from './row.ts';

/** Reads what is new in a unit. Gives its record after each batch, and at last when it is whole. */
export async function* readUnit(
  unit: Unit,
  earlier: UnitRecord | undefined,
  appender: Appender,
  openings: Openings,
): AsyncGenerator<UnitRecord> {
  const nothingRead: UnitRecord = { stamp: unit.stamp, spans: [] };
  try {
    const canResume = earlier?.cursor !== undefined && unit.canResume?.(JSON.parse(earlier.cursor)) === true;
    yield* readOn(unit, canResume ? withoutProvisional(earlier) : nothingRead, appender, openings);
  } catch (error) {
    if (!(error instanceof CannotResume)) throw error;
    yield* readOn(unit, nothingRead, appender, openings);
  }
}

async function* readOn(
  unit: Unit,
  from: UnitRecord,
  appender: Appender,
  openings: Openings,
): AsyncGenerator<UnitRecord> {
  let record: UnitRecord = { ...from, stamp: unit.stamp };
  for await (const batch of unit.read(record.cursor && JSON.parse(record.cursor))) {
    record = await addBatch(record, batch, appender, new Sketcher(openings, record.sketch));
    yield record;
  }
  yield { ...record, isPartial: undefined };
}

function withoutProvisional(record: UnitRecord): UnitRecord {
  let left = countRecordRows(record) - (record.provisionalRows ?? 0);
  const spans = record.spans.flatMap(([segment, start, count]): Span[] => {
    const kept = Math.min(count, left);
    left -= kept;
    return kept > 0 ? [[segment, start, kept]] : [];
  });
  return { ...record, spans, provisionalRows: undefined, totals: undefined, sharesIds: undefined };
}

async function addBatch(record: UnitRecord, batch: Batch, appender: Appender, sketcher: Sketcher): Promise<UnitRecord> {
  const { title, warnings, cursor, compactedAt = record.compactedAt, withdrawn = record.withdrawn } = batch;
  const { redact } = appender.privacy;
  const next: UnitRecord = {
    stamp: record.stamp,
    isPartial: true,
    spans: [...record.spans],
    title: (title && redact ? mask(title) : title) ?? record.title,
    warnings: warnings?.length ? warnings : undefined,
    withdrawn: withdrawn?.length ? withdrawn : undefined,
    withheld: record.withheld,
    compactedAt,
    isHeadless: record.isHeadless ?? batch.isHeadless,
    cursor: JSON.stringify(cursor),
  };
  await addEntries(
    next,
    batch.entries.map((entry) => sketcher.take(entry)),
    appender,
  );
  const finalRows = countRecordRows(next);
  await addEntries(next, batch.provisional?.map((entry) => sketcher.take(entry)) ?? [], appender);
  return { ...next, sketch: sketcher.sketch, provisionalRows: countRecordRows(next) - finalRows || undefined };
}

/** One batch may be a whole session. After this long it lets timers run, so that a hook can give up in time. */
const BUSY_MS = 50;

async function addEntries(record: UnitRecord, entries: Entry[], appender: Appender): Promise<void> {
  const { redact, personal } = appender.privacy;
  let step = 0;
  let pauseAt = Date.now() + BUSY_MS;
  for (const entry of entries) {
    if (Date.now() > pauseAt) {
      await setImmediate();
      pauseAt = Date.now() + BUSY_MS;
    }
    if (entry.personal && !personal) {
      record.withheld = (record.withheld ?? 0) + 1;
      continue;
    }
    if (!entry.continuesExchange) step = 0;
    const rows = await makeRows(entry, redact, step);
    for (const row of rows) appender.add(row, record.spans);
    step += rows.length;
  }
}
