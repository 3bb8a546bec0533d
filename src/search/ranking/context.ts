// A turn is understood by the turns around it: "It is 5433." by its question, "no, drop that" by the reply before it.
import type { Corpus } from '../../index/corpus.ts';
import { ASKS, IS_CHORE } from '../../text/cues.ts';
import { ROLES, type Role, WEIGHTS } from '../../tuning/weights.ts';

/** Other rows, and what a word in each counts for. */
export interface Context {
  rows: number[];
  weights: number[];
}

/** How far to look for the next message of the conversation, in rows. */
const REACH = 400;

const NONE = -1;

const roleOf = (corpus: Corpus, row: number): Role => corpus.traits(row).role;
const isReply = (role: Role): boolean => role === 'reply' || role === 'narration';

/** Walks from a row to the `open` rows of other entries on one side of it in its session, nearest first. */
export class RowsBeside {
  private readonly corpus: Corpus;
  private readonly open: Uint8Array;
  private readonly direction: number;
  /** Places in the corpus's sequence: the last one given, and the first that is out of reach. */
  private at: number;
  private readonly limit: number;

  constructor(corpus: Corpus, row: number, direction: 1 | -1, open: Uint8Array) {
    this.corpus = corpus;
    this.open = open;
    this.direction = direction;
    this.at = corpus.order[row] as number;
    const unit = corpus.unit(row);
    this.limit = direction > 0 ? Math.min(unit.end, this.at + REACH + 1) : Math.max(unit.first, this.at - REACH) - 1;
  }

  /** The next row, or a number below 0. */
  next(): number {
    const { sequence, columns } = this.corpus;
    const entry = columns.idHash[sequence[this.at] as number];
    for (let at = this.at + this.direction; at !== this.limit; at += this.direction) {
      const other = sequence[at] as number;
      if (this.open[other] === 0 || columns.idHash[other] === entry) continue;
      this.at = at;
      return other;
    }
    return NONE;
  }
}

/** The prompt that opens a row's exchange, if that is another entry. */
export function promptOf(corpus: Corpus, row: number, open: Uint8Array): number | undefined {
  const first = corpus.sequence[corpus.exchangeStart(row)] as number;
  const { idHash } = corpus.columns;
  return open[first] && idHash[first] !== idHash[row] && ROLES[roleOf(corpus, first)].isTalk ? first : undefined;
}

/** The row that says how an exchange ended: its closing reply, or else its first row. A commit speaks for itself. */
export function outcomeOf(corpus: Corpus, first: number): number {
  const isClosing = (row: number): boolean =>
    roleOf(corpus, row) === 'reply' && (corpus.columns.piece[row] as number) <= 1;
  return corpus.exchangeRows(first).findLast(isClosing) ?? first;
}

/** The turns that lend their words to a turn: the two messages on either side, its prompt, and an error that it follows. */
export function contextOf(corpus: Corpus, row: number, open: Uint8Array): Context {
  const context: Context = { rows: [], weights: [] };
  let messages = 0;
  let mayExplain = isReply(roleOf(corpus, row));
  const before = new RowsBeside(corpus, row, -1, open);
  for (let other = before.next(); other >= 0; other = before.next()) {
    const role = roleOf(corpus, other);
    if (role === 'error' && mayExplain) lend(context, other, WEIGHTS.errorBefore);
    mayExplain &&= role === 'command' || role === 'look';
    if (!ROLES[role].isTalk) continue;
    lend(context, other, messages === 0 ? weighTurnBefore(corpus, other) : WEIGHTS.secondBefore);
    if (++messages === 2) break;
  }
  messages = 0;
  const after = new RowsBeside(corpus, row, 1, open);
  for (let other = after.next(); other >= 0; other = after.next()) {
    if (!ROLES[roleOf(corpus, other)].isTalk) continue;
    lend(context, other, WEIGHTS.turnAfter);
    if (++messages === 2) break;
  }
  const prompt = promptOf(corpus, row, open);
  if (prompt !== undefined) lend(context, prompt, weighTurnBefore(corpus, prompt));
  return context;
}

function lend({ rows, weights }: Context, row: number, weight: number): void {
  const at = rows.indexOf(row);
  if (at >= 0) weights[at] = Math.max(weight, weights[at] as number);
  else weights[rows.push(row) - 1] = weight;
}

const weighTurnBefore = (corpus: Corpus, row: number): number =>
  (corpus.columns.cues[row] as number) & ASKS ? WEIGHTS.questionBefore : WEIGHTS.turnBefore;

/** The turns that respond to a turn, and so may answer a query without holding a word of it. */
export function responsesTo(corpus: Corpus, row: number, open: Uint8Array): number[] {
  const role = roleOf(corpus, row);
  if (role !== 'error' && !ROLES[role].isTalk) return [];
  // The agent often says what it will do before it answers a prompt.
  const outcome = promptOf(corpus, row, open) === undefined && ROLES[role].isPersons ? outcomeOf(corpus, row) : row;
  const responses = outcome !== row && open[outcome] ? [outcome] : [];
  const after = new RowsBeside(corpus, row, 1, open);
  for (let other = after.next(); other >= 0; other = after.next()) {
    const its = roleOf(corpus, other);
    if (its === 'narration' && role === 'error' && !responses.length) responses.push(other);
    if (ROLES[its].isTalk) return (corpus.columns.cues[other] as number) & IS_CHORE ? responses : [...responses, other];
  }
  return responses;
}
