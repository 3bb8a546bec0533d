import TinyQueue from 'tinyqueue';
import type { Corpus } from '../../index/corpus.ts';
import type { Index } from '../../index/open.ts';
import { WEIGHTS } from '../../tuning/weights.ts';
import { filterOf, openRows } from '../filter.ts';
import type { Matches } from '../matches.ts';
import type { Search } from '../request.ts';
import { responsesTo } from './context.ts';
import { type Standing, standingOf } from './standing.ts';

/** The rows for the second pass: the best of the first that pass the filters, and the turns that respond to the very best. */
export function shortlistFor(index: Index, search: Search, first: Matches): number[] {
  const { corpus } = index;
  const { filters } = search;
  const passes = filterOf(index, filters);
  const standing = standingOf(corpus, { ...first, floor: 0 }, passes);
  // Saved memories have a shortlist of their own, so that a long history cannot crowd them out.
  const isSaved = (row: number): boolean => corpus.facet(row).role === 'saved';
  const saved = best(corpus, { ...standing, rows: standing.rows.filter(isSaved) }, search);
  const others = best(corpus, { ...standing, rows: standing.rows.filter((row) => !isSaved(row)) }, search);
  // A search for replies alone still finds a reply by its question.
  const ofAnyType = filters.type.length
    ? best(corpus, standingOf(corpus, { ...first, floor: 0 }, filterOf(index, { ...filters, type: [] })), search)
    : others;
  const open = openRows(index, filters.session);
  const responses = ofAnyType.slice(0, WEIGHTS.leaders).flatMap((row) => responsesTo(corpus, row, open));
  return [...new Set([...others, ...saved, ...responses.filter(passes)])];
}

// A few hundred rows, best first, or more where that is needed to fill a long list within its cap on each session.
function best(corpus: Corpus, { rows, compare }: Standing, { limit, perSession }: Search): number[] {
  const queue = new TinyQueue(rows, compare);
  const chosen: number[] = [];
  const bySession = new Map<string | undefined, number>();
  let showable = 0;
  while (queue.length && (chosen.length < WEIGHTS.shortlist || showable < limit * WEIGHTS.shortlistPerPlace)) {
    const row = queue.pop() as number;
    const { kind, session } = corpus.facet(row);
    const count = kind === 'turn' ? (bySession.get(session) ?? 0) + 1 : 0;
    if (count) bySession.set(session, count);
    if (count > perSession * WEIGHTS.shortlistPerSession) continue;
    if (count <= perSession) showable++;
    chosen.push(row);
  }
  return chosen;
}
