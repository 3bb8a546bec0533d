// A turn is understood by the turns around it: "It is 5433." by its question, "no, drop that" by the reply before it.
import type { Corpus } from '../../index/corpus.ts';
import { ASKS, IS_CHORE } from '../../text/cues.ts';
import { ROLES, type Role, WEIGHTS } from '../../tuning/weights.ts';

/** Other rows, each with what a word in it counts for. */
export type Context = Map<number, number>;

/** How far to look for the next message of the conversation, in rows. */
const REACH = 400;

const roleOf = (corpus: Corpus, row: number): Role => corpus.facet(row).role;
const isReply = (role: Role): boolean => role === 'reply' || role === 'narration';

/** The rows of other entries on one side of a row in its session, nearest first. Only `open` ones are given. */
export function* rowsBeside(corpus: Corpus, row: number, direction: 1 | -1, open: Uint8Array): Generator<number> {
  const { first, end } = corpus.unit(row);
  const { idHash } = corpus.columns;
  const from = corpus.order[row] as number;
  let entry = idHash[row];
  for (let at = from + direction; at >= first && at < end && Math.abs(at - from) <= REACH; at += direction) {
    const other = corpus.sequence[at] as number;
    if (idHash[other] === entry || !open[other]) continue;
    entry = idHash[other];
    yield other;
  }
}

/** The prompt that opens a row's exchange, if that is another entry. */
export function promptOf(corpus: Corpus, row: number, open: Uint8Array): number | undefined {
  const first = corpus.sequence[corpus.exchangeStart(row)] as number;
  const { idHash } = corpus.columns;
  return open[first] && idHash[first] !== idHash[row] && ROLES[roleOf(corpus, first)].isTalk ? first : undefined;
}

/** The turns that lend their words to a turn: the two messages on either side, its prompt, and an error that it follows. */
export function contextOf(corpus: Corpus, row: number, open: Uint8Array): Context {
  const context: Context = new Map();
  const lend = (other: number, weight: number): void =>
    void context.set(other, Math.max(weight, context.get(other) ?? 0));
  const asked = (other: number, usual: number): number =>
    (corpus.columns.cues[other] as number) & ASKS ? WEIGHTS.questionBefore : usual;

  let messages = 0;
  let mayExplain = isReply(roleOf(corpus, row));
  for (const other of rowsBeside(corpus, row, -1, open)) {
    const role = roleOf(corpus, other);
    if (role === 'error' && mayExplain) lend(other, WEIGHTS.errorBefore);
    mayExplain &&= role === 'command' || role === 'look';
    if (!ROLES[role].isTalk) continue;
    lend(other, messages === 0 ? asked(other, WEIGHTS.turnBefore) : WEIGHTS.secondBefore);
    if (++messages === 2) break;
  }
  messages = 0;
  for (const other of rowsBeside(corpus, row, 1, open)) {
    if (!ROLES[roleOf(corpus, other)].isTalk) continue;
    lend(other, WEIGHTS.turnAfter);
    if (++messages === 2) break;
  }
  const prompt = promptOf(corpus, row, open);
  if (prompt !== undefined) lend(prompt, asked(prompt, WEIGHTS.turnBefore));
  return context;
}

/** The turns that respond to a turn, and so may answer a query without holding a word of it. */
export function responsesTo(corpus: Corpus, row: number, open: Uint8Array): number[] {
  const role = roleOf(corpus, row);
  if (role !== 'error' && !ROLES[role].isTalk) return [];
  const responses: number[] = [];
  for (const other of rowsBeside(corpus, row, 1, open)) {
    const its = roleOf(corpus, other);
    if (its === 'narration' && role === 'error' && !responses.length) responses.push(other);
    if (ROLES[its].isTalk) return (corpus.columns.cues[other] as number) & IS_CHORE ? responses : [...responses, other];
  }
  return responses;
}
