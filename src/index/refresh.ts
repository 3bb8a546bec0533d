import type { StoreError } from '../contract/memory.ts';
import type { Settings } from '../project/settings.ts';
import { type Batch, CannotResume, type Entry, type Unit } from '../readers/source.ts';
import { mask } from '../text/mask.ts';
import { Appender, LARGEST_SEGMENT } from './appender.ts';
import type { Cache } from './cache/cache.ts';
import { rowCountOf, type Span, type UnitRecord } from './cache/manifest.ts';
import { type Context, type Discovery, type FoundUnit, storeError } from './discover.ts';
import { merge } from './merge.ts';
import { rowsOf } from './rows-of.ts';
import { isOfOtherWorktree } from './worktrees.ts';

export type Progress = (done: number, total: number) => void;

export interface Refreshed {
  records: Map<string, UnitRecord>;
  errors: StoreError[];
  /** The units that had to be read. */
  read: number;
  /** The units that were left for a later call. */
  unread?: number;
}

/** The first checkpoint comes early, so that even a call that is soon killed leaves work behind. Later ones grow. */
const FIRST_CHECKPOINT = 1_500_000;

const NOTHING_READ: UnitRecord = { stamp: '', spans: [] };

/** Reads the units that are new or changed into the cache. The only writer. With a `deadline` it waits for nobody. */
export async function refresh(
  found: Discovery,
  cache: Cache,
  context: Context,
  progress: Progress,
  deadline = Number.POSITIVE_INFINITY,
): Promise<Refreshed> {
  const hasTurn = await cache.beginWriting(Number.isFinite(deadline) ? undefined : () => progress(0, 0));
  try {
    const records = knownRecords(found, cache, context);
    const stale = found.units.filter(({ key, unit }) => records.get(key)?.stamp !== unit.stamp);
    if (!hasTurn) return { records, errors: [], read: 0, unread: stale.length };
    const manifest = { units: records, peeks: found.peeks.used };
    const errors: StoreError[] = [];
    const appender = new Appender(cache);
    let checkpoint = FIRST_CHECKPOINT;

    for (const [done, each] of stale.entries()) {
      if (Date.now() > deadline) break;
      try {
        for await (const record of readUnit(each, records.get(each.key), appender, context.settings)) {
          records.set(each.key, record);
          cache.keepAlive();
          progress(done, stale.length);
          if (Date.now() > deadline && record.cursor !== undefined) break;
          if (appender.weight < checkpoint) continue;
          appender.flush();
          cache.save(manifest);
          checkpoint = Math.min(checkpoint * 4, LARGEST_SEGMENT);
        }
      } catch (error) {
        records.delete(each.key);
        errors.push(storeError(each.source, each.unit.path, error, context.environment));
      }
    }
    appender.flush();
    if (Date.now() <= deadline) merge(records, cache);
    cache.save(manifest);
    cache.sweep(manifest);
    const unread = stale.filter(({ key, unit }) => records.get(key)?.stamp !== unit.stamp).length - errors.length;
    return { records, errors, read: stale.length - unread, unread };
  } finally {
    cache.endWriting();
  }
}

// For each unit, its current record or else the one that leaves the least to read.
function knownRecords({ units, kept }: Discovery, cache: Cache, context: Context): Map<string, UnitRecord> {
  const records = new Map<string, UnitRecord>();
  for (const { key, unit } of units) {
    const known = cache.recordsOf(key).sort((a, b) => rowCountOf(b) - rowCountOf(a));
    const best = known.find(({ stamp }) => stamp === unit.stamp) ?? known[0];
    if (best) records.set(key, best);
  }
  for (const key of cache.keysBeside(new Set(units.map((each) => each.key)))) {
    const [record] = kept.has(key) || isOfOtherWorktree(key, context) ? cache.recordsOf(key) : [];
    if (record) records.set(key, record);
  }
  return records;
}

// Gives the unit's record after each batch, and at last with its stamp.
async function* readUnit(
  { unit }: FoundUnit,
  earlier: UnitRecord | undefined,
  appender: Appender,
  settings: Settings,
): AsyncGenerator<UnitRecord> {
  try {
    const canResume = earlier?.cursor !== undefined && unit.canResume?.(earlier.cursor) === true;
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
  for await (const batch of unit.read(record.cursor)) {
    record = await addBatch(record, batch, appender, settings);
    yield record;
  }
  yield { ...record, stamp: unit.stamp };
}

function withoutProvisional(record: UnitRecord): UnitRecord {
  let left = rowCountOf(record) - (record.provisionalRows ?? 0);
  const spans = record.spans.flatMap(([segment, start, count]): Span[] => {
    const kept = Math.min(count, left);
    left -= kept;
    return kept > 0 ? [[segment, start, kept]] : [];
  });
  return { ...record, spans, provisionalRows: undefined };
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
    cursor,
  };
  await addEntries(next, batch.entries, appender, settings);
  const finalRows = rowCountOf(next);
  await addEntries(next, batch.provisional ?? [], appender, settings);
  return { ...next, provisionalRows: rowCountOf(next) - finalRows || undefined };
}

async function addEntries(record: UnitRecord, entries: Entry[], appender: Appender, settings: Settings): Promise<void> {
  let step = 0;
  for (const entry of entries) {
    if (entry.personal && !settings.personal) {
      record.withheld = (record.withheld ?? 0) + 1;
      continue;
    }
    if (!entry.continuesExchange) step = 0;
    const rows = await rowsOf(entry, settings.redact, step);
    for (const row of rows) appender.add(row, record.spans);
    step += rows.length;
  }
}
