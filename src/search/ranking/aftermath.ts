// In a search by a failure's output, what followed the same failure goes before what only shares its words.
import { ROLES } from '../../contract/roles.ts';
import type { Corpus } from '../../index/corpus.ts';
import { findSymptoms, isOfTest } from '../../sessions/symptoms.ts';
import { EXPLAINS } from '../../text/cues.ts';
import { findEnding, findOccurrences, MOST_OCCURRENCES, rowsAfter } from '../failures.ts';
import { landedCommits } from '../links.ts';
import type { Search } from '../request.ts';
import type { Searcher } from '../searcher.ts';
import { AFTERMATH } from '../weights.ts';
import { rarity } from './bm25.ts';
import { outcomeOf } from './context.ts';
import { scoresFrom } from './first-pass.ts';
import type { Matches } from './matches.ts';

/** Earlier failures, each with how like the output it is, and the rows that followed them, each with its tie. */
interface Aftermath {
  failures: Map<number, number>;
  ties: Map<number, number>;
}

/** The first pass's matches, scored for a search by `error`, or nothing if no earlier failure is like it. */
export function liftAftermath(searcher: Searcher, { error, filters }: Search, matches: Matches): Matches | undefined {
  // The other filters come later, so a search for commits alone still finds one by the failure that it ended.
  const aftermath = findAftermath(searcher.corpus, error, searcher.openRows(filters.session), matches);
  return aftermath.failures.size ? scoreAftermath(searcher, matches, aftermath) : undefined;
}

function findAftermath(corpus: Corpus, error: string, open: Uint8Array, matches: Matches): Aftermath {
  const likeness = new Map<number, number>();
  for (const symptom of findSymptoms(error)) {
    const rows = findOccurrences(corpus, symptom.signature, (row) => open[row] === 1);
    for (const row of rows) raise(likeness, row, isOfTest(symptom) ? AFTERMATH.ofTest : 1);
  }
  // Where no failure is the same, errors in much the same words may still be of its kind.
  for (const row of likeness.size ? [] : matches.rows) {
    const share = corpus.traits(row).role === 'error' ? matches.share(row) : 0;
    if (share >= AFTERMATH.leastShare) likeness.set(row, share * AFTERMATH.otherSignature);
  }
  const best = [...likeness].sort(([a, ofA], [b, ofB]) => ofB - ofA || corpus.time(b) - corpus.time(a) || 0);
  const failures = new Map(best.slice(0, MOST_OCCURRENCES));
  const ties = new Map<number, number>();
  for (const [failure, like] of failures) {
    const repeats = rowsAfter(corpus, failure).filter((row) => (likeness.get(row) ?? 0) >= like);
    const weight = like * (repeats.length ? AFTERMATH.cameBack : 1);
    for (const [row, tie] of listTies(corpus, failure, findEnding(corpus, failure, repeats))) {
      if (open[row] && tie * weight >= AFTERMATH.least) raise(ties, row, tie * weight);
    }
  }
  return { failures, ties };
}

function raise(values: Map<number, number>, row: number, value: number): void {
  values.set(row, Math.max(values.get(row) ?? 0, value));
}

function listTies(corpus: Corpus, failure: number, ending: number | undefined): Map<number, number> {
  const later = rowsAfter(corpus, failure);
  const messages = later.filter((row) => ROLES[corpus.traits(row).role].isTalk);
  const remarks = later.filter((row) => ['narration', 'finding'].includes(corpus.traits(row).role));
  const ties = new Map<number, number>();
  for (const rows of [messages, remarks])
    for (const [at, row] of rows.entries()) ties.set(row, AFTERMATH.nextMessage ** at);
  for (const row of [failure, ending ?? failure]) {
    const closing = outcomeOf(corpus, row);
    const outcomes = [...(corpus.order(closing) > corpus.order(row) ? [closing] : []), ...landedCommits(corpus, row)];
    for (const outcome of outcomes) raise(ties, outcome, AFTERMATH.outcome);
  }
  if (ending !== undefined) {
    const before = remarks.filter((row) => corpus.order(row) < corpus.order(ending)).length;
    for (const row of [ending, ...remarks.slice(Math.max(0, before - 1), before + 1)])
      raise(ties, row, AFTERMATH.ending);
  }
  for (const row of remarks) if (!(corpus.cues(row) & EXPLAINS)) ties.set(row, (ties.get(row) ?? 0) * AFTERMATH.remark);
  return ties;
}

// Scores each row by its tie to an earlier failure, and by the words that it shares with the output.
function scoreAftermath({ corpus, statistics }: Searcher, matches: Matches, { failures, ties }: Aftermath): Matches {
  // An output has many everyday words, and a long text holds some of them by chance.
  const wordsOf = (row: number): number =>
    (matches.scoreOf(row) * (corpus.cues(row) & EXPLAINS ? AFTERMATH.explanation : 1)) /
    Math.sqrt(1 + corpus.wordCount(row) / AFTERMATH.longText);
  const others = [...new Set([...matches.rows, ...ties.keys()])].filter((row) => !failures.has(row));
  const bestOf = (rows: number[]): number => rows.reduce((most, row) => Math.max(most, wordsOf(row)), 0);
  // Words count in full only if they are much of what the failure holds, and say as much as one rare word does.
  const enough = Math.max(bestOf([...failures.keys()]) * AFTERMATH.enoughWords, rarity(1, statistics.rowCount));
  const bestWords = Math.max(bestOf(others), enough);
  const scored = others.map((row): [number, number] => {
    const words = wordsOf(row) / bestWords;
    return [row, words * AFTERMATH.wordsAlone + (ties.get(row) ?? 0) * (AFTERMATH.tieAlone + words)];
  });
  scored.sort(([a, ofA], [b, ofB]) => ofB - ofA || corpus.order(a) - corpus.order(b));

  // An agent that meets a failure ten times says much the same ten times.
  const scores = new Map<number, number>();
  const factors = new Map<string, number>();
  for (const [row, score] of scored) {
    const { kind, session, role } = corpus.facet(row);
    const factor = factors.get(`${session} ${role}`) ?? 1;
    if (kind === 'turn') factors.set(`${session} ${role}`, factor * AFTERMATH.sameVoice);
    scores.set(row, score * factor);
  }
  // Whoever asks has the output already. One earlier failure is shown as evidence, under what explains it.
  const weightOf = (row: number): number => ROLES[corpus.traits(row).role].weight;
  const best = [...scores].reduce((most, [row, score]) => Math.max(most, score * weightOf(row)), 0) || 1;
  for (const [at, [row, like]] of [...failures].entries()) {
    scores.set(row, (best * like * (at ? AFTERMATH.otherFailure : AFTERMATH.failure)) / weightOf(row));
  }
  // What followed the same failure speaks of it, even in none of its words.
  const share = (row: number): number => Math.max(matches.share(row), (ties.get(row) ?? 0) * AFTERMATH.shareOfTie);
  return { ...matches, ...scoresFrom(scores), share, phrases: new Set() };
}
