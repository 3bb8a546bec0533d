import { messageOf, RecallError } from '../contract/errors.ts';
import { type Span, type UnitRecord, uniqueName } from './cache/manifest.ts';
import type { Privacy } from './cache/privacy.ts';
import type { CacheWriter } from './cache/writer.ts';
import type { Row } from './row.ts';
import { Vocabulary } from './segment/vocabulary.ts';
import { SegmentWriter } from './segment/writer.ts';

/** The most text in one segment, in characters. It bounds the memory that indexing takes. */
export const LARGEST_SEGMENT = 10_000_000;
/** This many segments of like size become one, so each row is rewritten only a few times in its life. */
const MERGE_WIDTH = 4;
const SMALL_SEGMENT = 16_000;
const MOST_DEAD_SHARE = 0.15;

/** A segment could not be built. That is no fault of the unit that was being read. */
export class BuildError extends RecallError {
  constructor(cause: unknown) {
    const remedy = 'Run the command again. If it fails again with memory to spare, please report it.';
    super('INTERNAL_ERROR', `The index could not be built (${messageOf(cause)}). ${remedy}`);
  }
}

/** Adds rows to new segments of a cache. */
export class Appender {
  readonly writer: CacheWriter;
  private readonly vocabulary = new Vocabulary();
  private segment = new SegmentWriter(this.vocabulary);
  private name = newSegmentName();

  constructor(writer: CacheWriter) {
    this.writer = writer;
  }

  /** What may be written. */
  get privacy(): Privacy {
    return this.writer.reader.privacy;
  }

  /** The characters that wait for `flush`. */
  get weight(): number {
    return this.segment.weight;
  }

  /** Adds a row, and extends `spans` to cover it. */
  add(row: Row, spans: Span[]): void {
    extendSpans(spans, this.name, this.segment.count);
    build(() => this.segment.add(row));
    this.writer.keepAlive();
    if (this.weight > LARGEST_SEGMENT * 1.5) this.flush();
  }

  /** Ends the present segment, and puts it in the cache. */
  flush(): void {
    if (!this.segment.count) return;
    build(() => this.writer.addSegment(this.name, this.segment.finish()));
    this.segment = new SegmentWriter(this.vocabulary);
    this.name = newSegmentName();
  }

  /** Rewrites the live rows of small or wasteful segments into new ones. */
  merge(records: Map<string, UnitRecord>): void {
    const chosen = segmentsToMerge(records, this.writer);
    for (const [key, record] of records) {
      if (!record.spans.some(([name]) => chosen.has(name))) continue;
      const spans: Span[] = [];
      for (const [name, start, count] of record.spans) {
        const segment = this.writer.reader.segment(name);
        if (!chosen.has(name)) spans.push([name, start, count]);
        else for (let row = start; row < start + count; row++) this.add(segment.row(row), spans);
      }
      records.set(key, { ...record, spans });
    }
    this.flush();
  }
}

const newSegmentName = (): string => `${uniqueName()}.seg`;

function build(step: () => void): void {
  try {
    step();
  } catch (error) {
    throw new BuildError(error);
  }
}

function extendSpans(spans: Span[], segment: string, row: number): void {
  const last = spans.at(-1);
  if (last?.[0] === segment && last[1] + last[2] === row) spans[spans.length - 1] = [segment, last[1], last[2] + 1];
  else spans.push([segment, row, 1]);
}

function segmentsToMerge(records: Map<string, UnitRecord>, cache: CacheWriter): Set<string> {
  const liveRows = new Map<string, number>();
  for (const { spans } of records.values()) {
    for (const [name, , count] of spans) liveRows.set(name, (liveRows.get(name) ?? 0) + count);
  }
  const segments = [...liveRows]
    .filter(([name]) => cache.isOwn(name))
    .map(([name, live]) => {
      const { count, weight } = cache.reader.segment(name).footer;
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
