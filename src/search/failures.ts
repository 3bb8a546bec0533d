// Where a failure was met before, and whether a session got past it.
import type { Role } from '../contract/roles.ts';
import type { Corpus } from '../index/corpus.ts';
import { failureKey } from '../index/keys.ts';
import { isResultOf } from '../sessions/exchange.ts';
import { isOfPlace, isOfTest, lastingWords, type Symptom } from '../sessions/symptoms.ts';
import { linksOf } from './links.ts';
import type { RowTest } from './types.ts';

/** Only the latest so many times that a failure was met are followed up, each for so many rows. */
export const MOST_OCCURRENCES = 30;
const REACH = 120;

const roleOf = (corpus: Corpus, row: number): Role => corpus.traits(row).role;
const isCommand = (corpus: Corpus, row: number): boolean => ['command', 'look'].includes(roleOf(corpus, row));

/** The errors and pasted failures that have a signature, the latest first. */
export const findOccurrences = (corpus: Corpus, signature: string, passes: RowTest): number[] =>
  corpus
    .rowsWithKey(failureKey(signature))
    .filter(passes)
    .reverse()
    .sort((a, b) => corpus.time(b) - corpus.time(a) || 0);

/** The rows that follow one in its session. */
export function rowsAfter(corpus: Corpus, row: number): number[] {
  const start = corpus.order(row) + 1;
  return [...corpus.sequence.subarray(start, Math.min(corpus.unit(row).end, start + REACH))];
}

/**
 * The command with which a session got past a failure: the first one like the failed command to succeed, unless the
 * failure came again before it. For a failure that the person pasted, any command will do, or a reply after edits.
 * A subagent's command is not stored, so only such a reply ends its failure.
 */
export function findEnding(corpus: Corpus, failure: number, occurrences: number[]): number | undefined {
  const failed = findFailedCommand(corpus, failure);
  const words = failed === undefined ? undefined : wordsOfCommand(corpus, failed);
  // That files can be looked at shows nothing, unless a look was what failed.
  const failedRole = failed === undefined ? 'command' : roleOf(corpus, failed);
  const isPasted = roleOf(corpus, failure) !== 'error';
  const later = rowsAfter(corpus, failure);
  for (const [at, row] of later.entries()) {
    if (occurrences.includes(row)) return undefined;
    const role = roleOf(corpus, row);
    if (!words && role === 'reply' && linksOf(corpus, row).files) return row;
    if (!isCommand(corpus, row) || corpus.stored(row).exitCode) continue;
    // A pipe hides the exit code of a command that failed.
    if (roleOf(corpus, later[at + 1] ?? row) === 'error') continue;
    if (role === failedRole && (words ? areAlike(words, wordsOfCommand(corpus, row)) : isPasted)) return row;
  }
  return undefined;
}

function findFailedCommand(corpus: Corpus, failure: number): number | undefined {
  if (roleOf(corpus, failure) !== 'error') return undefined;
  const { id } = corpus.stored(failure);
  const place = corpus.order(failure);
  return corpus.sequence
    .subarray(Math.max(corpus.exchangeStart(failure), place - REACH), place)
    .findLast((row) => isCommand(corpus, row) && isResultOf(id, corpus.stored(row).id));
}

// What stands in quotes or after a pipe differs from one try to the next.
function wordsOfCommand(corpus: Corpus, row: number): string[] {
  const bare = corpus.stored(row).content.replace(/"[^"]*"?|'[^']*'?|(?:\||<<).*/gs, '');
  return [...new Set(lastingWords(bare.replace(/[/\\\d]/g, ' ')))];
}

// They share half of the shorter one's words, or ask the same of another program, as `npm test` and `pnpm test` do.
function areAlike(failed: string[], other: string[]): boolean {
  const shared = failed.filter((word) => other.includes(word)).length;
  if (shared >= Math.min(2, failed.length) && shared * 2 >= Math.min(failed.length, other.length)) return true;
  return failed.length > 1 && failed.slice(1).join() === other.slice(1).join();
}

/** A failure that sessions met and got past. */
export interface Solved {
  symptom: Symptom;
  /** The latest first. */
  occurrences: number[];
  /** Each time that a session got past it: the rows of the failure and of its ending. */
  endings: [failure: number, ending: number][];
  /** How many sessions met it, and how many of those got past it. */
  met: number;
  solved: number;
}

export const countSessions = (corpus: Corpus, rows: number[]): number =>
  new Set(rows.map((row) => corpus.provenance(row).session)).size;

/** What the rows that pass know of a symptom, if any session got past it. */
export function findSolved(corpus: Corpus, symptom: Symptom, passes: RowTest): Solved | undefined {
  const occurrences = findOccurrences(corpus, symptom.signature, passes);
  const latest = occurrences.slice(0, MOST_OCCURRENCES);
  const endings = latest.flatMap((row): Solved['endings'] => {
    const ending = findEnding(corpus, row, latest);
    return ending === undefined ? [] : [[row, ending]];
  });
  const solved = countSessions(
    corpus,
    endings.map(([row]) => row),
  );
  return solved ? { symptom, occurrences, endings, met: countSessions(corpus, occurrences), solved } : undefined;
}

/**
 * Whether a failure is an everyday part of changing code, for which memory has nothing to add: a test's own verdict,
 * or a remark on a place in the code that mostly came while the agent was editing.
 */
export function isWorkUnderWay(corpus: Corpus, { symptom, occurrences }: Solved): boolean {
  if (isOfTest(symptom)) return true;
  const latest = isOfPlace(symptom) ? occurrences.slice(0, MOST_OCCURRENCES) : [];
  const amidEdits = latest.filter((row) => roleOf(corpus, row) === 'error' && linksOf(corpus, row).files);
  return amidEdits.length * 2 > latest.length;
}
