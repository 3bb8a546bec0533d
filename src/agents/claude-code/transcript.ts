import { makeId } from '../../readers/files.ts';
import { withoutPreamble } from '../../readers/jsonl/elements.ts';
import { asArray, asFields, asString, asTime, extractProse, type Fields } from '../../readers/jsonl/fields.ts';
import { BARE_PROMPT, type SessionEvent, type Step, type Tool, titleEvents } from '../../sessions/events.ts';
import { isUnknownContent } from '../../sessions/format-check.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';
import { hashText } from '../../text/hash.ts';
import { extractTypedInput, isWordlessPrompt } from './prompt.ts';
import { noticeEvents, resultEvents, TYPED_CALL, withSavedOutput } from './results.ts';

interface State {
  /** The hash of the last prompt typed while the agent was busy, which a `user` line may repeat. */
  queued?: number | undefined;
}

/** The id for one part of a line: its prose is part 0, and its blocks count from 1. */
type PartId = (part: number) => string;

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
// After a summary, Claude Code tells the model where the whole log is and to go on.
const CLOSING =
  /^(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where).*\n?/gm;
const PREAMBLE = /^This session is being continued.*(?:below:|of the conversation\.)$/;
const HEADLESS = /^(?:sdk|mcp)|action/;
// What Claude Code writes around a plan that the person approved for a new session.
const APPROVED_PLAN =
  /^Implement the following plan:\s+(.+?)(?:\nIf you need specific details from before exiting.*)?$/s;
const PROGRAMS = new Set<unknown>(['task-notification', 'peer', 'coordinator', 'auto-continuation']);
const BOOKKEEPING = /^(?:system|progress|summary|tag|relocated|mode)$/;
const HYPHENATED = /^[a-z]+(?:-[a-z]+)+$/;

/** The adapter for the transcript whose file name, less its extension, is `stem`. Long output is in `savedOutput`. */
export function transcriptAdapter(stem: string, savedOutput?: string): Adapter<State> {
  // Lines that a fork copied may still name the session they came from.
  const ownSession = UUID.test(stem) ? stem : undefined;

  function read(record: Fields, line: number, state: State): Step | undefined {
    const isDelegated = record.isSidechain === true && !stem.startsWith('agent-');
    const events = recordEvents(record, isDelegated ? {} : state, (part) =>
      makeId('claude-code', findSharedKey(record) ?? `${stem}:${line}`, part),
    )?.map((event) => (event.type === 'result' ? { ...event, text: withSavedOutput(event.text, savedOutput) } : event));
    if (!events) return undefined;
    return {
      events,
      session: ownSession ?? asString(record.sessionId),
      time: asTime(record.timestamp),
      directory: asString(record.cwd),
      branch: asString(record.gitBranch),
      isHeadless: typeof record.entrypoint === 'string' ? HEADLESS.test(record.entrypoint) : undefined,
      isDelegated,
      node: asString(record.uuid),
      parent: findParent(record, events),
    };
  }

  return { start: () => ({}), read };
}

// What a line shares with its copies in forked sessions.
function findSharedKey(record: Fields): string | undefined {
  const uuid = asString(asFields(record.forkedFrom).messageUuid) ?? asString(record.uuid);
  if (uuid || record.type !== 'attachment' || !asString(record.timestamp)) return uuid;
  return `${record.timestamp}:${extractProse(asFields(record.attachment).prompt)}`;
}

// Only a typed prompt, and the notes that Claude Code puts before one, can follow a rewind. A compaction starts a new
// tree, and a prompt that was queued hangs among tool results: both go on from the line before.
function findParent({ type, subtype, parentUuid, isCompactSummary }: Fields, events: SessionEvent[]): Step['parent'] {
  if (subtype === 'compact_boundary' || isCompactSummary === true) return undefined;
  const isTyped = type === 'user' && !events.some((event) => event.type === 'result' || event.type === 'finding');
  const isNote = (type === 'attachment' || subtype === 'local_command') && events.length === 0;
  if (!isTyped && !isNote) return undefined;
  return parentUuid === null ? null : asString(parentUuid);
}

