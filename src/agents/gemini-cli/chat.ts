import { makeId } from '../../readers/files.ts';
import { asArray, asFields, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import type { Replay } from '../../sessions/log.ts';
import { speechEvents, toolEvents } from './messages.ts';

interface Message {
  line: number;
  time: number | undefined;
  /** Nothing for a message that only repeats an earlier one. */
  speech: SessionEvent[] | undefined;
  /** The events of each tool call that was first logged with it. */
  calls: Map<string, SessionEvent[]>;
  /** The id of the message that it repeats. */
  original?: string | undefined;
}

/**
 * A chat in either of its forms. A message is logged again whenever one of its tool calls gets further, and keeps its
 * first place. `$patch` records change only what the model sees, so they are not applied.
 */
export class ChatReplay implements Replay {
  private readonly messages = new Map<string, Message>();
  private readonly messageOfCall = new Map<string, Message>();
  private readonly idByText = new Map<string, string>();
  /** The Markdown that the agent wrote, by file name. A plan is put to the person by that name alone. */
  private readonly written = new Map<string, string>();
  private title: unknown;
  /** After its summary, a compaction logs the messages that it keeps again, under new ids. */
  private isAfterSummary = false;

  apply(record: Fields, line: number): boolean {
    if (asString(record.id) && record.type) {
      this.addMessage(record, line, this.isAfterSummary);
      return true;
    }
    const { summary, messages } = asFields(record.$set ?? record);
    this.title = summary ?? this.title;
    // A `$set` of messages is a snapshot of the model's context, and mostly holds what was logged before.
    for (const message of asArray(messages).map(asFields)) {
      if (!this.messages.has(asString(message.id) ?? ''))
        this.addMessage(message, line, '$set' in record || this.isAfterSummary);
    }
    this.isAfterSummary = false;
    if (typeof record.$rewindTo === 'string') this.rewind(record.$rewindTo);
    if (line === 0) return Array.isArray(messages);
    return ['sessionId', '$set', '$patch', '$rewindTo'].some((name) => name in record);
  }

  *steps(): Generator<Step & { line?: number }> {
    yield { events: titleEvents(this.title) };
    for (const { line, time, speech = [], calls } of this.messages.values()) {
      yield { events: [...speech, ...[...calls.values()].flat()], time, line };
    }
  }

  private addMessage(record: Fields, line: number, mayRepeat: boolean): void {
    const id = asString(record.id) ?? `${record.timestamp} ${this.messages.size}`;
    const speech = speechEvents(record, makeId('gemini-cli', id));
    const text = describeSpeech(speech);
    let message = this.messages.get(id);
    if (!message) {
      const original = mayRepeat ? this.idByText.get(text) : undefined;
      message = { line, time: asTime(record.timestamp), speech: undefined, calls: new Map(), original };
      this.messages.set(id, message);
      if (text && !original) this.isAfterSummary = speech[0]?.type === 'summary';
    }
    if (!message.original) {
      message.speech = speech;
      if (text) this.idByText.set(text, id);
    }
    for (const [at, call] of asArray(record.toolCalls).map(asFields).entries()) {
      this.addCall(call, asString(call.id) ?? `${id} ${at}`, message);
    }
  }

  private addCall(call: Fields, key: string, message: Message): void {
    const { file_path, plan_filename, plan_path, content, old_string, new_string } = asFields(call.args);
    const file = asString(file_path ?? plan_filename ?? plan_path)?.replace(/^.*[/\\]/s, '') ?? '';
    const text = this.written.get(file);
    if (file.endsWith('.md') && call.status === 'success') {
      const edited = typeof old_string === 'string' && text?.replace(old_string, () => asString(new_string) ?? '');
      this.written.set(file, asString(content) ?? (edited || text || ''));
    }
    const owner = this.messageOfCall.get(key) ?? message;
    this.messageOfCall.set(key, owner);
    owner.calls.set(key, toolEvents(call, makeId('gemini-cli', 'call', key), text));
  }

  private rewind(target: string): void {
    const ids = [...this.messages.keys()];
    const from = ids.indexOf(this.messages.get(target)?.original ?? target);
    for (const id of from < 0 ? [] : ids.slice(from)) this.messages.delete(id);
  }
}

// Equal for two messages that say the same, and empty for one that says nothing.
const describeSpeech = (events: SessionEvent[]): string =>
  events
    .filter(({ type }) => type !== 'unknown')
    .map((event) => `${event.type} ${'text' in event ? event.text : 'tool' in event && JSON.stringify(event.tool)}`)
    .join('\n');
