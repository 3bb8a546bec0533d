import { makeId } from '../../readers/files.ts';
import { elementText, withoutElement, withoutPreamble } from '../../readers/jsonl/elements.ts';
import { asFields, asString, asTime, type Fields } from '../../readers/jsonl/fields.ts';
import { type SessionEvent, type Step, titleEvents } from '../../sessions/events.ts';
import { isUnknownContent } from '../../sessions/format-check.ts';
import type { Adapter } from '../../sessions/log.ts';
import { hashText, shortHash } from '../../text/hash.ts';
import { scriptEvents, toolEvents } from './tool-events.ts';
import { eventUtterances, itemUtterances, type Utterance } from './utterances.ts';

/**
 * Messages have no ids, and a fork's copies get new times. What a copy keeps is its past, so an id is a hash of
 * the messages before it, back to the start of its turn or, where turns have no ids, to the first thread of its line.
 */
interface State extends Unpaired {
  /** The turn or thread from which `chain` runs. */
  origin: string;
  chain: string;
  directory?: string | undefined;
  branch?: string | undefined;
  /** Each command is logged as an item, also one that a script ran. */
  isPaginated?: boolean;
}

// Early versions numbered turns from zero in every thread.
const SHORTEST_UNIQUE_TURN = 16;
const PREAMBLE = /^Another language model started to solve.*:$/;
const ROLES = new Set<unknown>(['user', 'assistant', 'developer', 'system']);
const BOOKKEEPING = new Set<unknown>(['session_meta', 'turn_context', 'world_state']);

/** The adapter for a rollout of any generation. A revert dropped the lines from `endOrdinal` on. */
export function rolloutAdapter(thread: string, endOrdinal = Number.POSITIVE_INFINITY): Adapter<State> {
  function read(record: Fields, _line: number, state: State): Step | undefined {
    if (typeof record.ordinal === 'number' && record.ordinal >= endOrdinal) return { events: [] };
    // The oldest rollouts hold their items unwrapped.
    const item = asFields(record.payload ?? record);
    follow(state, record.type, item);
    const events = recordEvents(record.type, item, state);
    const isMessage = ROLES.has(item.role) && !isUnknownContent(item.content);
    const isKnown = events.length > 0 || BOOKKEEPING.has(record.type) || isMessage || item.turn_id !== undefined;
    const { directory, branch } = state;
    const isHeadless = record.type === 'session_meta' ? item.source === 'exec' || item.source === 'mcp' : undefined;
    return isKnown ? { events, time: asTime(record.timestamp), directory, branch, isHeadless } : undefined;
  }
  return { start: () => ({ origin: thread, chain: '', items: [], events: [] }), read };
}

// Keeps the state in step with the records that say nothing themselves.
function follow(state: State, type: unknown, payload: Fields): void {
  if (type === 'session_meta') followLineage(state, payload);
  if (type === 'session_meta') state.isPaginated ??= payload.history_mode === 'paginated';
  state.branch ??= asString(asFields(payload.git).branch);
  if (type === 'turn_context') state.directory = asString(payload.cwd) ?? state.directory;
  if (type === 'turn_context' || payload.type === 'task_started' || payload.type === 'turn_started') {
    startTurn(state, asString(payload.turn_id) ?? '');
  }
}

// A fork opens with its own header and then those of its ancestors, the first thread's last.
function followLineage(state: State, header: Fields): void {
  if (state.chain) return;
  const own = asString(header.id) ?? state.origin;
  const copiesNothing = asFields(header.history_base).thread_id !== undefined;
  state.origin = copiesNothing ? `${own}:${asTime(header.timestamp)}` : (asString(header.forked_from_id) ?? own);
}

function startTurn(state: State, turn: string): void {
  if (turn.length < SHORTEST_UNIQUE_TURN || turn === state.origin) return;
  state.origin = turn;
  state.chain = 'turn';
}

function recordEvents(type: unknown, item: Fields, state: State): SessionEvent[] {
  const id = (...key: string[]): string => makeId('codex', state.origin, ...key);
  if (type === 'compacted') {
    const text = withoutPreamble(asString(item.message) ?? '', PREAMBLE);
    return [{ type: 'summary', id: id(state.chain, text), text }];
  }
  if (item.type === 'thread_name_updated') return titleEvents(item.thread_name);
  if (item.type === 'thread_rolled_back') {
    const count = typeof item.num_turns === 'number' ? Math.floor(item.num_turns) : 0;
    return count >= 1 ? [{ type: 'rewind', to: { promptsAgo: count } }] : [];
  }
  const stream: Stream = type === 'event_msg' ? 'events' : 'items';
  const utterances = stream === 'events' ? eventUtterances(item) : itemUtterances(item);
  return [
    ...utterances.flatMap((utterance) => utteranceEvents(state, stream, utterance)),
    ...toolEvents(item, id),
    ...(state.isPaginated ? [] : scriptEvents(item, id)),
  ];
}

function utteranceEvents(state: State, stream: Stream, utterance: Utterance): SessionEvent[] {
  const { type, text, call, directory } = utterance;
  const fingerprint = makeFingerprint(utterance);
  // Only one of the streams keeps a plan inside the reply, and it may be the second to come.
  const plan = type === 'assistant' ? elementText(text, 'proposed_plan') : undefined;
  const plans: SessionEvent[] = plan
    ? [{ type: 'plan', id: makeId('codex', state.origin, 'plan', plan.trim()), text: plan }]
    : [];
  if (isTwin(state, stream, fingerprint)) return plans;
  if (!call) state.chain = shortHash(state.chain, fingerprint);
  const id = call ? makeId('codex', state.origin, call, fingerprint) : makeId('codex', state.origin, state.chain);
  if (type === 'command') return [{ type: 'call', id, call, tool: { kind: 'shell', command: text, directory } }];
  if (type === 'user') return [{ type: 'prompt', id, text }];
  const prose = plan ? withoutElement(text, 'proposed_plan') : text;
  return plan && !prose.trim() ? [{ type: 'plan', id, text: plan }] : [{ type: 'reply', id, text: prose }, ...plans];
}

type Stream = 'items' | 'events';

/** For each stream, the fingerprints of its latest utterances that the other has not yet repeated. */
type Unpaired = Record<Stream, number[]>;

const MOST_UNPAIRED = 32;

/** What both copies of an utterance share. The streams join parts differently, and only one keeps a plan inline. */
function makeFingerprint({ type, text }: Utterance): number {
  const words = withoutElement(text, 'proposed_plan').trim() || text;
  return hashText(type + words.replace(/\s+/g, ''));
}

/**
 * Whether the other stream already had this utterance. Pairing them, and not choosing a stream, keeps what
 * only one has, and keeps words that were truly said twice.
 */
function isTwin(unpaired: Unpaired, stream: Stream, fingerprint: number): boolean {
  const other = stream === 'items' ? 'events' : 'items';
  const at = unpaired[other].lastIndexOf(fingerprint);
  if (at >= 0) unpaired[other] = unpaired[other].toSpliced(at, 1);
  else unpaired[stream] = [...unpaired[stream], fingerprint].slice(-MOST_UNPAIRED);
  return at >= 0;
}
