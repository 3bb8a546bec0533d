import { HOLD_OPENING } from '../../contract/marks.ts';
import { makeId } from '../../readers/files.ts';
import { asFields, asInteger, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { refusalEvents, type SessionEvent, type Step, type Tool, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';

interface State {
  directory?: string | undefined;
  branch?: string | undefined;
  /** The last call that the person started, which may be logged again as it begins to run. */
  typedCall?: string | undefined;
}

const BOOKKEEPING = /^(?:session|assistant|tool|system|model|subagent|hook|skill|permission|abort)\b/;
const EXIT_CODE = /\n?<(?:exited|[^<>\n]{0,100} completed) with exit code (-?\d+)>(?=\n|\s*$)/g;
const STILL_RUNNING = /<command [^<>\n]*?shellId: ([\w-]+)(?: is still running|>)/;
const AGENT_STATUS = /^Agent [^\n]{0,100}?agent_id: .*\s*(?:Result:\n|\[Turn \d+\]\n)?/;
const HOOK_TEXT = /\s{0,4}(?:Tool (?:"[^"\n]{1,100}" )?\w+\. )?Additional (?:guidance|context) from \w+ hooks?:.*/s;
const FEEDBACK = /^The user rejected this tool call\. User feedback: (.+)/s;

/** The adapter for the `events.jsonl` of a session of the CLI, whose title is kept elsewhere. */
export function eventsAdapter(session: string, title?: string): Adapter<State> {
  function read(record: Fields, line: number, state: State): Step | undefined {
    const type = asString(record.type) ?? '';
    const data = asFields(record.data);
    // Subagents write to the same file.
    const isDelegated = Boolean(record.agentId || data.parentToolCallId);
    if (isDelegated && !type.startsWith('tool.')) return { events: [] };
    if (/^session\.(?:start|resume|context_changed)$/.test(type)) {
      const { cwd, branch } = asFields(data.context ?? data);
      if (asString(cwd)) [state.directory, state.branch] = [asString(cwd), asString(branch)];
      return { events: titleEvents(title) };
    }
    const node = asString(record.id);
    const events = recordEvents(type, data, makeId('copilot', node ?? `${session}:${line}`), state);
    return (
      events && {
        events,
        time: asTime(record.timestamp),
        directory: state.directory,
        branch: state.branch,
        node,
        isDelegated,
      }
    );
  }
  return { start: () => ({}), read };
}

function recordEvents(type: string, data: Fields, id: string, state: State): SessionEvent[] | undefined {
  const said = (as: 'prompt' | 'reply' | 'summary', text: unknown): SessionEvent[] => [
    { type: as, id, text: asString(text) ?? '' },
  ];
  const call = asString(data.toolCallId);
  switch (type) {
    case 'user.message':
      return isTyped(data) ? said('prompt', data.content) : [];
    case 'assistant.message':
      return said('reply', data.content);
    case 'session.task_complete':
      return said('reply', data.summary);
    case 'session.compaction_complete':
      return data.success === false ? [] : said('summary', data.summaryContent);
    case 'tool.user_requested':
    case 'tool.execution_start': {
      const tool = call !== state.typedCall && describeCall(data);
      if (type === 'tool.user_requested') state.typedCall = call;
      return tool ? [{ type: 'call', id, call, tool }] : [];
    }
    case 'tool.execution_complete':
      return data.success === false ? failureEvents(asFields(data.error), call, id) : resultEvents(data, call);
    case 'session.snapshot_rewind':
      return [{ type: 'rewind', to: { node: asString(data.upToEventId) ?? '' } }];
    case 'session.context_cleared':
      return [{ type: 'compaction' }];
    default:
      return BOOKKEEPING.test(type) ? [] : undefined;
  }
}

// Skills, schedules, other agents and the program itself send user messages too, and name themselves as the source.
const isTyped = ({ source, isAutopilotContinuation }: Fields): boolean =>
  isAutopilotContinuation !== true && (!source || source === 'user');

function describeCall({ toolName, arguments: input }: Fields): Tool | undefined {
  const { shellId, message } = asFields(input);
  if (toolName === 'read_bash' || toolName === 'read_powershell') return { kind: 'poll', process: String(shellId) };
  if (toolName === 'read_agent') return describeTool('task', input);
  return describeTool(toolName, toolName === 'ask_user' ? { question: message, ...asFields(input) } : input);
}

// A command that failed is still logged as a success.
function resultEvents({ result, shellExecution }: Fields, call: string | undefined): SessionEvent[] {
  const text = asString(asFields(result).content)?.replace(HOOK_TEXT, '') ?? '';
  // A subagent in the background is asked for its report, which follows a line on its state.
  const [status] = AGENT_STATUS.exec(text) ?? [];
  if (status)
    return /status: (?:completed|idle)\b/.test(status)
      ? [{ type: 'result', call, text: text.slice(status.length) }]
      : [];
  // What follows the exit code was added by a hook.
  const { 1: code, index: end } = [...text.matchAll(EXIT_CODE)].at(-1) ?? { 1: undefined, index: undefined };
  const exitCode = asInteger(asFields(shellExecution).exitCode) ?? (code ? Number(code) : undefined);
  const process = exitCode === undefined ? STILL_RUNNING.exec(text.slice(-1000))?.[1] : undefined;
  return [{ type: 'result', call, text: text.slice(0, end), exitCode, process }];
}

function failureEvents({ code, message }: Fields, call: string | undefined, id: string): SessionEvent[] {
  const text = asString(message)?.replace(HOOK_TEXT, '') ?? '';
  // A command that this product's hook held is logged as denied too.
  const isRefused = (code === 'rejected' || code === 'denied') && !text.includes(HOLD_OPENING);
  if (!isRefused) return [{ type: 'result', call, text, outcome: 'failed' }];
  return refusalEvents(call, FEEDBACK.exec(text)?.[1], id);
}
