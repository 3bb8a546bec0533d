// Orders the person's remarks so that the first few hundred show as many different habits as they can.

import { basename } from 'node:path';
import TinyQueue from 'tinyqueue';
import type { Corpus } from '../index/corpus.ts';
import { onlyLooks } from '../sessions/commands.ts';
import { splitCommands } from '../text/shell.ts';
import { isDirective, type Remark } from './remarks.ts';

const GATHER = {
  /** Two words make a pair if no more than this many telling words apart, in either order. */
  pairReach: 2,
  /** What a pair is still worth each time that it has been shown. A second quote helps to word a rule. */
  shownAgain: 0.3,
  /** The bytes that a quote costs beside its text. A long one is charged more than in proportion: it is mostly about its task. */
  overhead: 50,
  lengthPower: 1.5,
  // Factors: said in refusing a tool call, and worded as a demand or a ban.
  refusal: 1.5,
  directive: 1.25,
  /** The factor for a session's first prompt, which sets a task and corrects nothing. */
  opening: 0.6,
};

interface Ranked {
  remark: Remark;
  pairs: string[];
  factor: number;
  score: number;
}

/**
 * The remarks that may show a habit, best first. A remark is worth the pairs of its words that were also said in other
 * sessions and have not been shown yet. Words that were typed to refuse a tool call count even if they were said once.
 */
export function* rankRemarks(corpus: Corpus, remarks: Remark[]): Generator<Remark> {
  const ranked = remarks.map((remark) => ({
    remark,
    pairs: pairsOf(remark),
    factor: factorOf(corpus, remark),
    score: 0,
  }));
  const worth = weighPairs(corpus, ranked);
  const scoreOf = ({ pairs, factor }: Ranked): number =>
    factor * pairs.reduce((sum, pair) => sum + (worth.get(pair) ?? 0), 0);
  for (const each of ranked) each.score = scoreOf(each);
  const isBetter = (a: Ranked, b: Ranked): number =>
    b.score - a.score || b.remark.time - a.remark.time || corpus.order(a.remark.row) - corpus.order(b.remark.row);
  const queue = new TinyQueue(
    ranked.filter(({ score }) => score > 0),
    isBetter,
  );
  const shown = new Set<string>();
  for (let best = queue.pop(); best; best = queue.pop()) {
    const wording = best.remark.stems.join(' ');
    if (shown.has(wording)) continue;
    // Scores only fall, so the head of the queue is the best remark if its own score still holds.
    const score = scoreOf(best);
    if (score < best.score) {
      queue.push({ ...best, score });
      continue;
    }
    shown.add(wording);
    for (const pair of best.pairs) worth.set(pair, (worth.get(pair) ?? 0) * GATHER.shownAgain);
    yield best.remark;
  }
}

function pairsOf({ stems }: Remark): string[] {
  const pairs = stems.flatMap((stem, at) =>
    stems
      .slice(at + 1, at + 1 + GATHER.pairReach)
      .flatMap((other) => (other === stem ? [] : [stem, other].sort().join(' '))),
  );
  return [...new Set(pairs)];
}

function weighPairs(corpus: Corpus, ranked: Ranked[]): Map<string, number> {
  const sessions = new Map<string, Set<string>>();
  for (const { remark, pairs } of ranked) {
    for (const pair of pairs) sessions.set(pair, (sessions.get(pair) ?? new Set<string>()).add(remark.session));
  }
  const worth = new Map([...sessions].map(([pair, { size }]) => [pair, Math.log(size)]));
  for (const { remark, pairs } of ranked) {
    if (!isRefusal(corpus, remark.row)) continue;
    // All its pairs together are worth one that was said twice.
    for (const pair of pairs) worth.set(pair, worth.get(pair) || Math.LN2 / pairs.length);
  }
  return worth;
}

function factorOf(corpus: Corpus, { row, text, parts }: Remark): number {
  const signs = [
    isRefusal(corpus, row) && GATHER.refusal,
    isDirective(text) && GATHER.directive,
    exchangeBefore(corpus, row).length === 0 && GATHER.opening,
  ];
  const factor = signs.reduce<number>((product, sign) => product * (sign || 1), 1);
  // The longer a prompt, the more of it is pasted or about its own task.
  return factor / Math.sqrt(parts) / (text.length + GATHER.overhead) ** GATHER.lengthPower;
}

/** The rows of the exchange that a prompt follows. There are none at the start of a session. */
function exchangeBefore(corpus: Corpus, row: number): number[] {
  const place = corpus.exchangeStart(row);
  if (place === corpus.unit(row).first) return [];
  const last = corpus.rowAt(place - 1);
  return corpus.provenance(last).session === corpus.provenance(row).session ? [...corpus.exchangeRows(last)] : [];
}

function isRefusal(corpus: Corpus, row: number): boolean {
  const last = exchangeBefore(corpus, row).at(-1);
  return last !== undefined && corpus.traits(last).role === 'refused';
}

/** What a prompt came after, such as `git commit`, `edits` or `a refused gh pr create`. */
export function nameStepBefore(corpus: Corpus, row: number): string {
  const rows = exchangeBefore(corpus, row);
  const [first] = rows;
  if (first === undefined) return 'the start of a session';
  const refused = isRefusal(corpus, row);
  const last = rows.findLast((each) => corpus.traits(each).role === (refused ? 'refused' : 'command'));
  const command = last === undefined ? undefined : nameCommand(corpus.stored(last).content);
  if (refused) return `a refused ${command ?? 'command'}`;
  return command ?? (corpus.stored(first).files ? 'edits' : 'a reply');
}

// The program and its subcommands. Of a chain, the last that does more than look.
function nameCommand(line: string): string | undefined {
  const words = splitCommands(line).findLast((each) => !onlyLooks(each.slice(0, 2).join(' '))) ?? [];
  const [program = '', ...rest] = words;
  return /^[\w.-]{1,30}(?: [a-z][a-z:-]{0,19}(?= |$)){0,2}/.exec([basename(program), ...rest].join(' '))?.[0];
}
