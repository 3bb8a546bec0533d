import { type Span, uniqueName } from './cache/manifest.ts';
import type { CacheWriter } from './cache/writer.ts';
import type { Row } from './row.ts';
import { Vocabulary } from './segment/vocabulary.ts';
import { SegmentWriter } from './segment/writer.ts';

/** The most text in one segment, in characters. It bounds the memory that indexing takes. */
export const LARGEST_SEGMENT = 10_000_000;

const newSegmentName = (): string => `${uniqueName()}.seg`;

/** Adds rows to new segments of a cache. */
export class Appender {
  private readonly cache: CacheWriter;
  private vocabulary = new Vocabulary();
  private writer = new SegmentWriter(this.vocabulary);
  private name = newSegmentName();

  constructor(cache: CacheWriter) {
    this.cache = cache;
  }

  /** The characters that wait for `flush`. */
  get weight(): number {
    return this.writer.weight;
  }

  /** Adds a row, and extends `spans` to cover it. */
  add(row: Row, spans: Span[]): void {
    const at = this.writer.add(row);
    const last = spans.at(-1);
    if (last?.[0] === this.name && last[1] + last[2] === at)
      spans[spans.length - 1] = [this.name, last[1], last[2] + 1];
    else spans.push([this.name, at, 1]);
    if (at % 256 === 0) this.cache.keepAlive();
    if (this.weight > LARGEST_SEGMENT * 1.5) this.flush();
  }

  flush(): void {
    if (!this.writer.count) return;
    this.cache.addSegment(this.name, this.writer.finish());
    if (this.vocabulary.isFull) this.vocabulary = new Vocabulary();
    this.writer = new SegmentWriter(this.vocabulary);
    this.name = newSegmentName();
  }
}
