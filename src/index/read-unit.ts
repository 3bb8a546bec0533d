import type { Settings } from '../project/settings.ts';
import { type Batch, CannotResume, type Entry, type Unit } from '../sources/source.ts';
import { mask } from '../text/mask.ts';
import type { Appender } from './appender.ts';
import { countRecordRows, type Span, type UnitRecord } from './cache/manifest.ts';
import { makeRows } from './make-rows.ts';

const NOTHING_READ: UnitRecord = { stamp: '', spans: [] };

/** Reads what is new in a unit. Gives its record after each batch, and at last with its stamp. */
export async function* readUnit(
  unit: Unit,
  earlier: UnitRecord | undefined,
  appender: Appender,
  settings: Settings,
): AsyncGenerator<UnitRecord> {
  try {
    const canResume = earlier?.cursor !== undefined && unit.canResume?.(JSON.parse(earlier.cursor)) === true;
    yield* readOn(unit, canResume ? withoutProvisional(earlier) : NOTHING_READ, appender, settings);
  } catch (error) {
    if (!(error instanceof CannotResume)) throw error;
    yield* readOn(unit, NOTHING_READ, appender, settings);
  }
}

async function* readOn(
  unit: Unit,
  from: UnitRecord,
  appender: Appender,
  settings: Settings,
): AsyncGenerator<UnitRecord> {
  let record = from;
  for await (const batch of unit.read(record.cursor && JSON.parse(record.cursor))) {
    record = await addBatch(record, batch, appender, settings);
    yield record;
  }
  yield { ...record, stamp: unit.stamp };
}

function withoutProvisional(record: UnitRecord): UnitRecord {
  let left = countRecordRows(record) - (record.provisionalRows ?? 0);
  const spans = record.spans.flatMap(([segment, start, count]): Span[] => {
    const kept = Math.min(count, left);
    left -= kept;
    return kept > 0 ? [[segment, start, kept]] : [];
  });
  return { ...record, spans, provisionalRows: undefined, totals: undefined };
}

async function addBatch(record: UnitRecord, batch: Batch, appender: Appender, settings: Settings): Promise<UnitRecord> {
  const { title, warnings, cursor, compactedAt = record.compactedAt, withdrawn = record.withdrawn } = batch;
  const next: UnitRecord = {
    stamp: '',
    spans: [...record.spans],
    title: (title && settings.redact ? mask(title) : title) ?? record.title,
    warnings: warnings?.length ? warnings : undefined,
    withdrawn: withdrawn?.length ? withdrawn : undefined,
    withheld: record.withheld,
    compactedAt,
    cursor: JSON.stringify(cursor),
  };
  await addEntries(next, batch.entries, appender, settings);
  const finalRows = countRecordRows(next);
  await addEntries(next, batch.provisional ?? [], appender, settings);
  return { ...next, provisionalRows: countRecordRows(next) - finalRows || undefined };
}

async function addEntries(record: UnitRecord, entries: Entry[], appender: Appender, settings: Settings): Promise<void> {
  let step = 0;
  for (const entry of entries) {
    if (entry.personal && !settings.personal) {
      record.withheld = (record.withheld ?? 0) + 1;
      continue;
    }
    if (!entry.continuesExchange) step = 0;
    const rows = await makeRows(entry, settings.redact, step);
    await appender.add(rows, record.spans);
    step += rows.length;
  }
}
