import type { Corpus } from '../../index/corpus.ts';
import { createFilter, type RowTest } from '../filter.ts';
import type { Matches } from '../matches.ts';
import type { Search } from '../request.ts';
import type { Searcher } from '../searcher.ts';
import { WEIGHTS } from '../weights.ts';
import { listBestFirst } from './best-first.ts';
import { responsesTo } from './context.ts';
import { breakTie, computeFinalScores } from './standing.ts';

/** The rows for the second pass: the best of the first that pass the filters, and the turns that respond to the very best. */
export function shortlistFor(searcher: Searcher, search: Search, first: Matches, passes: RowTest): number[] {
  const { corpus } = searcher;
  const { filters } = search;
  const { rows } = first.scored;
  // Saved memories have a shortlist of their own, so that a long history cannot crowd them out.
  const { final, saved: savedPlaces } = computeFinalScores(corpus, first, passes);
  const savedRows = Int32Array.from(savedPlaces, (at) => rows[at] as number);
  const saved = best(corpus, savedRows, new Float64Array(savedPlaces.map((at) => final[at] as number)), search);
  for (const at of savedPlaces) final[at] = 0;
  const others = best(corpus, rows, final, search);
  // A search for replies alone still finds a reply by its question.
  const ofAnyType = filters.type.length
    ? best(
        corpus,
        rows,
        computeFinalScores(corpus, first, createFilter(searcher, { ...filters, type: [] })).final,
        search,
      )
    : others;
  const open = searcher.openRows(filters.session);
  const responses = ofAnyType.slice(0, WEIGHTS.leaders).flatMap((row) => responsesTo(corpus, row, open));
  return [...new Set([...others, ...saved, ...responses.filter(passes)])];
}

// A few hundred rows, best first, or more where that is needed to fill a long list within its cap on each session.
function best(corpus: Corpus, rows: Int32Array, scores: Float64Array, { limit, perSession }: Search): number[] {
  const chosen: number[] = [];
  const bySession = new Map<string | undefined, number>();
  let showable = 0;
  for (const at of listBestFirst(scores, (a, b) => breakTie(corpus, rows[a] as number, rows[b] as number))) {
    const row = rows[at] as number;
    const { session } = corpus.provenance(row);
    const count = corpus.traits(row).kind === 'turn' ? (bySession.get(session) ?? 0) + 1 : 0;
    if (count) bySession.set(session, count);
    if (count > perSession * WEIGHTS.shortlistPerSession) continue;
    if (count <= perSession) showable++;
    if (chosen.push(row) >= WEIGHTS.shortlist && showable >= limit * WEIGHTS.shortlistPerPlace) break;
  }
  return chosen;
}
