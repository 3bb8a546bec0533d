// The rows that match a search by its words, as an exact string, or by its paths.
import type { Corpus } from '../../index/corpus.ts';
import type { Sought } from '../../text/snippet.ts';
import { isStopWord } from '../../text/stop-words.ts';
import { tokenize } from '../../text/tokens.ts';
import { rowsAbout, wantedPath } from '../paths.ts';
import type { Search } from '../request.ts';
import type { Searcher } from '../searcher.ts';
import type { Advice, Match } from '../types.ts';
import { WEIGHTS } from '../weights.ts';
import { countTerms, firstPass, type Scores, scoresFrom, shareOf, type Term } from './first-pass.ts';
import type { Lexicon } from './lexicon.ts';
import { rowsIn } from './occurrences.ts';
import { nearness, type Period, periodIn } from './period.ts';
import { readQuery } from './query.ts';
import { secondPass } from './second-pass.ts';

/** The rows that match a query, before any filter. */
export interface Matches extends Scores {
  /** The share of the query that a row holds, from 0 to 1. */
  share(row: number): number;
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
  const terms = countTerms(searcher, reading.concepts);
  const toMatches = (scores: Scores): Matches => ({
    ...(period ? liftPeriod(corpus, scores, period) : scores),
    share: (row) => shareOf(terms, row),
    // What a date lifts must not push the rest under the floor: a date is no filter.
    floor: WEIGHTS.floor / (period ? 1 + WEIGHTS.date : 1),
    match: 'terms',
    phrases,
    sought: { words: wordsToShow(terms) },
    advice: { missing_terms: missing, ...(Object.keys(respelled).length ? { respelled } : {}) },
  });
  // A command that searched the files for some words says nothing about them.
  const phrases = new Set(rowsIn(reading.phrase).filter((row) => corpus.traits(row).role !== 'look'));
  const first = firstPass(searcher, terms);
  if (period && isOnlyDate(query, period)) {
    const share = (row: number): number => (nearness(period, corpus.time(row)) >= 1 ? 1 : shareOf(terms, row));
    return { ...toMatches(withWholePeriod(corpus, first, period, lexicon.open)), share };
  }
  return {
    ...toMatches(first),
    rescore: (shortlist) => toMatches(secondPass(searcher, lexicon, reading, terms, shortlist)),
  };
}

// The stored words that matched, each with its weightiest concept.
function wordsToShow(terms: Term[]): Sought['words'] {
  const words = new Map<string, { key: string; weight: number }>();
  for (const { concept, weight } of terms) {
    const own = [...concept.words, ...concept.standIns.flatMap((standIn) => standIn.words)];
    const shown = { key: own.join(), weight };
    for (const word of own) if (weight > (words.get(word)?.weight ?? 0)) words.set(word, shown);
  }
  return words;
}

const isOnlyDate = (query: string, { span }: Period): boolean =>
  tokenize(query).every(({ word, start }) => (start >= span[0] && start < span[1]) || isStopWord(word));

// For a query that names nothing but a time ("what did we do last week"), every `open` row of that time matches.
function withWholePeriod(corpus: Corpus, { rows, scoreOf }: Scores, period: Period, open: Uint8Array): Scores {
  const byRow = new Map(rows.map((row) => [row, scoreOf(row)]));
  const best = rows.reduce((most, row) => Math.max(most, scoreOf(row)), 0) || 1;
  open.forEach((isOpen, row) => {
    if (isOpen && nearness(period, corpus.time(row)) >= 1) byRow.set(row, best);
  });
  return scoresFrom(byRow);
}

const liftPeriod = (corpus: Corpus, { rows, scoreOf }: Scores, period: Period): Scores => ({
  rows,
  scoreOf: (row) => scoreOf(row) * (1 + WEIGHTS.date * nearness(period, corpus.time(row))),
});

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
  return asFullMatches(scores, 'literal', firstFound ?? typed);
}

function matchPaths(searcher: Searcher, { paths, session }: Search['filters']): Matches {
  return asFullMatches(rowsAbout(searcher, paths, session), 'terms', wantedPath(paths[0] ?? '', searcher.project).path);
}

// Rows that each hold all that was asked for.
function asFullMatches(scores: Map<number, number>, match: Match, literal: string): Matches {
  return {
    ...scoresFrom(scores),
    share: () => 1,
    floor: 0,
    match,
    phrases: new Set(),
    sought: { words: new Map(), literal },
    advice: { missing_terms: [] },
  };
}
