import type { Index } from '../index/open.ts';
import { asksAboutWishes } from '../text/cues.ts';
import type { Sought } from '../text/snippet.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { WEIGHTS } from '../tuning/weights.ts';
import { openRows } from './filter.ts';
import { rowsAbout, wantedPath } from './paths.ts';
import { type Concept, readQuery } from './ranking/concepts.ts';
import { extrasOf } from './ranking/extras.ts';
import { type FirstPass, firstPass } from './ranking/first-pass.ts';
import { Lexicon } from './ranking/lexicon.ts';
import { rowsIn } from './ranking/occurrences.ts';
import { nearness, type Period, periodIn } from './ranking/period.ts';
import { secondPass } from './ranking/second-pass.ts';
import type { Search } from './request.ts';
import type { Advice, Match } from './types.ts';

/** The rows that match a query, before any filter. */
export interface Matches extends Pick<FirstPass, 'rows' | 'score' | 'share'> {
  /** How a row that is no phrase matched. */
  match: Match;
  phrases: Set<number>;
  /** The share of the best score under which a row is dropped. */
  floor: number;
  sought: Sought;
  advice: Advice;
  /** Scores a shortlist of the rows again, with more care. */
  rescore?(shortlist: number[]): Matches;
}

export async function matchesOf(index: Index, search: Search): Promise<Matches> {
  const open = openRows(index, search.filters.session);
  if (!search.query) return byPath(index, search.filters.paths, open);
  return search.literal ? byLiteral(index, search.query, open) : byWords(index, search.query, open);
}

async function byWords({ corpus }: Index, query: string, open: Uint8Array): Promise<Matches> {
  const period = await periodIn(query);
  const lexicon = Lexicon.of(corpus, open);
  const reading = await readQuery(query, lexicon, period?.span);
  const { missing, respelled } = reading;
  const { words, terms, ...first } = firstPass(corpus, reading.concepts);
  const { time } = corpus.columns;
  const matches: Matches = {
    ...first,
    // What a date lifts must not push the rest under the floor: a date is no filter.
    floor: WEIGHTS.floor / (period ? 1 + WEIGHTS.date : 1),
    match: 'terms',
    // A command that searched the files for some words says nothing about them.
    phrases: new Set(rowsIn(reading.phrase).filter((row) => corpus.facet(row).role !== 'look')),
    sought: { words },
    advice: { missing_terms: missing, ...(Object.keys(respelled).length ? { respelled } : {}) },
  };
  if (period && isOnlyDate(query, period))
    return liftPeriod(withWholePeriod(matches, period, time, open), period, time);

  function rescore(shortlist: number[]): Matches {
    const extrasIn = (rows: Uint8Array): Concept[] => extrasOf(reading, lexicon, rows);
    const scores = secondPass(corpus, {
      shortlist,
      terms,
      extrasIn,
      open,
      isAboutWishes: asksAboutWishes(query),
    });
    return liftPeriod({ ...matches, ...dense(scores, corpus.size) }, period, time);
  }
  return { ...liftPeriod(matches, period, time), rescore };
}

const isOnlyDate = (query: string, { span }: Period): boolean =>
  tokenize(query).every(({ word, start }) => (start >= span[0] && start < span[1]) || isStopWord(word));

// For a query that names nothing but a time ("what did we do last week"), every `open` row of that time matches.
function withWholePeriod(matches: Matches, period: Period, time: Float64Array, open: Uint8Array): Matches {
  const { rows, score } = matches;
  const best = rows.reduce((most, row) => Math.max(most, score[row] as number), 0) || 1;
  open.forEach((isOpen, row) => {
    if (!isOpen || nearness(period, time[row] as number) < 1) return;
    if (score[row] === 0) rows.push(row);
    score[row] = best;
  });
  return matches;
}

function liftPeriod(matches: Matches, period: Period | undefined, time: Float64Array): Matches {
  const { rows, score } = matches;
  if (period)
    for (const row of rows) (score[row] as number) *= 1 + WEIGHTS.date * nearness(period, time[row] as number);
  return matches;
}

function byLiteral({ corpus }: Index, literal: string, open: Uint8Array): Matches {
  const scores = new Map<number, number>();
  for (const row of corpus.rowsNear(literal)) {
    if (!open[row]) continue;
    const { content, title = '' } = corpus.stored(row);
    const count = content.split(literal).length - 1 + Number(title.includes(literal));
    if (count) scores.set(row, count / (count + WEIGHTS.saturation));
  }
  return { ...exactly(scores, corpus.size), match: 'literal', sought: { words: new Map(), literal } };
}

function byPath(index: Index, paths: string[], open: Uint8Array): Matches {
  const sought = { words: new Map(), literal: wantedPath(paths[0] ?? '', index.project).path };
  return { ...exactly(rowsAbout(index, paths, open), index.corpus.size), match: 'terms', sought };
}

function dense(scores: Map<number, number>, size: number): Pick<Matches, 'rows' | 'score'> {
  const score = new Float64Array(size);
  for (const [row, value] of scores) score[row] = value;
  return { rows: [...scores.keys()], score };
}

// Rows that each hold all that was asked for.
function exactly(scores: Map<number, number>, size: number): Omit<Matches, 'match' | 'sought'> {
  const share = new Float64Array(size).fill(1);
  return { ...dense(scores, size), share, floor: 0, phrases: new Set(), advice: { missing_terms: [] } };
}
