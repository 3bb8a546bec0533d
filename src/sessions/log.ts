import type { Warning } from '../contract/memory.ts';
import type { Fields } from '../readers/jsonl/fields.ts';
import type { Format, RecordReader } from '../readers/jsonl/format.ts';
import type { Batch } from '../readers/source.ts';
import type { Step } from './events.ts';
import { Session, type SessionFacts, type SessionState } from './session.ts';

/** What the records of one host's JSONL log mean. */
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
  <State extends object>(facts: SessionFacts, adapter: Adapter<State>): Format =>
  (path, earlier) =>
    new LogReader(path, facts, adapter, earlier as LogState<State> | undefined);

/** `place` names a part of the file, where only that is not understood. */
export function unknownFormatWarning(path: string, place = path): Warning {
  const message = `No message in ${place} is understood. Its agent may have changed its format: update memory-recall.`;
  return { code: 'format_unknown', message, path };
}

/** A host may change its messages and keep its tool calls. More steps than this without a word show that. */
const MOST_WORDLESS = 4;

class LogReader<State extends object> implements RecordReader {
  private readonly path: string;
  private readonly adapter: Adapter<State>;
  private readonly state: State;
  private readonly session: Session;
  private hasConversation: boolean;
  /** How many more records were unknown than known. */
  private unknownLead = 0;
  /** The tool calls and blank messages before the first word that anyone said. Commands that a person typed count once. */
  private readonly wordless = new Set<string | undefined>();

  constructor(path: string, facts: SessionFacts, adapter: Adapter<State>, earlier: LogState<State> | undefined) {
    this.path = path;
    this.adapter = adapter;
    this.state = earlier ? { ...earlier.adapter } : adapter.start();
    this.session = new Session(facts, earlier?.session);
    this.hasConversation = earlier !== undefined;
  }

  add(record: Fields, line: number): LogState<State> | null | undefined {
    const adapter = { ...this.state };
    const step = this.adapter.read(record, line, this.state);
    this.unknownLead += step ? -1 : 1;
    if (!step) return undefined;
    const isFirst = !this.hasConversation;
    for (const event of isFirst ? step.events : []) {
      if (event.type === 'call') this.wordless.add(event.call);
      else if (event.type === 'prompt' || event.type === 'reply' || event.type === 'summary') {
        if (event.text.trim()) this.hasConversation = true;
        else this.wordless.add(event.id);
      }
    }
    const session = this.session.add(step, { position: line, line });
    // To start again at the first exchange is to start again at the top.
    return session && (isFirst ? null : { adapter, session });
  }

  take(isLast: boolean): Batch {
    if (!isLast) return this.session.takeClosed();
    const isUnknown = !this.hasConversation && (this.unknownLead > 0 || this.wordless.size > MOST_WORDLESS);
    return { ...this.session.takeAll(), warnings: isUnknown ? [unknownFormatWarning(this.path)] : [] };
  }
}
