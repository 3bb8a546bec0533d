import { idOf } from '../../readers/files.ts';
import { withoutPreamble } from '../../readers/jsonl/elements.ts';
import { type Fields, fieldsOf, stringOf, timeOf } from '../../readers/jsonl/fields.ts';
import { type Format, type Marks, ranked, type Title } from '../../readers/jsonl/format.ts';
import type { Entry } from '../../readers/source.ts';
import { shortHash } from '../../text/hash.ts';
import { type Message, summaryOf, turnOf } from '../history.ts';
import { fingerprintOf, isTwin, type Stream, type Unpaired } from './twins.ts';
import { eventUtterances, itemUtterances, type Utterance } from './utterances.ts';

/**
 * Messages have no ids, and a fork's copies get new times. What a copy keeps is its past, so an id is a hash of
 * the messages before it, back to the start of its turn or, where turns have no ids, to the first thread of its line.
 */
interface State extends Marks {
  /** The turn or thread from which `chain` runs. */
  origin: string;
  chain: string;
  directory?: string;
  /** The lines on which the latest prompts stand, for a rollback. */
  prompts: number[];
  unpaired: Unpaired;
}

export interface Thread {
  id: string;
  /** The time of messages that have none. */
  created?: number;
}

type MessageOf = (...key: (string | number)[]) => Message;

const MOST_PROMPTS = 500;
// Early versions numbered turns from zero in every thread.
const SHORTEST_UNIQUE_TURN = 16;
const PREAMBLE = /^Another language model started to solve.*:$/;

/** The format of a rollout of any generation. */
export function rolloutFormat(thread: Thread): Format<State> {
  function entriesOf(record: Fields, line: number, state: State): (Entry | undefined)[] {
    const payload = fieldsOf(record.payload);
    const messageOf: MessageOf = (...key) => ({
      id: idOf('codex', state.origin, ...key),
      session: thread.id,
      time: timeOf(record.timestamp) ?? thread.created,
      line,
      directory: state.directory,
    });
    const turns = (stream: Stream, utterances: Utterance[]): (Entry | undefined)[] =>
      utterances.map((utterance) => takeUtterance(state, stream, utterance, line, messageOf));

    follow(state, record.type, payload, line);
    if (record.type === 'event_msg') return turns('events', eventUtterances(payload));
    if (record.type !== 'compacted')
      return turns('items', itemUtterances(record.type === 'response_item' ? payload : record));
    const summary = withoutPreamble(stringOf(payload.message) ?? '', PREAMBLE);
    return [summaryOf(summary, messageOf(state.chain, summary))];
  }

  const start = (): State => ({ origin: thread.id, chain: '', prompts: [], unpaired: { items: [], events: [] } });
  return { start, entriesOf, titleOf };
}

// Keeps the state in step with the records that say nothing themselves.
function follow(state: State, type: unknown, payload: Fields, line: number): void {
  if (type === 'session_meta') followLineage(state, payload);
  if (type === 'turn_context') state.directory = stringOf(payload.cwd) ?? state.directory;
  if (type === 'turn_context' || payload.type === 'task_started' || payload.type === 'turn_started') {
    startTurn(state, stringOf(payload.turn_id) ?? '');
  }
  if (type === 'compacted') state.compactedAt = line;
  if (payload.type === 'thread_rolled_back') rollBack(state, payload.num_turns, line);
}

// A fork opens with its own header and then those of its ancestors, the first thread's last.
function followLineage(state: State, header: Fields): void {
  if (state.chain) return;
  const own = stringOf(header.id) ?? state.origin;
  const copiesNothing = fieldsOf(header.history_base).thread_id !== undefined;
  state.origin = copiesNothing ? `${own}:${timeOf(header.timestamp)}` : (stringOf(header.forked_from_id) ?? own);
}

function startTurn(state: State, turn: string): void {
  if (turn.length < SHORTEST_UNIQUE_TURN || turn === state.origin) return;
  state.origin = turn;
  state.chain = 'turn';
}

function rollBack(state: State, count: unknown, line: number): void {
  if (typeof count !== 'number' || count < 1) return;
  const [first] = state.prompts.splice(-Math.floor(count));
  if (first !== undefined) state.withdrawn = [...(state.withdrawn ?? []), [first, line]];
}

function takeUtterance(
  state: State,
  stream: Stream,
  utterance: Utterance,
  line: number,
  messageOf: MessageOf,
): Entry | undefined {
  const { type, text, call } = utterance;
  const fingerprint = fingerprintOf(utterance);
  if (isTwin(state.unpaired, stream, fingerprint)) return undefined;
  if (call) return turnOf(type, text, messageOf(call, fingerprint));
  if (type === 'user' && state.prompts.push(line) > MOST_PROMPTS) state.prompts.shift();
  state.chain = shortHash(state.chain, fingerprint);
  return turnOf(type, text, messageOf(state.chain));
}

function titleOf(record: Fields): Title | undefined {
  const { type, thread_name } = fieldsOf(record.payload);
  return type === 'thread_name_updated' ? ranked(thread_name, 1) : undefined;
}
