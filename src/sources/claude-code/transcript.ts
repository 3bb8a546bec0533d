import { idOf } from '../../readers/files.ts';
import { withoutPreamble } from '../../readers/jsonl/elements.ts';
import { type Fields, fieldsOf, listOf, proseOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, type Tool, titleEvents } from '../../sessions/events.ts';
import type { Adapter } from '../../sessions/log.ts';
import { describeTool } from '../../sessions/tools.ts';
import { hashText } from '../../text/hash.ts';
import { promptOf } from './prompt.ts';
import { noticeEvents, resultEvents, TYPED_CALL } from './results.ts';

interface State {
  /** The hash of the last prompt typed while the agent was busy, which a `user` line may repeat. */
  queued?: number | undefined;
}

/** The id for one part of a line: its prose is part 0, and its blocks count from 1. */
type PartId = (part: number) => string;

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const PREAMBLE = /^This session is being continued.*(?:below:|of the conversation\.)$/;
const BOOKKEEPING = /^(?:system|progress|summary|tag|relocated|mode|[a-z]+(?:-[a-z]+)+)$/;

/** The adapter for the transcript whose file name, less its extension, is `stem`. */
export function transcriptAdapter(stem: string): Adapter<State> {
  // Lines that a fork copied may still name the session they came from.
  const ownSession = UUID.test(stem) ? stem : undefined;

  function read(record: Fields, line: number, state: State): Step | undefined {
    if (record.isSidechain === true) return { events: [] };
    const events = eventsIn(record, state, (part) => idOf('claude-code', keyOf(record) ?? `${stem}:${line}`, part));
    if (!events) return undefined;
    return {
      events,
      session: ownSession ?? stringOf(record.sessionId),
      time: timeOf(record.timestamp),
      directory: stringOf(record.cwd),
      node: stringOf(record.uuid),
      parent: parentOf(record, events),
    };
  }

  return { start: () => ({}), read };
}

// What a line shares with its copies in forked sessions.
function keyOf(record: Fields): string | undefined {
  const uuid = stringOf(fieldsOf(record.forkedFrom).messageUuid) ?? stringOf(record.uuid);
  if (uuid || record.type !== 'attachment' || !stringOf(record.timestamp)) return uuid;
  return `${record.timestamp}:${proseOf(fieldsOf(record.attachment).prompt)}`;
}

// Only a typed prompt, and the notes that Claude Code puts before one, can follow a rewind. A compaction starts a new
// tree, and a prompt that was queued hangs among tool results: both go on from the line before.
function parentOf({ type, subtype, parentUuid, isCompactSummary }: Fields, events: SessionEvent[]): Step['parent'] {
  if (subtype === 'compact_boundary' || isCompactSummary === true) return undefined;
  const isTyped = type === 'user' && !events.some((event) => event.type === 'result' || event.type === 'finding');
  const isNote = (type === 'attachment' || subtype === 'local_command') && events.length === 0;
  if (!isTyped && !isNote) return undefined;
  return parentUuid === null ? null : stringOf(parentUuid);
}

function eventsIn(record: Fields, state: State, id: PartId): SessionEvent[] | undefined {
  const { type, subtype } = record;
  const { content } = fieldsOf(record.message);
  if (type === 'assistant' || type === 'user') {
    if (content === undefined) return undefined;
    return type === 'user' ? userEvents(record, content, state, id) : assistantEvents(record, content, id);
  }
  if (type === 'attachment') return queuedEvents(fieldsOf(record.attachment), state, id);
  if (subtype === 'compact_boundary') return [{ type: 'compaction' }];
  // An old `summary` line is no title: it may describe another file's conversation.
  if (type === 'custom-title') return titleEvents(record.customTitle, 2);
  if (type === 'ai-title') return titleEvents(record.aiTitle);
  return BOOKKEEPING.test(stringOf(type) ?? '') ? [] : undefined;
}

function assistantEvents(record: Fields, content: unknown, id: PartId): SessionEvent[] {
  const { model } = fieldsOf(record.message);
  if (record.isApiErrorMessage === true || record.isMeta === true || model === '<synthetic>') return [];
  const text = proseOf(content);
  const events: SessionEvent[] = text ? [{ type: 'reply', id: id(0), text }] : [];
  for (const [at, block] of listOf(content).map(fieldsOf).entries()) {
    const tool = block.type === 'tool_use' && toolOf(block);
    if (tool) events.push({ type: 'call', id: id(at + 1), call: stringOf(block.id), tool });
  }
  return events;
}

function toolOf({ name, input }: Fields): Tool | undefined {
  if (name !== 'TaskOutput' && name !== 'BashOutput') return describeTool(name, input);
  const { task_id, bash_id } = fieldsOf(input);
  return { kind: 'poll', process: stringOf(task_id ?? bash_id) ?? '' };
}

function userEvents(record: Fields, content: unknown, state: State, id: PartId): SessionEvent[] {
  if (record.isCompactSummary === true) {
    return [{ type: 'summary', id: id(0), text: withoutPreamble(proseOf(content), PREAMBLE) }];
  }
  const events = listOf(content).flatMap((block, at) =>
    fieldsOf(block).type === 'tool_result' ? resultEvents(fieldsOf(block), record.toolUseResult, () => id(at + 1)) : [],
  );
  const { type, text } = promptOf(content);
  if (!text) return [...events, ...noticeEvents(proseOf(content), () => id(0))];
  if (record.isMeta === true || record.promptSource === 'system') return events;
  const isRepeat = state.queued !== undefined && state.queued === hashText(text);
  state.queued = undefined;
  return isRepeat ? events : [...events, typedEvent(type, text, id(0), stringOf(record.planContent))];
}

function queuedEvents(
  { type, commandMode = 'prompt', prompt, isMeta }: Fields,
  state: State,
  id: PartId,
): SessionEvent[] {
  if (type !== 'queued_command') return [];
  if (commandMode !== 'prompt' || isMeta === true) return noticeEvents(proseOf(prompt), () => id(0));
  const typed = promptOf(prompt);
  state.queued = hashText(typed.text);
  return typed.text ? [typedEvent(typed.type, typed.text, id(0))] : [];
}

const typedEvent = (type: 'user' | 'command', text: string, id: string, approvedPlan?: string): SessionEvent =>
  type === 'user'
    ? { type: 'prompt', id, text, approvedPlan }
    : { type: 'call', id, call: TYPED_CALL, tool: { kind: 'shell', command: text } };
