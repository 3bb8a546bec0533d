import type { ErrorBody } from '../contract/errors.ts';
import type { Health, Memory } from '../contract/memory.ts';
import type { Sought } from '../text/snippet.ts';

type OneOrMore = string | string[];

/** One search, as a request spells it. Every key may be left out, but it needs `query`, `error`, `paths`, `session`, `branch`, `since` or `until`. */
export interface SearchInput {
  query?: string;
  /** A failed command's output, in place of `query`. What explained or ended the same failure comes first. */
  error?: string;
  /** The query is an exact substring, case and punctuation included. */
  literal?: boolean;
  /** Has every one of these tags. */
  tags?: OneOrMore;
  /** Has at least one of these tags. */
  any_tags?: OneOrMore;
  /** Each of these occurs as words within one tag. */
  specific_tags?: OneOrMore;
  type?: OneOrMore;
  kind?: OneOrMore;
  source?: OneOrMore;
  scope?: OneOrMore;
  min_importance?: number;
  min_confidence?: number;
  /** A session's id, the start of one, or `latest`: the newest but for the asking one. */
  session?: string;
  /** A git branch's name, or `current`: what was said on it, and the commits that only it holds. */
  branch?: string;
  /** An ISO date or time, epoch milliseconds, or an age such as `14d`. */
  since?: string | number;
  until?: string | number;
  /** Declares or names one of these files or folders. */
  paths?: OneOrMore;
  per_session?: number;
  limit?: number;
}

/** Each from 0 to 1. `final` and `text` are relative to the best hit of the same search. */
export interface Score {
  final: number;
  text: number;
  importance: number;
  confidence: number;
  /** How much of the query the memory holds, with rare words counting most. It means the same in every search. */
  query_share: number;
}

export type Match = 'phrase' | 'terms' | 'literal' | 'related';

export interface Result extends Memory {
  rank: number;
  score: Score;
  match: Match;
  snippet: string;
}

/** What a search says about its query. */
export interface Advice {
  /** The query's words that are stored nowhere. */
  missing_terms: string[];
  /** For each word that is not stored in any form, the similar words that stood in for it. */
  respelled?: Record<string, string[]>;
  /** What to try, when nothing was found or something was left out. */
  hint?: string;
}

export interface Answer extends Advice {
  ranking_version: number;
  results: Result[];
}

export interface SearchData extends Answer, Health {}

export interface BatchData extends Health {
  summary: { total: number; succeeded: number; failed: number };
  results: ({ index: number; ok: true; data: Answer } | { index: number; ok: false; error: ErrorBody })[];
}

export type RowTest = (row: number) => boolean;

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
