import { idOf } from '../../readers/files.ts';
import { type Fields, fieldsOf, parseFields, proseOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { type Format, type Marks, ranked, type Title } from '../../readers/jsonl/format.ts';
import type { Entry } from '../../readers/source.ts';
import { type Message, summaryOf, turnOf } from '../history.ts';

interface State extends Marks {
  /** The id of the latest message. Some providers number their tool calls anew in each reply. */
  message?: string;
}

const SHELL_TOOLS = new Set<unknown>(['bash', 'pwsh', 'powershell', 'shell']);

/** The format of a session log of any version. `created` is the time of events that have none. */
export function logFormat(session: string, created: number | undefined): Format<State> {
  function entriesOf(record: Fields, line: number, state: State): (Entry | undefined)[] {
    const data = fieldsOf(record.data);
    // A fork or an upgrade copies events with their ids and times, but may renumber them.
    const messageOf = (own: unknown, text: string): Message => ({
      id: idOf('dsh', stringOf(own) ?? timeOf(record.time) ?? `${session}:${line}`, String(record.type), text),
      session,
      time: timeOf(record.time) ?? created,
      line,
    });
    if (record.type === 'compaction/summary') {
      state.compactedAt = line;
      const summary = proseOf(data.summary);
      return [summaryOf(summary, messageOf(data.compactionId, summary))];
    }
    if (record.type === 'tool/call') {
      const command = commandOf(data);
      const call = state.message && stringOf(data.callId) && state.message + data.callId;
      return command ? [turnOf('command', command, messageOf(call, command))] : [];
    }
    const said = saidIn(record, data);
    if (!said) return [];
    const text = proseOf(said.message.content);
    state.message = stringOf(said.message.id);
    return [turnOf(said.type, text, messageOf(state.message, text))];
  }

  return { start: () => ({}), entriesOf, titleOf };
}

// Much else is logged as a user message: plugins' context, skills, goals, and stand-ins for compacted events.
function saidIn(record: Fields, data: Fields): { type: 'user' | 'assistant'; message: Fields } | undefined {
  if (fieldsOf(record.surfaceOp).op === 'replace') return undefined;
  if (record.type === 'assistant/message') return { type: 'assistant', message: fieldsOf(data.message) };
  const isHuman = record.type === 'user/message' && fieldsOf(data.source).kind === 'user';
  return isHuman ? { type: 'user', message: data } : undefined;
}

function commandOf({ name, arguments: input }: Fields): string | undefined {
  if (!SHELL_TOOLS.has(name)) return undefined;
  return stringOf(fieldsOf(typeof input === 'string' ? parseFields(input) : input).command);
}

const titleOf = (record: Fields): Title | undefined =>
  record.type === 'session/title' ? ranked(fieldsOf(record.data).title, 1) : undefined;
