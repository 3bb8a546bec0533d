// The failures that come back across sessions, each with what explained or ended it.
import { VISIBLE } from '../index/corpus.ts';
import { failureKey } from '../index/keys.ts';
import { countSessions, findOccurrences, findSolved, isWorkUnderWay, type Solved } from '../search/failures.ts';
import { idOfRow } from '../search/memory-of.ts';
import { outcomeOf } from '../search/ranking/context.ts';
import { checkSearch, LARGEST_LIMIT } from '../search/request.ts';
import { rank } from '../search/search.ts';
import type { Searcher } from '../search/searcher.ts';
import { endOf, findSymptoms } from '../sessions/symptoms.ts';
import { dayOrNull } from '../text/display.ts';
import { createSpotFinder, snippetOf } from '../text/snippet.ts';
import type { Rule } from './active.ts';
import { testOutput } from './match.ts';

const MOST_FAILURES = 4;
const QUOTED_CHARACTERS = 130;

export interface RecurringFailure {
  /** The latest error or prompt that holds it. */
  id: string;
  quote: string;
  /** In how many sessions it came, and the last day on which it did. */
  sessions: number;
  last: string | null;
  /** What explained or ended it. */
  ended_by: { id: string; quote: string };
}

/** Those met in most sessions, without the ones that a rule cites or names. @internal */
export async function listRecurring(searcher: Searcher, rules: Rule[]): Promise<RecurringFailure[]> {
  const { corpus } = searcher;
  const cited = new Set(rules.flatMap(({ evidence }) => evidence));
  const named = rules.flatMap(({ when }) => (when === 'always' ? [] : (when.errors ?? [])));
  const failures: RecurringFailure[] = [];
  for (const solved of findRepeated(searcher)) {
    const { symptom, occurrences, met } = solved;
    if (named.some(testOutput(symptom.line)) || occurrences.some((row) => cited.has(corpus.entryId(row)))) continue;
    const ending = await quoteEnding(searcher, solved);
    const [latest] = occurrences;
    if (!ending || latest === undefined || cited.has(ending.id)) continue;
    failures.push({
      id: corpus.entryId(latest),
      quote: endOf(symptom, QUOTED_CHARACTERS),
      sessions: met,
      last: dayOrNull(corpus.time(latest)),
      ended_by: ending,
    });
    if (failures.length === MOST_FAILURES) break;
  }
  return failures;
}

// The best of what was said or run between the failure and its ending, or in the reply that closed that exchange.
async function quoteEnding(
  searcher: Searcher,
  { symptom, endings }: Solved,
): Promise<RecurringFailure['ended_by'] | undefined> {
  const { corpus } = searcher;
  const { hits, sought } = await rank(searcher, checkSearch({ error: symptom.line, limit: LARGEST_LIMIT }), 0);
  const leadsToEnding = (row: number): boolean =>
    corpus.traits(row).role !== 'error' &&
    endings.some(
      ([failure, ending]) =>
        (corpus.order(row) > corpus.order(failure) && corpus.order(row) <= corpus.order(ending)) ||
        (row === outcomeOf(corpus, ending) && corpus.order(row) > corpus.order(ending)),
    );
  const row = hits.map((hit) => hit.row).find(leadsToEnding) ?? endings[0]?.[1];
  if (row === undefined) return undefined;
  const { content } = corpus.stored(row);
  return {
    id: idOfRow(corpus, row),
    quote: snippetOf(content, createSpotFinder([sought])(content), QUOTED_CHARACTERS),
  };
}

function* findRepeated({ corpus }: Searcher): Generator<Solved> {
  const counts = (row: number): boolean => corpus.visibility[row] === VISIBLE && !corpus.unit(row).isAutomated;
  const prefix = failureKey('');
  const repeated = corpus
    .keys(prefix)
    .map((key) => findOccurrences(corpus, key.slice(prefix.length), counts))
    .map((rows) => ({ rows, sessions: countSessions(corpus, rows), latest: rows[0] ?? 0 }))
    .filter(({ sessions }) => sessions > 1)
    .sort((a, b) => b.sessions - a.sessions || corpus.time(b.latest) - corpus.time(a.latest) || 0);
  // One failure has several symptoms. The first of its latest output that is as frequent stands for it.
  const told = new Set<number>();
  for (const { rows, sessions, latest } of repeated) {
    if (rows.some((row) => told.has(row))) continue;
    const solved = findSymptoms(corpus.stored(latest).content)
      .flatMap((symptom) => findSolved(corpus, symptom, counts) ?? [])
      .find((each) => each.met === sessions && !isWorkUnderWay(corpus, each));
    if (!solved) continue;
    for (const row of solved.occurrences) told.add(row);
    yield solved;
  }
}
