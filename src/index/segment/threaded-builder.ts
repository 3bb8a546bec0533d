import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { INDEX_VERSION } from '../cache/code-versions.ts';
import type { Row } from '../row.ts';
import type { SegmentBuilder } from './builder.ts';
import { type PackedRow, packRow } from './packed-rows.ts';

export type Request = PackedRow[] | 'finish' | 'version';

/** So many batches may wait for the thread. Reading then goes on while the thread finishes a segment. */
const MOST_WAITING = 48;

const THREAD_OPTIONS = {
  // Options that were meant for the main program, such as --input-type, could break this one.
  execArgv: [],
  // Node 24 would take 80 MB more, and be no quicker.
  resourceLimits: { maxYoungGenerationSizeMb: 48 },
};

const LIMITS = '/proc/self/limits';

// Under `ulimit -v`, V8 may find no room for a thread, and then ends the whole process.
const isAddressSpaceLimited = (): boolean =>
  existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, 'utf8'));

/** Gives nothing where a thread would not help or cannot start, as when Node forbids it or its program is missing. */
export async function startThreadedBuilder(): Promise<SegmentBuilder | undefined> {
  if (availableParallelism() < 2 || isAddressSpaceLimited()) return undefined;
  let builder: ThreadedBuilder | undefined;
  try {
    const { Worker } = await import('node:worker_threads');
    builder = new ThreadedBuilder(new Worker(new URL('./segment-worker.mjs', import.meta.url), THREAD_OPTIONS));
    // An upgrade can replace the program under a server that is still running.
    if ((await builder.ask('version')) === INDEX_VERSION) return builder;
  } catch {
    // The calling thread builds the same segments.
  }
  await builder?.close();
  return undefined;
}

/** A `Builder` in a worker thread. Once the thread has failed, every call rejects. */
class ThreadedBuilder implements SegmentBuilder {
  private readonly worker: Worker;
  /** The requests that have no answer yet, oldest first. */
  private readonly waiting: { resolve(answer: unknown): void; reject(error: unknown): void }[] = [];
  /** The answers to the latest batches. */
  private readonly added: Promise<unknown>[] = [];
  private failure: unknown;

  constructor(worker: Worker) {
    this.worker = worker;
    worker.on('message', (answer) => this.waiting.shift()?.resolve(answer));
    worker.on('error', (error) => this.fail(error));
    worker.on('messageerror', (error) => this.fail(error));
    worker.on('exit', (code) => this.fail(new Error(`the thread ended with code ${code}`)));
  }

  /** Settles as soon as the thread has room for more. */
  async add(rows: Row[]): Promise<void> {
    this.added.push(this.ask(rows.map(packRow)).catch(() => {}));
    if (this.added.length > MOST_WAITING) await this.added.shift();
    // Answers arrive only between turns of the event loop.
    await new Promise(setImmediate);
    if (this.failure) throw this.failure;
  }

  /** Rows for the next segment may be added before this settles. */
  async finish(): Promise<Buffer> {
    return Buffer.from((await this.ask('finish')) as ArrayBuffer);
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  ask(request: Request): Promise<unknown> {
    if (this.failure) return Promise.reject(this.failure);
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}
