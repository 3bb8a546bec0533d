// Brings the cache up to date with the units that a call has found. This is the only writer.
import type { Warning } from '../contract/memory.ts';
import { Openings } from '../sessions/authorship.ts';
import { Appender, BuildError, LARGEST_SEGMENT } from './appender.ts';
import { countRecordRows, type Manifest, type UnitRecord } from './cache/manifest.ts';
import type { CacheReader } from './cache/reader.ts';
import type { CachedValues } from './cache/values.ts';
import { CacheWriter } from './cache/writer.ts';
import { Corpus, type FoundUnit } from './corpus.ts';
import { readUnit } from './read-unit.ts';

/** What the cache is to hold. */
export interface Wanted {
  units: FoundUnit[];
  values: CachedValues;
  /** Whether a cached unit stays although it is not among `units`. */
  keeps(key: string): boolean;
}

/** How long a refresh may take, and whom it tells how far it is. */
interface Pace {
  /** No more is read after this time, in epoch milliseconds. */
  deadline: number;
  /** Whether it waits, until the deadline, for another call that is indexing. */
  waits: boolean;
  progress(done: number, total: number): void;
}

/** A unit that could not be read. */
interface Failure extends FoundUnit {
  error: unknown;
}

interface Refreshed {
  corpus: Corpus;
  failures: Failure[];
  warnings: Warning[];
  /** The units that had to be read. */
  read: number;
  /** The units that were left for a later call. */
  unread: number;
}

/** The first checkpoint comes early, so that even a call that is soon killed leaves work behind. Later ones grow. */
const FIRST_CHECKPOINT = 1_500_000;

/** Reads the units that are new or changed into the cache, and gives the corpus of all. */
export async function refresh(wanted: Wanted, cache: CacheReader, pace: Pace): Promise<Refreshed> {
  const corpus = openIfCurrent(wanted, cache);
  return corpus ? { corpus, failures: [], warnings: [], read: 0, unread: 0 } : update(wanted, cache, pace);
}

const isCurrent = ({ unit, staysAsRead }: FoundUnit, record: UnitRecord | undefined): record is UnitRecord =>
  record !== undefined && (staysAsRead === true || (!record.isPartial && record.stamp === unit.stamp));

// In the usual call nothing at all has changed, and it takes no lock.
function openIfCurrent({ units, values, keeps }: Wanted, cache: CacheReader): Corpus | undefined {
  const cached = cache.ownManifest;
  if (values.hasNew || cached.isObsolete) return undefined;
  const records = new Map<string, UnitRecord>();
  for (const found of units) {
    const record = cached.units.get(found.key);
    if (!isCurrent(found, record) || !record.totals || !cache.isWhole(record)) return undefined;
    records.set(found.key, record);
  }
  return cache.listKeysNotIn(records).every(keeps) ? new Corpus(units, records, cache) : undefined;
}

async function update(wanted: Wanted, cache: CacheReader, pace: Pace): Promise<Refreshed> {
  const writer = new CacheWriter(cache);
  const hasTurn = await writer.begin(() => {
    if (pace.waits) pace.progress(0, 0);
    return pace.waits && Date.now() < pace.deadline;
  });
  try {
    const records = knownRecords(wanted, cache);
    const manifest = { units: records, values: wanted.values.used };
    const isStale = (found: FoundUnit): boolean => !isCurrent(found, records.get(found.key));
    const stale = wanted.units.filter(isStale).sort(newestFirst);
    const appender = new Appender(writer);
    const failures: Failure[] = [];
    if (hasTurn) {
      failures.push(...(await readUnits(stale, manifest, appender, pace)));
      const outdated = outdateByPreambles(wanted.units, records);
      failures.push(...(await readUnits(outdated, manifest, appender, pace)));
      stale.push(...outdated.filter((found) => !stale.includes(found)));
    }
    if (hasTurn && Date.now() < pace.deadline) appender.merge(records);
    const corpus = new Corpus(wanted.units, records, cache);
    writer.save(manifest);
    writer.sweep(manifest);
    const unread = stale.filter(isStale).length - failures.length;
    return { corpus, failures, warnings: writer.warnings, read: stale.length - unread, unread };
  } finally {
    writer.end();
  }
}

// For each unit, its current record or else the one that leaves the least to read.
function knownRecords({ units, keeps }: Wanted, cache: CacheReader): Map<string, UnitRecord> {
  const records = new Map<string, UnitRecord>();
  for (const found of units) {
    const known = cache.recordsOf(found.key).sort((a, b) => countRecordRows(b) - countRecordRows(a));
    const best = known.find((record) => isCurrent(found, record)) ?? known[0];
    if (best) records.set(found.key, best);
  }
  for (const key of cache.listKeysNotIn(new Set(units.map((each) => each.key))).filter(keeps)) {
    const [record] = cache.recordsOf(key);
    if (record) records.set(key, record);
  }
  return records;
}

const listOpenings = (records: Map<string, UnitRecord>): Openings =>
  new Openings([...records.values()].map(({ sketch }) => sketch));

// A preamble shows only once several sessions have it. Those that were read before then must be read from their start.
function outdateByPreambles(units: FoundUnit[], records: Map<string, UnitRecord>): FoundUnit[] {
  const openings = listOpenings(records);
  return units.filter(({ key }) => {
    const record = records.get(key);
    if (!record?.sketch || record.sketch.recurring === openings.countRecurring(record.sketch.lines)) return false;
    records.set(key, { ...record, isPartial: true, cursor: undefined });
    return true;
  });
}

// A call that runs out of time has then read what matters most. Saved memories and commits have no date, and lead.
const newestFirst = ({ unit: a }: FoundUnit, { unit: b }: FoundUnit): number =>
  (b.created ?? Number.MAX_VALUE) - (a.created ?? Number.MAX_VALUE);

async function readUnits(stale: FoundUnit[], manifest: Manifest, appender: Appender, pace: Pace): Promise<Failure[]> {
  const { deadline, progress } = pace;
  const { writer } = appender;
  const records = manifest.units;
  const failures: Failure[] = [];
  const openings = listOpenings(records);
  let checkpoint = FIRST_CHECKPOINT;
  for (const [done, found] of stale.entries()) {
    if (Date.now() >= deadline) break;
    try {
      for await (const record of readUnit(found, records.get(found.key), appender, openings)) {
        records.set(found.key, record);
        writer.keepAlive();
        progress(done, stale.length);
        // Only a unit's last batch has provisional rows. To stop there would leave all of it to be read again.
        if (Date.now() >= deadline && record.cursor !== undefined && !record.provisionalRows) break;
        if (appender.weight < checkpoint) continue;
        appender.flush();
        writer.save(manifest);
        checkpoint = Math.min(checkpoint * 4, LARGEST_SEGMENT);
      }
    } catch (error) {
      if (error instanceof BuildError) throw error;
      records.delete(found.key);
      failures.push({ ...found, error });
    }
  }
  appender.flush();
  return failures;
}
