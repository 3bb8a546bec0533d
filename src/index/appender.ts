import { messageOf, RecallError } from '../contract/errors.ts';
import { type Span, uniqueName } from './cache/manifest.ts';
import type { CacheWriter } from './cache/writer.ts';
import type { Facet, Row } from './row.ts';
import { Builder, type SegmentBuilder } from './segment/builder.ts';
import { weighRow } from './segment/writer.ts';

/** The most text in one segment, in characters. It bounds the memory that indexing takes. */
export const LARGEST_SEGMENT = 10_000_000;
/** Rows go to the builder in batches of this many characters. */
const BATCH = 64_000;
/** Less text than this is built in this thread, since another would save less than it costs to start. */
const WORTH_A_THREAD = 1_000_000;
/** A thread may lag a second behind, which is too much for a call that has less time than this. */
const THREAD_TIME_MS = 5000;

const newSegmentName = (): string => `${uniqueName()}.seg`;

/** A segment could not be built. That is no fault of the unit that was being read. */
export class BuildError extends RecallError {
  constructor(cause: unknown) {
    const remedy = 'Run the command again. If it fails again with memory to spare, please report it.';
    super('INTERNAL_ERROR', `The index could not be built (${messageOf(cause)}). ${remedy}`);
  }
}

/** Adds rows to new segments of a cache. If there are many, a worker thread builds the segments meanwhile. */
export class Appender {
  /** The characters that wait for `flush`. */
  weight = 0;
  private count = 0;
  private name = newSegmentName();
  private readonly cache: CacheWriter;
  /** There is none until it is known whether a thread is worth it. */
  private builder: SegmentBuilder | undefined;
  private batch: Row[] = [];
  private batchWeight = 0;
  private readonly lastFacets = new Map<string, Facet>();
  /** Settles when the segment that was flushed last is in the cache. */
  private stored: Promise<void> = Promise.resolve();

  constructor(cache: CacheWriter, deadline: number) {
    this.cache = cache;
    if (deadline - Date.now() < THREAD_TIME_MS) this.builder = new Builder();
  }

  /** Adds rows, and extends `spans` to cover them. */
  async add(rows: Row[], spans: Span[]): Promise<void> {
    for (const row of rows) {
      extendSpans(spans, this.name, this.count++);
      row.facet = this.shareFacet(row.facet);
      this.batch.push(row);
      this.batchWeight += weighRow(row);
      this.weight += weighRow(row);
      if (!this.builder && this.batchWeight >= WORTH_A_THREAD) this.builder = await startThreadIfPossible();
      if (this.builder && this.batchWeight >= BATCH) await this.sendBatch(this.builder);
      if (this.weight > LARGEST_SEGMENT * 1.5) await this.flush();
    }
  }

  /** Ends the present segment. It may still be being built when this settles: `onStored` runs once it is in the cache. */
  async flush(onStored?: () => void): Promise<void> {
    if (!this.count) return;
    const { name, builder = new Builder() } = this;
    this.builder = builder;
    await this.sendBatch(builder);
    await this.stored;
    [this.name, this.count, this.weight] = [newSegmentName(), 0, 0];
    this.stored = build(() => builder.finish()).then((bytes) => {
      this.cache.addSegment(name, bytes);
      onStored?.();
    });
    // A failure is thrown where `stored` is next awaited.
    this.stored.catch(() => {});
  }

  /** Settles when every row is in the cache. */
  async finish(): Promise<void> {
    await this.flush();
    await this.stored;
  }

  /** Ends the thread, if there is one. */
  async close(): Promise<void> {
    await this.builder?.close?.();
  }

  // Most rows have the same facet as the last row of their role. As one object, it is sent and numbered only once.
  private shareFacet(facet: Facet): Facet {
    const last = this.lastFacets.get(facet.role);
    if (last && hasFieldsOf(facet, last) && hasFieldsOf(last, facet)) return last;
    this.lastFacets.set(facet.role, facet);
    return facet;
  }

  private async sendBatch(builder: SegmentBuilder): Promise<void> {
    const { batch } = this;
    [this.batch, this.batchWeight] = [[], 0];
    await build(() => builder.add(batch));
    this.cache.keepAlive();
  }
}

function hasFieldsOf<T extends object>(value: T, other: T): boolean {
  for (const name in other) if (value[name] !== other[name]) return false;
  return true;
}

function extendSpans(spans: Span[], segment: string, row: number): void {
  const last = spans.at(-1);
  if (last?.[0] === segment && last[1] + last[2] === row) spans[spans.length - 1] = [segment, last[1], last[2] + 1];
  else spans.push([segment, row, 1]);
}

async function startThreadIfPossible(): Promise<SegmentBuilder> {
  const { startThreadedBuilder } = await import('./segment/threaded-builder.ts');
  return (await startThreadedBuilder()) ?? new Builder();
}

async function build<T>(step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw new BuildError(error);
  }
}
