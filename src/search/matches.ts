import type { Index } from '../index/open.ts';
import type { Sought } from '../text/snippet.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { WEIGHTS } from '../tuning/weights.ts';
import { openRows } from './filter.ts';
import { projectPath, rowsAbout } from './paths.ts';
import { readQuery } from './ranking/concepts.ts';
import { Lexicon } from './ranking/lexicon.ts';
import { rowsIn } from './ranking/occurrences.ts';
import { nearness, type Period, periodIn } from './ranking/period.ts';
import { type Relevance, relevanceOf } from './ranking/relevance.ts';
import type { Search } from './request.ts';
import type { Advice, Match } from './types.ts';

/** The rows that match a query, before any filter. */
export interface Matches extends Omit<Relevance, 'words'> {
  /** How a row that is no phrase matched. */
  match: Match;
  phrases: Set<number>;
  /** The share of the best score under which a row is dropped. */
  floor: number;
  sought: Sought;
  advice: Advice;
}

export async function matchesOf(index: Index, search: Search): Promise<Matches> {
  const open = openRows(index, search.filters.session);
  if (!search.query) return byPath(index, search.filters.paths, open);
  return search.literal ? byLiteral(index, search.query, open) : byWords(index, search.query, open);
}

async function byWords({ corpus }: Index, query: string, open: Uint8Array): Promise<Matches> {
  const period = await periodIn(query);
  const lexicon = Lexicon.of(corpus, open);
  const { concepts, phrase, missing, respelled } = await readQuery(query, lexicon, period?.span);
  const { words, ...relevance } = relevanceOf(corpus, concepts);
  if (period) liftPeriod(relevance, period, corpus.columns.time, isOnlyDate(query, period) ? open : undefined);
  const advice = { missing_terms: missing, ...(Object.keys(respelled).length ? { respelled } : {}) };
  // What a date lifts must not push the rest under the floor: a date is no filter.
  const floor = WEIGHTS.floor / (period ? 1 + WEIGHTS.date : 1);
  return { ...relevance, floor, match: 'terms', phrases: new Set(rowsIn(phrase)), sought: { words }, advice };
}

const isOnlyDate = (query: string, { span }: Period): boolean =>
  tokenize(query).every(({ word, start }) => (start >= span[0] && start < span[1]) || isStopWord(word));

// For a query that names nothing but a time ("what did we do last week"), every `open` row of that time matches.
function liftPeriod(
  { rows, score }: Omit<Relevance, 'words'>,
  period: Period,
  time: Float64Array,
  open?: Uint8Array,
): void {
  const best = rows.reduce((most, row) => Math.max(most, score[row] as number), 0) || 1;
  open?.forEach((isOpen, row) => {
    if (!isOpen || nearness(period, time[row] as number) < 1) return;
    if (score[row] === 0) rows.push(row);
    score[row] = best;
  });
  for (const row of rows) (score[row] as number) *= 1 + WEIGHTS.date * nearness(period, time[row] as number);
}

function byLiteral({ corpus }: Index, literal: string, open: Uint8Array): Matches {
  const scores = new Map<number, number>();
  for (const row of corpus.rowsNear(literal)) {
    if (!open[row]) continue;
    const { content, title = '' } = corpus.stored(row);
    const count = content.split(literal).length - 1 + Number(title.includes(literal));
    if (count) scores.set(row, count / (count + WEIGHTS.saturation));
  }
  return { ...dense(scores, corpus.size), match: 'literal', sought: { words: new Map(), literal } };
}

function byPath(index: Index, paths: string[], open: Uint8Array): Matches {
  const sought = { words: new Map(), literal: projectPath(paths[0] ?? '', index.project) };
  return { ...dense(rowsAbout(index, paths, open), index.corpus.size), match: 'terms', sought };
}

function dense(scores: Map<number, number>, size: number): Omit<Matches, 'match' | 'sought'> {
  const score = new Float64Array(size);
  for (const [row, value] of scores) score[row] = value;
  const covered = new Float64Array(size).fill(1);
  return { rows: [...scores.keys()], score, covered, floor: 0, phrases: new Set(), advice: { missing_terms: [] } };
}
