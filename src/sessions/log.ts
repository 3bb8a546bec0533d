import { readJsonFile } from '../readers/files.ts';
import { asFields, type Fields } from '../readers/jsonl/fields.ts';
import { type Format, type RecordReader, readJsonl } from '../readers/jsonl/read.ts';
import type { Batch } from '../sources/source.ts';
import type { Step } from './events.ts';
import { FormatCheck, readCheckedSession } from './format-check.ts';
import { Session, type SessionFacts, type SessionState } from './session.ts';

/** What the records of one agent's JSONL log mean. */
export interface Adapter<State extends object = object> {
  /**
   * What is remembered from one record to the next. It is kept in the cache, so it is small, plain JSON with no stored
   * text. A copy of its top level must stay as it was: replace a list or an object in it, and never change one.
   */
  start(): State;
  /** The step that a record is, or nothing for a record that is not understood. It may set the fields of `state`. */
  read(record: Fields, line: number, state: State): Step | undefined;
}

interface LogState<State> {
  adapter: State;
  session: SessionState;
}

/** The JSONL format of a session's log. A later read starts again at the last exchange, which may have grown. */
export const sessionLog =
  <State extends object>(facts: SessionFacts, adapter: Adapter<State>): Format<LogState<State>> =>
  (path, earlier) =>
    new LogReader(path, facts, adapter, earlier);

class LogReader<State extends object> implements RecordReader<LogState<State>> {
  private readonly path: string;
  private readonly adapter: Adapter<State>;
  private readonly state: State;
  private readonly session: Session;
  private readonly check: FormatCheck;

  constructor(path: string, facts: SessionFacts, adapter: Adapter<State>, earlier: LogState<State> | undefined) {
    this.path = path;
    this.adapter = adapter;
    this.state = earlier ? { ...earlier.adapter } : adapter.start();
    this.session = new Session(facts, earlier?.session);
    this.check = new FormatCheck(earlier !== undefined);
  }

  add(record: Fields, line: number): LogState<State> | null | undefined {
    const adapter = { ...this.state };
    const step = this.adapter.read(record, line, this.state);
    const isFirst = !this.check.hasWords;
    this.check.add(step);
    if (!step?.events.length) this.session.addAside(record, step?.time);
    if (!step) return undefined;
    const session = this.session.add(step, { position: line, line });
    // To start again at the first exchange is to start again at the top.
    return session && (isFirst ? null : { adapter, session });
  }

  take(isLast: boolean): Batch {
    if (!isLast) return this.session.takeClosed();
    return { ...this.session.takeAll(), warnings: this.check.warnings(this.path) };
  }
}

/**
 * Rebuilds one session from a log of changes, in which no message is final until the last record is read, or from the
 * one document that older versions of its agent wrote.
 */
export interface Replay {
  /** Applies a record, and says whether it was understood. The line of a whole document is 0. */
  apply(record: Fields, line: number): boolean;
  steps(): Iterable<Step & { line?: number }>;
}

/** The JSONL format of a log of changes. It is always read from its start. */
export const replayedLog =
  (facts: SessionFacts, start: () => Replay): Format =>
  (path) => {
    const replay = start();
    const check = new FormatCheck();
    let hasKnownRecord = false;
    return {
      add(record, line) {
        if (replay.apply(record, line)) hasKnownRecord = true;
        else check.add(undefined);
      },
      take(isLast) {
        if (!isLast) return { entries: [] };
        return readCheckedSession(path, facts, hasKnownRecord ? [...replay.steps()] : [], check);
      },
    };
  };

/** Reads a session from a `.jsonl` log of changes or from a `.json` document. */
export function* readReplayed(path: string, facts: SessionFacts, start: () => Replay): Generator<Batch> {
  const format = replayedLog(facts, start);
  if (path.endsWith('.jsonl')) return yield* readJsonl(path, format);
  const [reader, document] = [format(path), readJsonFile(path)];
  if (document !== undefined) reader.add(asFields(document), 0);
  yield reader.take(true);
}