function recordEvents(record: Fields, state: State, id: PartId): SessionEvent[] | undefined {
  const { type, subtype } = record;
  const { content } = asFields(record.message);
  if (type === 'assistant' || type === 'user') {
    if (content === undefined) return undefined;
    if (isUnknownContent(content)) return [{ type: 'unknown' }];
    return type === 'user' ? userEvents(record, content, state, id) : assistantEvents(record, content, id);
  }
  if (type === 'attachment') return queuedEvents(asFields(record.attachment), state, id);
  if (subtype === 'compact_boundary') return [{ type: 'compaction' }];
  // An old `summary` line is no title: it may describe another file's conversation.
  if (type === 'custom-title') return titleEvents(record.customTitle, 2);
  if (type === 'ai-title') return titleEvents(record.aiTitle);
  if (BOOKKEEPING.test(asString(type) ?? '')) return [];
  if (!HYPHENATED.test(asString(type) ?? '')) return undefined;
  // New kinds of notes on the session, such as `pr-link`, are added often. Unlike messages, they have no `uuid`.
  return 'uuid' in record || 'message' in record ? [{ type: 'unknown' }] : [];
}

function assistantEvents(record: Fields, content: unknown, id: PartId): SessionEvent[] {
  const { model } = asFields(record.message);
  if (record.isApiErrorMessage === true || record.isMeta === true || model === '<synthetic>') return [];
  const text = extractProse(content);
  const events: SessionEvent[] = text ? [{ type: 'reply', id: id(0), text }] : [];
  for (const [at, block] of asArray(content).map(asFields).entries()) {
    const tool = block.type === 'tool_use' && describeCall(block);
    if (tool) events.push({ type: 'call', id: id(at + 1), call: asString(block.id), tool });
  }
  return events;
}

function describeCall({ name, input }: Fields): Tool | undefined {
  if (name !== 'TaskOutput' && name !== 'BashOutput') return describeTool(name, input);
  const { task_id, bash_id } = asFields(input);
  return { kind: 'poll', process: asString(task_id ?? bash_id) ?? '' };
}

/** The events of a message on the person's side, which Claude Code itself may have written. */
export function userEvents(record: Fields, content: unknown, state: State, id: PartId): SessionEvent[] {
  if (record.isCompactSummary === true) {
    return [
      { type: 'summary', id: id(0), text: withoutPreamble(extractProse(content), PREAMBLE).replace(CLOSING, '') },
    ];
  }
  const events: SessionEvent[] = [];
  asArray(content).forEach((block, at) => {
    if (asFields(block).type !== 'tool_result') return;
    events.push(...resultEvents(asFields(block), record.toolUseResult, () => id(at + 1)));
  });
  const { type, text } = extractTypedInput(content);
  const isByPerson = isSentByPerson(record);
  if (!text && isByPerson && !events.length && isWordlessPrompt(content)) return [BARE_PROMPT];
  if (!text) return [...events, ...noticeEvents(extractProse(content), () => id(0))];
  if (!isByPerson) return events;
  const isRepeat = state.queued !== undefined && state.queued === hashText(text);
  state.queued = undefined;
  const plan =
    asString(record.planContent) ?? (record.promptSource === 'typed' ? undefined : APPROVED_PLAN.exec(text)?.[1]);
  return isRepeat ? events : [...events, typedEvent(type, text, id(0), plan)];
}

// What a person sends through a chat channel is marked as Claude Code's own, but for its origin.
function isSentByPerson({ isMeta, promptSource, origin }: Fields): boolean {
  const { kind } = asFields(origin);
  return kind === 'channel' || (isMeta !== true && promptSource !== 'system' && !PROGRAMS.has(kind));
}

function queuedEvents(attachment: Fields, state: State, id: PartId): SessionEvent[] {
  const { type, commandMode = 'prompt', prompt } = attachment;
  if (type !== 'queued_command') return [];
  const typed = commandMode === 'prompt' && isSentByPerson(attachment) ? extractTypedInput(prompt) : undefined;
  if (!typed?.text) return noticeEvents(extractProse(prompt), () => id(0));
  state.queued = hashText(typed.text);
  return [typedEvent(typed.type, typed.text, id(0))];
}

const typedEvent = (type: 'user' | 'command', text: string, id: string, approvedPlan?: string): SessionEvent =>
  type === 'user'
    ? { type: 'prompt', id, text, approvedPlan }
    : { type: 'call', id, call: TYPED_CALL, tool: { kind: 'shell', command: text } };
