// A turn is understood by the turns around it: "It is 5433." by its question, "no, drop that" by the reply before it.

import { ROLES, type Role } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import type { Traits } from '../../index/row.ts';
import { ASKS, IS_CHORE } from '../../text/cues.ts';
import { WEIGHTS } from '../weights.ts';

/** Other rows, and what a word in each counts for. */
export interface Context {
  rows: number[];
  weights: number[];
}

/** How far to look for the next message of the conversation, in rows. */
const REACH = 400;

const NONE = -1;

const roleOf = (corpus: Corpus, row: number): Role => corpus.traits(row).role;
const isTalk = ({ role }: Traits): boolean => ROLES[role].isTalk === true;
const isNoRunCommand = ({ role }: Traits): boolean => role !== 'command' && role !== 'look';
const isWords = (traits: Traits): boolean => isTalk(traits) || traits.role === 'narration';
const isAny = (): boolean => true;

/** The nearest `open` row of another entry on one side of a row in its session whose traits pass, or a number below 0. */
export function findBeside(
  corpus: Corpus,
  row: number,
  direction: 1 | -1,
  open: Uint8Array,
  test: (traits: Traits) => boolean = isAny,
): number {
  const { sequence } = corpus;
  const passing = corpus.markTraits(test);
  const { first, end } = corpus.unit(row);
  let at = corpus.order(row) + direction;
  const limit = direction > 0 ? Math.min(end, at + REACH) : Math.max(first - 1, at - REACH);
  // A piece after the first belongs with the row before it.
  while (at !== limit && corpus.piece(sequence[direction > 0 ? at : at + 1] as number) > 1) at += direction;
  for (; at !== limit; at += direction) {
    const other = sequence[at] as number;
    if (passing[corpus.traitsNumber(other)] !== 0 && open[other] !== 0) return other;
  }
  return NONE;
}

/** The prompt that opens a row's exchange, if that is another entry. */
export function promptOf(corpus: Corpus, row: number, open: Uint8Array): number | undefined {
  const first = corpus.sequence[corpus.exchangeStart(row)] as number;
  const isOther = corpus.step(row) >= Math.max(1, corpus.piece(row));
  return isOther && open[first] && isTalk(corpus.traits(first)) ? first : undefined;
}

/** The row that says how an exchange ended: its closing reply, or else its first row. A commit speaks for itself. */
export function outcomeOf(corpus: Corpus, first: number): number {
  const isClosing = (row: number): boolean => roleOf(corpus, row) === 'reply' && corpus.piece(row) <= 1;
  return corpus.exchangeRows(first).findLast(isClosing) ?? first;
}

/** The turns that lend their words to a turn: the two messages on either side, its prompt, and an error that it follows. */
export function contextOf(corpus: Corpus, row: number, open: Uint8Array): Context {
  const context: Context = { rows: [], weights: [] };
  const role = roleOf(corpus, row);
  const cause = role === 'reply' || role === 'narration' ? findBeside(corpus, row, -1, open, isNoRunCommand) : NONE;
  if (cause >= 0 && roleOf(corpus, cause) === 'error') lend(context, cause, WEIGHTS.errorBefore);
  const before = findBeside(corpus, row, -1, open, isTalk);
  if (before >= 0) {
    lend(context, before, weighTurnBefore(corpus, before));
    lend(context, findBeside(corpus, before, -1, open, isTalk), WEIGHTS.secondBefore);
  }
  const after = findBeside(corpus, row, 1, open, isTalk);
  if (after >= 0) {
    lend(context, after, WEIGHTS.turnAfter);
    lend(context, findBeside(corpus, after, 1, open, isTalk), WEIGHTS.turnAfter);
  }
  const prompt = promptOf(corpus, row, open);
  if (prompt !== undefined) lend(context, prompt, weighTurnBefore(corpus, prompt));
  return context;
}

function lend({ rows, weights }: Context, row: number, weight: number): void {
  if (row < 0) return;
  const at = rows.indexOf(row);
  if (at >= 0) weights[at] = Math.max(weight, weights[at] as number);
  else weights[rows.push(row) - 1] = weight;
}

const weighTurnBefore = (corpus: Corpus, row: number): number =>
  corpus.cues(row) & ASKS ? WEIGHTS.questionBefore : WEIGHTS.turnBefore;

/** The turns that respond to a turn, and so may answer a query without holding a word of it. */
export function responsesTo(corpus: Corpus, row: number, open: Uint8Array): number[] {
  const role = roleOf(corpus, row);
  if (role !== 'error' && !ROLES[role].isTalk) return [];
  // The agent often says what it will do before it answers a prompt.
  const outcome = promptOf(corpus, row, open) === undefined && ROLES[role].isPersons ? outcomeOf(corpus, row) : row;
  const responses = outcome !== row && open[outcome] ? [outcome] : [];
  const next = role === 'error' ? findBeside(corpus, row, 1, open, isWords) : NONE;
  if (next >= 0 && roleOf(corpus, next) === 'narration') responses.push(next);
  const message = findBeside(corpus, row, 1, open, isTalk);
  return message < 0 || corpus.cues(message) & IS_CHORE ? responses : [...responses, message];
}
