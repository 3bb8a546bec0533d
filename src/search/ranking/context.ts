// A turn is understood by the turns around it: "It is 5433." by its question, "no, drop that" by the reply before it.
import { ROLES, type Role } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import type { Traits } from '../../index/row.ts';
import { ASKS, IS_CHORE } from '../../text/cues.ts';
import { WEIGHTS } from '../weights.ts';

/** Another turn, and what a word in it counts for. */
interface Lender {
  row: number;
  weight: number;
}

/** How far to look for the next message of the conversation, in rows. */
const REACH = 400;

const NONE = -1;

const roleOf = (corpus: Corpus, row: number): Role => corpus.traits(row).role;
const isTalk = ({ role }: Traits): boolean => ROLES[role].isTalk === true;
const isNoRunCommand = ({ role }: Traits): boolean => role !== 'command' && role !== 'look';
const isWords = (traits: Traits): boolean => isTalk(traits) || traits.role === 'narration';

/** The nearest `open` row of another entry on one side of a row in its session whose traits pass, or a number below 0. */
export function findBeside(
  corpus: Corpus,
  row: number,
  direction: 1 | -1,
  open: Uint8Array,
  test: (traits: Traits) => boolean = () => true,
): number {
  const { first, end } = corpus.unit(row);
  let at = corpus.order(row) + direction;
  const limit = direction > 0 ? Math.min(end, at + REACH) : Math.max(first - 1, at - REACH);
  // A piece after the first belongs with the row before it.
  while (at !== limit && corpus.piece(corpus.rowAt(direction > 0 ? at : at + 1)) > 1) at += direction;
  for (; at !== limit; at += direction) {
    const other = corpus.rowAt(at);
    if (open[other] && test(corpus.traits(other))) return other;
  }
  return NONE;
}

/** The prompt that opens a row's exchange, if that is another entry. */
export function promptOf(corpus: Corpus, row: number, open: Uint8Array): number | undefined {
  const first = corpus.rowAt(corpus.exchangeStart(row));
  const isOther = corpus.step(row) >= Math.max(1, corpus.piece(row));
  return isOther && open[first] && isTalk(corpus.traits(first)) ? first : undefined;
}

/** The row that says how an exchange ended: its closing reply, or else its first row. A commit speaks for itself. */
export function outcomeOf(corpus: Corpus, first: number): number {
  const isClosing = (row: number): boolean => roleOf(corpus, row) === 'reply' && corpus.piece(row) <= 1;
  return corpus.exchangeRows(first).findLast(isClosing) ?? first;
}

/** The turns that lend their words to a turn: the two messages on either side, its prompt, and an error that it follows. */
export function contextOf(corpus: Corpus, row: number, open: Uint8Array): Lender[] {
  const lenders: Lender[] = [];
  function lend(other: number, weight: number): void {
    const known = lenders.find((lender) => lender.row === other);
    if (known) known.weight = Math.max(known.weight, weight);
    else if (other !== NONE) lenders.push({ row: other, weight });
  }
  const role = roleOf(corpus, row);
  const cause = role === 'reply' || role === 'narration' ? findBeside(corpus, row, -1, open, isNoRunCommand) : NONE;
  if (cause !== NONE && roleOf(corpus, cause) === 'error') lend(cause, WEIGHTS.errorBefore);
  const before = findBeside(corpus, row, -1, open, isTalk);
  if (before !== NONE) {
    lend(before, weighTurnBefore(corpus, before));
    lend(findBeside(corpus, before, -1, open, isTalk), WEIGHTS.secondBefore);
  }
  const after = findBeside(corpus, row, 1, open, isTalk);
  if (after !== NONE) {
    lend(after, WEIGHTS.turnAfter);
    lend(findBeside(corpus, after, 1, open, isTalk), WEIGHTS.turnAfter);
  }
  const prompt = promptOf(corpus, row, open);
  if (prompt !== undefined) lend(prompt, weighTurnBefore(corpus, prompt));
  return lenders;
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
  if (next !== NONE && roleOf(corpus, next) === 'narration') responses.push(next);
  const message = findBeside(corpus, row, 1, open, isTalk);
  return message === NONE || corpus.cues(message) & IS_CHORE ? responses : [...responses, message];
}
