import { type ErrorBody, errorBody, RecallError } from '../contract/errors.ts';
import type { Index } from '../index/open.ts';
import { type Sought, snippetOf, spotsOf } from '../text/snippet.ts';
import { RANKING_VERSION } from '../tuning/weights.ts';
import { filterOf, type RowTest } from './filter.ts';
import { hintFor } from './hint.ts';
import { matchesOf } from './matches.ts';
import { memoryOf } from './memory-of.ts';
import { pick } from './ranking/pick.ts';
import { standingOf } from './ranking/standing.ts';
import { withSuccessors } from './ranking/successors.ts';
import type { Search } from './request.ts';
import type { Advice, Answer, Match, Score } from './types.ts';

const SNIPPET_CHARACTERS = 240;

export interface Hit {
  row: number;
  rank: number;
  score: Score;
  match: Match;
}

/** A search's list, before any text is read. */
export interface Ranked {
  hits: Hit[];
  sought: Sought;
  advice: Advice;
}

/** `floor`, if given, takes the place of the usual share of the best score under which a hit is dropped. */
export async function rank(index: Index, search: Search, floor?: number): Promise<Ranked> {
  const matches = await matchesOf(index, search);
  matches.floor = floor ?? matches.floor;
  const passes = filterOf(index, search.filters);
  const standing = standingOf(index.corpus, matches, passes);
  // Tags and paths say what a memory is about, as words do, and a successor may say it differently.
  const mayFollow = (): RowTest => filterOf(index, { ...search.filters, tags: [], specific_tags: [], paths: [] });
  const places = withSuccessors(index.corpus, pick(index.corpus, standing, passes, search), standing, mayFollow);
  const hits = places.slice(0, search.limit).map(({ row, scored }, at): Hit => {
    const ownMatch = matches.phrases.has(scored) ? 'phrase' : matches.match;
    const match = matches.score[scored] && passes(scored) ? ownMatch : 'related';
    return { row, rank: at + 1, score: standing.scoreOf(scored), match };
  });
  const hint = hits.length ? {} : { hint: hintFor(index, search, matches) };
  return { hits, sought: matches.sought, advice: { ...matches.advice, ...hint } };
}

export async function answer(index: Index, search: Search): Promise<Answer> {
  const { hits, sought, advice } = await rank(index, search);
  const results = hits.map(({ row, ...hit }) => {
    const memory = memoryOf(index, row);
    return {
      ...memory,
      ...hit,
      snippet: snippetOf(memory.content, spotsOf(memory.content, sought), SNIPPET_CHARACTERS),
    };
  });
  return { ranking_version: RANKING_VERSION, results, ...advice };
}

/** Runs one of several searches. A bad value in it is its own result, and does not stop the others. */
export async function settle<T>(
  run: () => Promise<T>,
): Promise<{ ok: true; data: T } | { ok: false; error: ErrorBody }> {
  try {
    return { ok: true, data: await run() };
  } catch (error) {
    if (error instanceof RecallError) return { ok: false, error: errorBody(error) };
    throw error;
  }
}
