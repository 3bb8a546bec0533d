import type { Row } from '../row.ts';
import { Vocabulary } from './vocabulary.ts';
import { SegmentWriter } from './writer.ts';

/** Makes one segment after another. */
export interface SegmentBuilder {
  add(rows: Row[]): void | Promise<void>;
  /** Gives the bytes of the present segment, and starts the next. */
  finish(): Buffer | Promise<Buffer>;
  close?(): Promise<void>;
}

/** Builds in the calling thread. Its segments share a vocabulary, so that a word is analysed only once. */
export class Builder implements SegmentBuilder {
  private vocabulary = new Vocabulary();
  private writer = new SegmentWriter(this.vocabulary);

  add(rows: Row[]): void {
    for (const row of rows) this.writer.add(row);
  }

  finish(): Buffer {
    const bytes = this.writer.finish();
    if (this.vocabulary.isFull) this.vocabulary = new Vocabulary();
    this.writer = new SegmentWriter(this.vocabulary);
    return bytes;
  }
}
