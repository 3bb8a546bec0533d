import { type Appender, LARGEST_SEGMENT } from './appender.ts';
import type { Span, UnitRecord } from './cache/manifest.ts';
import type { CacheWriter } from './cache/writer.ts';
import type { Segment } from './segment/reader.ts';

/** This many segments of like size become one, so each row is rewritten only a few times in its life. */
const MERGE_WIDTH = 4;
const SMALL_SEGMENT = 16_000;
const MOST_DEAD_SHARE = 0.15;

/** Rewrites the live rows of small or wasteful segments into new ones. */
export async function merge(records: Map<string, UnitRecord>, cache: CacheWriter, appender: Appender): Promise<void> {
  const chosen = segmentsToMerge(records, cache);
  if (!chosen.size) return;
  for (const [key, record] of records) {
    if (!record.spans.some(([name]) => chosen.has(name))) continue;
    const spans: Span[] = [];
    for (const [name, start, count] of record.spans) {
      const segment = cache.reader.segment(name) as Segment;
      if (!chosen.has(name)) spans.push([name, start, count]);
      else for (let row = start; row < start + count; row++) await appender.add([segment.row(row)], spans);
    }
    records.set(key, { ...record, spans });
  }
  await appender.finish();
}

function segmentsToMerge(records: Map<string, UnitRecord>, cache: CacheWriter): Set<string> {
  const liveRows = new Map<string, number>();
  for (const { spans } of records.values()) {
    for (const [name, , count] of spans) liveRows.set(name, (liveRows.get(name) ?? 0) + count);
  }
  const segments = [...liveRows]
    .filter(([name]) => cache.isOwn(name))
    .map(([name, live]) => {
      const { count, weight } = (cache.reader.segment(name) as Segment).footer;
      return { name, weight: (weight * live) / count, dead: 1 - live / count };
    })
    .sort((a, b) => a.weight - b.weight);

  const smallest: string[] = [];
  let sum = 0;
  for (const { name, weight } of segments) {
    if ((sum > 0 && weight > Math.max(SMALL_SEGMENT, sum * 1.25)) || sum + weight > LARGEST_SEGMENT) break;
    smallest.push(name);
    sum += weight;
  }
  const wasteful = segments.filter(({ weight, dead }) => dead > (weight < SMALL_SEGMENT ? 0 : MOST_DEAD_SHARE));
  return new Set([...wasteful.map(({ name }) => name), ...(smallest.length >= MERGE_WIDTH ? smallest : [])]);
}
