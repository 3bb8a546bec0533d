import { makeId } from '../../readers/files.ts';
import {
  asArray,
  asFields,
  asString,
  asTime,
  extractProse,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import { refusalEvents, type SessionEvent, type Step, type ToolResult, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

interface State {
  /** The id of the latest message. Some providers number their tool calls anew in each reply. */
  message?: string | undefined;
  /** Where the agent has moved to, if it has left the directory in the header. */
  directory?: string | undefined;
}

/** The id of an event that has this text, and perhaps an id of its own. */
type EventId = (own: unknown, text: string) => string;

const BOOKKEEPING = /^(?:session|permission|sandbox|approval|request|agent|turn|step|plan|system|developer)\b/;

/** The adapter for a session log of any version. */
export function logAdapter(session: string): Adapter<State> {
  function read(record: Fields, line: number, state: State): Step | undefined {
    const time = asTime(record.time);
    // A fork or an upgrade copies events with their ids and times, but may renumber them.
    const id: EventId = (own, text) =>
      makeId('dsh', asString(own) ?? time ?? `${session}:${line}`, String(record.type), text);
    const isStandIn = asFields(record.surfaceOp).op === 'replace' && record.type !== 'compaction/summary';
    const events = isStandIn ? [] : recordEvents(asString(record.type) ?? '', asFields(record.data), state, id);
    return events && { events, time, directory: state.directory };
  }
  return { start: () => ({}), read };
}

function recordEvents(type: string, data: Fields, state: State, id: EventId): SessionEvent[] | undefined {
  function said(as: 'prompt' | 'reply', message: Fields): SessionEvent[] {
    const text = extractProse(message.content);
    state.message = asString(message.id);
    return [{ type: as, id: id(state.message, text), text }];
  }
  const feedbackId = (text: string): string => id(undefined, text);
  switch (type) {
    case 'assistant/message':
      return said('reply', asFields(data.message));
    case 'user/message': {
      // Much else is logged as a user message: plugins' context, skills and goals.
      const text = reportIn(data);
      if (text) return [{ type: 'finding', id: id(data.id, text), text }];
      return asFields(data.source).kind === 'user' ? said('prompt', data) : [];
    }
    // In Code Mode, the calls that the model's program makes are logged as dispatches.
    case 'tool/call':
    case 'tool/code-dispatch-start':
    case 'tool/ptc-dispatch-start':
      return callEvents(data, state, id);
    case 'tool/code-dispatch':
    case 'tool/ptc-dispatch':
      return resultEvents(asString(data.subCallId), data, feedbackId);
    case 'tool/result': {
      // Up to version 3 the result is wrapped in a block.
      const message = asFields(data.message);
      const first = asFields(asArray(message.content)[0]);
      const result = first.type === 'tool-result' ? first : message;
      return resultEvents(asString(result.toolCallId ?? asFields(message.source).callId), result, feedbackId);
    }
    case 'working-directory/change':
      state.directory = asString(data.cwd) ?? state.directory;
      return [];
    case 'compaction/summary': {
      const text = extractProse(data.summary);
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
  const call = asString(data.subCallId ?? data.callId);
  const own = state.message && call && state.message + call;
  return [{ type: 'call', id: id(own, tool.kind === 'shell' ? tool.command : tool.kind), call, tool }];
}

// The usual shell marks only a code other than 0. The persistent shell always writes one, in the second form.
const EXIT_CODE = /\n?\[(?:exit code:|Command finished with exit code) (-?\d+)\]\s*$/;
const NO_EXIT_CODE = /\[(?:timed out after|killed by signal:|stopped:|still running after|shell) [^\n]*\]\s*$/;
const MARKER_CHARACTERS = 300;
const IN_BACKGROUND = /^started (?:background|subagent) /;
const REFUSAL = /^(?:Error: )?the user (?:rejected|chose to keep planning|dismissed the plan review)/i;
const FEEDBACK = /^[^;]*; their feedback: (.*)/s;

/** The events of a tool's result. `promptId` makes the id of what the person said on refusing the call. */
export function resultEvents(
  call: string | undefined,
  { content, isError }: Fields,
  promptId: (text: string) => string,
): SessionEvent[] {
  const text = extractProse(content);
  if (IN_BACKGROUND.test(text)) return [];
  if (!REFUSAL.test(text)) {
    return [{ type: 'result', call, ...(isError === true ? { text, outcome: 'failed' } : readOutput(text)) }];
  }
  const feedback = FEEDBACK.exec(text)?.[1] ?? '';
  return refusalEvents(call, feedback, promptId(feedback));
}

function readOutput(text: string): Pick<ToolResult, 'text' | 'choices' | 'exitCode'> {
  const { answers, pending } = /^\{"(?:answers|pending)":/.test(text) ? asFields(parseFields(text)) : asFields({});
  if (answers || pending) {
    const choices = asArray(answers).map(asFields);
    return { text: '', choices: choices.map(({ id, selected, custom }) => [id, [...asArray(selected), custom]]) };
  }
  const end = text.slice(-MARKER_CHARACTERS);
  const marker = EXIT_CODE.exec(end);
  if (marker) return { text: text.slice(0, -marker[0].length), exitCode: Number(marker[1]) };
  return { text, exitCode: NO_EXIT_CODE.test(end) ? undefined : 0 };
}

const CLOSING_MESSAGE = 'Its closing message:';
const SENDER = /^(?:Background subagent \S+ reported|Agent \S+ sent a message):\s*/;

/** What a subagent wrote to its parent, if a user message holds that, without DSH's introduction. */
export function reportIn({ source, content }: Fields): string | undefined {
  const kind = asString(asFields(source).kind);
  if (kind === 'subagent-report' || kind === 'agent-message') return extractProse(content).replace(SENDER, '');
  const notice = kind === 'subagent-settled' ? extractProse(content) : '';
  const at = notice.indexOf(CLOSING_MESSAGE);
  return at < 0 ? undefined : notice.slice(at + CLOSING_MESSAGE.length);
}
