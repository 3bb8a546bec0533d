import type { Corpus } from '../index/corpus.ts';
import type { Sought } from '../text/snippet.ts';
import { isStopWord } from '../text/stop-words.ts';
import { tokenize } from '../text/tokens.ts';
import { rowsAbout, wantedPath } from './paths.ts';
import { readQuery } from './ranking/concepts.ts';
import { type FirstPass, firstPass } from './ranking/first-pass.ts';
import type { Lexicon } from './ranking/lexicon.ts';
import { rowsIn } from './ranking/occurrences.ts';
import { nearness, type Period, periodIn } from './ranking/period.ts';
import { toRowScores } from './ranking/row-scores.ts';
import { secondPass } from './ranking/second-pass.ts';
import type { Search } from './request.ts';
import type { Searcher } from './searcher.ts';
import type { Advice, Match } from './types.ts';
import { WEIGHTS } from './weights.ts';

/** The rows that match a query, before any filter. */
export interface Matches extends Pick<FirstPass, 'scored' | 'share'> {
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

export async function findMatches(searcher: Searcher, { query, literal, filters }: Search): Promise<Matches> {
  if (!query) return matchPaths(searcher, filters);
  const lexicon = searcher.lexicon(filters.session);
  return literal ? matchLiteral(searcher, query, lexicon.open) : matchWords(searcher, query, lexicon);
}

async function matchWords(searcher: Searcher, query: string, lexicon: Lexicon): Promise<Matches> {
  const { corpus } = searcher;
  const period = await periodIn(query);
  const reading = await readQuery(query, lexicon, period?.span);
  const { missing, respelled } = reading;
  const { words, terms, ...first } = firstPass(searcher, reading.concepts);
  const matches: Matches = {
    ...first,
    // What a date lifts must not push the rest under the floor: a date is no filter.
    floor: WEIGHTS.floor / (period ? 1 + WEIGHTS.date : 1),
    match: 'terms',
    // A command that searched the files for some words says nothing about them.
    phrases: new Set(rowsIn(reading.phrase).filter((row) => corpus.traits(row).role !== 'look')),
    sought: { words },
    advice: { missing_terms: missing, ...(Object.keys(respelled).length ? { respelled } : {}) },
  };
  if (period && isOnlyDate(query, period))
    return liftPeriod(withWholePeriod(matches, period, corpus, lexicon.open), period, corpus);

  function rescore(shortlist: number[]): Matches {
    const scores = secondPass(searcher, { query, reading, terms, lexicon, shortlist });
    return liftPeriod({ ...matches, scored: toRowScores(scores) }, period, corpus);
  }
  return { ...liftPeriod(matches, period, corpus), rescore };
}

const isOnlyDate = (query: string, { span }: Period): boolean =>
  tokenize(query).every(({ word, start }) => (start >= span[0] && start < span[1]) || isStopWord(word));

// For a query that names nothing but a time ("what did we do last week"), every `open` row of that time matches.
function withWholePeriod(matches: Matches, period: Period, corpus: Corpus, open: Uint8Array): Matches {
  const { rows, scores } = matches.scored;
  const byRow = new Map(Array.from(rows, (row, at) => [row, scores[at] as number]));
  const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
  open.forEach((isOpen, row) => {
    if (isOpen && nearness(period, corpus.time(row)) >= 1) byRow.set(row, best);
  });
  return { ...matches, scored: toRowScores(byRow) };
}

function liftPeriod(matches: Matches, period: Period | undefined, corpus: Corpus): Matches {
  if (!period) return matches;
  const { rows, scores } = matches.scored;
  rows.forEach((row, at) => {
    (scores[at] as number) *= 1 + WEIGHTS.date * nearness(period, corpus.time(row));
  });
  return matches;
}

function matchLiteral({ corpus }: Searcher, typed: string, open: Uint8Array): Matches {
  // `é` is one character or two, depending on who wrote it, and nobody can see which.
  const spellings = new Set([typed, typed.normalize('NFC'), typed.normalize('NFD')]);
  const scores = new Map<number, number>();
  let firstFound: string | undefined;
  for (const literal of spellings) {
    for (const row of corpus.rowsThatMayHold(literal)) {
      if (!open[row] || scores.has(row)) continue;
      const { content, title = '' } = corpus.stored(row);
      const count = content.split(literal).length - 1 + Number(title.includes(literal));
      if (!count) continue;
      scores.set(row, count / (count + WEIGHTS.saturation));
      firstFound ??= literal;
    }
  }
  const sought = { words: new Map(), literal: firstFound ?? typed };
  return { ...asFullMatches(scores), match: 'literal', sought };
}

function matchPaths(searcher: Searcher, { paths, session }: Search['filters']): Matches {
  const sought = { words: new Map(), literal: wantedPath(paths[0] ?? '', searcher.project).path };
  return { ...asFullMatches(rowsAbout(searcher, paths, session)), match: 'terms', sought };
}

// Rows that each hold all that was asked for.
function asFullMatches(scores: Map<number, number>): Omit<Matches, 'match' | 'sought'> {
  const scored = toRowScores(scores);
  return { scored, share: () => 1, floor: 0, phrases: new Set(), advice: { missing_terms: [] } };
}
