import { idOf } from '../../readers/files.ts';
import { type Fields, fieldsOf, listOf, proseOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

interface State {
  /** The id of the latest message. Some providers number their tool calls anew in each reply. */
  message?: string | undefined;
}

/** The id of an event that has this text, and perhaps an id of its own. */
type EventId = (own: unknown, text: string) => string;

const EXIT_CODE = /\n?\[exit code: (-?\d+)\]\s*$/;
const BOOKKEEPING = /^(?:session|permission|sandbox|approval|request|agent|turn|step|plan|system|developer)\b/;

/** The adapter for a session log of any version. */
export function logAdapter(session: string): Adapter<State> {
  function read(record: Fields, line: number, state: State): Step | undefined {
    const time = timeOf(record.time);
    // A fork or an upgrade copies events with their ids and times, but may renumber them.
    const id: EventId = (own, text) =>
      idOf('dsh', stringOf(own) ?? time ?? `${session}:${line}`, String(record.type), text);
    const isStandIn = fieldsOf(record.surfaceOp).op === 'replace' && record.type !== 'compaction/summary';
    const events = isStandIn ? [] : eventsIn(stringOf(record.type) ?? '', fieldsOf(record.data), state, id);
    return events && { events, time };
  }
  return { start: () => ({}), read };
}

function eventsIn(type: string, data: Fields, state: State, id: EventId): SessionEvent[] | undefined {
  function said(as: 'prompt' | 'reply', message: Fields): SessionEvent[] {
    const text = proseOf(message.content);
    state.message = stringOf(message.id);
    return [{ type: as, id: id(state.message, text), text }];
  }
  switch (type) {
    case 'assistant/message':
      return said('reply', fieldsOf(data.message));
    case 'user/message': {
      // Much else is logged as a user message: plugins' context, skills and goals.
      const { kind } = fieldsOf(data.source);
      const text = proseOf(data.content);
      if (kind === 'subagent-report') return [{ type: 'finding', id: id(data.id, text), text }];
      return kind === 'user' ? said('prompt', data) : [];
    }
    case 'tool/call':
      return callEvents(data, state, id);
    case 'tool/result':
      return [resultEvent(fieldsOf(data.message))];
    case 'compaction/summary': {
      const text = proseOf(data.summary);
      return [{ type: 'summary', id: id(data.compactionId, text), text }];
    }
    case 'session/title':
      return titleEvents(data.title);
    default:
      return BOOKKEEPING.test(type) ? [] : undefined;
  }
}

function callEvents(data: Fields, state: State, id: EventId): SessionEvent[] {
  const tool = describeTool(data.name, data.arguments);
  if (!tool) return [];
  const call = stringOf(data.callId);
  const own = state.message && call && state.message + call;
  return [{ type: 'call', id: id(own, tool.kind === 'shell' ? tool.command : tool.kind), call, tool }];
}

// Up to version 3 the result is wrapped in a block.
function resultEvent(message: Fields): SessionEvent {
  const [first] = listOf(message.content).map(fieldsOf);
  const { content, isError, toolCallId } = first?.type === 'tool-result' ? first : message;
  const text = proseOf(content);
  const code = EXIT_CODE.exec(text.slice(-100))?.[1];
  return {
    type: 'result',
    call: stringOf(toolCallId ?? fieldsOf(message.source).callId),
    text: code ? text.replace(EXIT_CODE, '') : text,
    exitCode: code ? Number(code) : undefined,
    outcome: isError === true ? 'failed' : undefined,
  };
}
