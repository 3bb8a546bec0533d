import { SKILL_NAME } from '../../contract/marks.ts';
import { makeId } from '../../readers/files.ts';
import { elementText } from '../../readers/jsonl/elements.ts';
import {
  asArray,
  asFields,
  asInteger,
  asString,
  asTime,
  extractProse,
  type Fields,
  parseFields,
} from '../../readers/jsonl/fields.ts';
import { BARE_PROMPT, refusalEvents, type SessionEvent } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { callEvents, describeTool, resultEndingIn } from '../../sessions/tools.ts';

/** The id of the part of a record that has this text. A fork copies records with their times. */
type PartId = (text: string) => string;

interface State {
  /** The lines of the latest prompts to which `/undo` can go back. */
  undoable: string[];
}

const MOST_UNDONE = 100;
const EXIT_CODE = /\n*Command failed with exit code: (-?\d+)\.$/;
const REFUSED =
  /^(?:Tool "\w+" was not run because the|Plan rejected by user|User (?:rejected the plan|requested revisions))/;
const REASON = /(?: Reason:| Feedback:)(.*)/s;
const ESCAPES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** An agent's `wire.jsonl`. Only the records that build the model's context are read: others repeat their text. */
export const wireAdapter: Adapter<State> = {
  start: () => ({ undoable: [] }),
  read(record, line, state) {
    if (!asString(record.type)) return undefined;
    const time = asTime(record.time);
    if (record.type === 'context.undo') return { events: undo(asInteger(record.count) ?? 1, state), time };
    const events = recordEvents(record, (text) => makeId('kimi-code', time ?? line, text));
    const { role, origin } = asFields(record.message);
    // What the person adds while the agent works is part of the turn that it interrupts.
    const isUndoable = role === 'user' && events[0]?.type === 'prompt' && asFields(origin).inTurn !== true;
    if (!isUndoable) return { events, time };
    state.undoable = [...state.undoable, String(line)].slice(-MOST_UNDONE);
    return { events, time, node: String(line) };
  },
};

function undo(count: number, state: State): SessionEvent[] {
  const kept = Math.max(state.undoable.length - count, 0);
  const node = state.undoable[kept];
  state.undoable = state.undoable.slice(0, kept);
  return node ? [{ type: 'rewind', to: { node } }] : [];
}

function recordEvents(record: Fields, id: PartId): SessionEvent[] {
  const text = asString(record.summary ?? record.resultSummary) ?? '';
  switch (record.type) {
    case 'context.append_message':
      return messageEvents(asFields(record.message), id);
    case 'context.append_loop_event':
      return loopEvents(asFields(record.event), id);
    case 'context.apply_compaction':
      return [{ type: 'summary', id: id(text), text }];
    case 'context.clear':
      return [{ type: 'compaction' }];
    case 'subagent.completed':
      return [{ type: 'finding', id: id(`report ${text}`), text }];
    default:
      return [];
  }
}

// Only an imported session has whole messages of the assistant and of tools.
function messageEvents(message: Fields, id: PartId): SessionEvent[] {
  const { role, content } = message;
  if (role === 'user') return userEvents(content, asFields(message.origin), id);
  if (role === 'tool') return resultEvents(message.toolCallId, { output: content, isError: message.isError }, id);
  if (role !== 'assistant') return role === 'system' ? [] : [{ type: 'unknown' }];
  const text = extractProse(content);
  const calls = asArray(message.toolCalls).map(asFields);
  const events = calls.flatMap((call) => toolEvents({ ...call, toolCallId: call.id, args: call.arguments }, id));
  return [{ type: 'reply', id: id(text), text }, ...events];
}

function userEvents(content: unknown, origin: Fields, id: PartId): SessionEvent[] {
  const prompt = (text: string | undefined): SessionEvent[] => [
    text ? { type: 'prompt', id: id(`user ${text}`), text } : BARE_PROMPT,
  ];
  if (origin.kind === 'shell_command') return [typedCommandEvent(extractProse(content), origin, id)];
  // The message of a slash command is the text that it stands for.
  if (origin.trigger === 'user-slash') {
    return prompt(origin.skillName === SKILL_NAME ? '' : asString(origin.skillArgs ?? origin.commandArgs));
  }
  if ((origin.kind ?? 'user') !== 'user') return [];
  // Each skill that a prompt names is put before it, as a block of its own.
  return prompt(extractProse(asArray(content).slice(asArray(origin.skillActivations).length)));
}

function typedCommandEvent(text: string, { phase, isError }: Fields, id: PartId): SessionEvent {
  const element = (name: string): string =>
    (elementText(text, name) ?? '').replace(/&(amp|lt|gt|quot);/g, (whole, key: string) => ESCAPES[key] ?? whole);
  const call = 'typed';
  if (phase === 'input')
    return { type: 'call', id: id(text), call, tool: { kind: 'shell', command: element('bash-input') } };
  return resultEndingIn(EXIT_CODE, call, `${element('bash-stdout')}\n${element('bash-stderr')}`, isError === true);
}

function loopEvents(event: Fields, id: PartId): SessionEvent[] {
  if (event.type === 'tool.call') return toolEvents(event, id);
  if (event.type === 'tool.result') return resultEvents(event.toolCallId, asFields(event.result), id);
  const text = event.type === 'content.part' && extractProse([event.part]);
  return text ? [{ type: 'reply', id: id(text), text }] : [];
}

function toolEvents({ toolCallId, name, args, display }: Fields, id: PartId): SessionEvent[] {
  const { plan } = asFields(display);
  const tool = describeTool(name, plan ? { plan } : args);
  // The results of these are only a receipt or a wrapping.
  const isLeft = tool?.kind === 'subagent' || (tool?.kind === 'question' && asFields(args).background === true);
  return isLeft ? [] : callEvents(id(`call ${asString(toolCallId)}`), toolCallId, tool);
}

function resultEvents(call: unknown, { output, isError }: Fields, id: PartId): SessionEvent[] {
  const text = extractProse(output);
  if (REFUSED.test(text)) return refusalEvents(asString(call), REASON.exec(text)?.[1], id(text));
  if (isError === true) return [resultEndingIn(EXIT_CODE, call, text, true)];
  const answers = text.startsWith('{"answers":') ? Object.entries(asFields(parseFields(text)?.answers)) : undefined;
  const choices = answers?.map(([question, answer]): [string, unknown[]] => [question, [answer]]);
  // A command that goes on in the background gives its task at once.
  const exitCode = text.startsWith('task_id: ') ? undefined : 0;
  return [{ type: 'result', call: asString(call), text, exitCode, ...(choices && { choices }) }];
}
