import type { StoreError, Warning } from '../contract/memory.ts';
import { type Context, type Discovery, type FoundUnit, storeError } from '../memory/discover.ts';
import { isOfOtherWorktree } from '../memory/worktrees.ts';
import { Appender, BuildError, LARGEST_SEGMENT } from './appender.ts';
import { countRecordRows, type Manifest, type UnitRecord } from './cache/manifest.ts';
import type { CacheReader } from './cache/reader.ts';
import { CacheWriter } from './cache/writer.ts';
import type { Corpus } from './corpus.ts';
import { merge } from './merge.ts';
import { readUnit } from './read-unit.ts';
import { buildCorpus } from './summaries.ts';

/** How long a refresh may take, and whom it tells how far it is. */
export interface Pace {
  /** No more is read after this time, in epoch milliseconds. */
  deadline: number;
  /** Whether it waits, until the deadline, for another call that is indexing. */
  waits: boolean;
  progress(done: number, total: number): void;
}

export interface Refreshed {
  corpus: Corpus;
  errors: StoreError[];
  warnings: Warning[];
  /** The units that had to be read. */
  read: number;
  /** The units that were left for a later call. */
  unread: number;
}

/** The first checkpoint comes early, so that even a call that is soon killed leaves work behind. Later ones grow. */
const FIRST_CHECKPOINT = 1_500_000;

/** Reads the units that are new or changed into the cache. The only writer. */
export async function refresh(found: Discovery, cache: CacheReader, context: Context, pace: Pace): Promise<Refreshed> {
  const writer = new CacheWriter(cache);
  const hasTurn = await writer.begin(() => {
    if (pace.waits) pace.progress(0, 0);
    return pace.waits && Date.now() < pace.deadline;
  });
  const appender = new Appender(writer, pace.deadline);
  try {
    const records = knownRecords(found, cache, context);
    const manifest = { units: records, values: found.values.used };
    const isStale = ({ key, unit }: FoundUnit): boolean => records.get(key)?.stamp !== unit.stamp;
    const stale = found.units.filter(isStale).sort(newestFirst);
    const errors = hasTurn ? await readUnits(stale, manifest, writer, appender, context, pace) : [];
    if (hasTurn && Date.now() < pace.deadline) await merge(records, writer, appender);
    const corpus = buildCorpus(found.units, records, cache);
    writer.save(manifest);
    writer.sweep(manifest);
    const unread = stale.filter(isStale).length - errors.length;
    return { corpus, errors, warnings: writer.warnings, read: stale.length - unread, unread };
  } finally {
    await appender.close();
    writer.end();
  }
}

// A call that runs out of time has then read what matters most. Saved memories and commits have no date, and lead.
const newestFirst = ({ unit: a }: FoundUnit, { unit: b }: FoundUnit): number =>
  (b.created ?? Number.MAX_VALUE) - (a.created ?? Number.MAX_VALUE);

async function readUnits(
  stale: FoundUnit[],
  manifest: Manifest,
  writer: CacheWriter,
  appender: Appender,
  { settings, environment }: Context,
  { deadline, progress }: Pace,
): Promise<StoreError[]> {
  const records = manifest.units;
  const errors: StoreError[] = [];
  let checkpoint = FIRST_CHECKPOINT;
  for (const [done, { key, source, unit }] of stale.entries()) {
    if (Date.now() >= deadline) break;
    try {
      for await (const record of readUnit(unit, records.get(key), appender, settings)) {
        records.set(key, record);
        writer.keepAlive();
        progress(done, stale.length);
        // Only a unit's last batch has provisional rows. To stop there would leave all of it to be read again.
        if (Date.now() >= deadline && record.cursor !== undefined && !record.provisionalRows) break;
        if (appender.weight < checkpoint) continue;
        // Reading goes on while the segment is built, and later records name rows that are not in it.
        const soFar = { ...manifest, units: new Map(records) };
        await appender.flush(() => writer.save(soFar));
        checkpoint = Math.min(checkpoint * 4, LARGEST_SEGMENT);
      }
    } catch (error) {
      if (error instanceof BuildError) throw error;
      records.delete(key);
      errors.push(storeError(source, unit.path, error, environment));
    }
  }
  await appender.finish();
  return errors;
}

// For each unit, its current record or else the one that leaves the least to read.
function knownRecords({ units, kept }: Discovery, cache: CacheReader, context: Context): Map<string, UnitRecord> {
  const records = new Map<string, UnitRecord>();
  for (const { key, unit } of units) {
    const known = cache.recordsOf(key).sort((a, b) => countRecordRows(b) - countRecordRows(a));
    const best = known.find(({ stamp }) => stamp === unit.stamp) ?? known[0];
    if (best) records.set(key, best);
  }
  for (const key of cache.listKeysNotIn(new Set(units.map((each) => each.key)))) {
    const [record] = kept.has(key) || isOfOtherWorktree(key, context) ? cache.recordsOf(key) : [];
    if (record) records.set(key, record);
  }
  return records;
}
